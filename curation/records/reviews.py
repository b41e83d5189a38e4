"""What goes out to reviewers (a case), and what comes back (a decision)."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from curation.records.items import Item
from curation.records.problems import Problem, SetAside, Split
from curation.records.repairs import Repair
from curation.records.solutions import Authored

# The parts of the queue, the most urgent first.
Need = Literal["dev_and_test", "weak_evidence", "set_aside", "rest"]
# `open` awaits reviewers and `disputed` the curator. `optional` may be reviewed, and need not be.
State = Literal["open", "optional", "approved", "rejected", "disputed"]
# The slot of the one solution that reviewers may add to a problem.
ADDED = "added"


@dataclass(frozen=True, slots=True)
class Target:
    """Something on the screen that a fix can be about: a source problem, or one of its items."""

    # As the screen names it: "Source 1", "Item 2".
    label: str
    problem: str
    # The hash of that problem's statement. A fix lapses when its author changes it.
    source: str
    # For an item: its text and answer.
    item: str | None = None
    answer: str | None = None
    # For a source with a fix in force: its statement, and `answer` likewise.
    restated: str | None = None
    # For a source: its statement as it is read.
    stated: str | None = None


@dataclass(frozen=True, slots=True)
class SolutionTarget:
    """A solution on the screen, or room for one."""

    label: str
    problem: str
    # As in `Rewrite`.
    of: str
    proves: str
    # The hash of the text that is shown. None where there is only room.
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Ticket:
    """All that ties a decision to a screen. It travels with the task, which outlives the build."""

    seen: str
    # The sources come first.
    targets: tuple[Target, ...]
    # A hash of each source problem, solutions included.
    written: tuple[str, ...]
    # For a family in dev or test: that split, and the key of the item that it shows there.
    split: Split | None = None
    shown: str | None = None
    solutions: tuple[SolutionTarget, ...] = ()
    # Each repair that is offered, as its source's target with that repair in force.
    repairs: tuple[Target, ...] = ()


@dataclass(frozen=True, slots=True)
class Case:
    """One screen: a family, or a problem that was set aside."""

    # The family, or the id of the problem that was set aside.
    id: str
    ticket: Ticket
    # Changes when reviewers must look again: with `ticket.seen`, and with the alerts.
    version: str
    need: Need
    state: State
    split: Split | None
    approvals: int
    needed: int
    # In the order of the ticket's sources.
    problems: tuple[Problem, ...]
    # How each of them was read: a text with LaTeX for each part, or none if it was not.
    readings: tuple[tuple[str, ...], ...]
    # In the order of the ticket's items. A problem that was set aside has none.
    items: tuple[Item, ...] = ()
    # Why it was set aside, and the notes of the stages on its problems.
    losses: tuple[SetAside, ...] = ()
    # Why it is back in the queue, in plain text, with the witness if there is one.
    alerts: tuple[str, ...] = ()
    # Those who have decided on it as it stands, in lower case. Not for the screen.
    decided: tuple[str, ...] = ()
    # For a problem that is false or ill posed, the best first.
    repairs: tuple[Repair, ...] = ()
    # For each of `problems`, its solutions with their checked steps.
    solutions: tuple[tuple[Authored, ...], ...] = ()
    # By problem: its statement as it was last reviewed, if it has changed since.
    earlier: dict[str, str] = field(default_factory=dict)
    # By problem with a fix in force: how it was read without the fix.
    former_readings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # The lines of the ledger that `state` rests on, oldest first. Not for the screen.
    standing: tuple[Decision, ...] = ()

    def repairs_of(self, problem: str) -> list[Repair]:
        """As `curate edit` numbers them."""
        return [repair for repair in self.repairs if repair.problem in (None, problem)]


@dataclass(frozen=True, slots=True)
class Entry:
    """What a reviewer filled in."""

    decision: Literal["accept", "fix", "reject"]
    reason: str = ""
    # The label of the target of a fix. None leaves it to `decisions.decide`.
    target: str | None = None
    statement: str | None = None
    answer: str | None = None
    # Ids of theorems or names of categories. None unless the reviewer changed them.
    tags: tuple[str, ...] | None = None
    # The new text of the solution that `target` names. An empty one drops it.
    solution: str | None = None
    # The number of the repair that was chosen, from 1.
    repair: int | None = None


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A reviewer's text in the place of one solution."""

    # Its slot: the hash of the author's solution that stood there, or `ADDED`.
    of: str
    # The hash of the statement that was in force.
    proves: str
    # None drops the solution.
    text: str | None = None


@dataclass(frozen=True, slots=True)
class Fix:
    """A correction to the problem that its decision names."""

    # As in `Target` and `Ticket`.
    source: str
    written: tuple[str, ...]
    statement: str | None = None
    answer: str | None = None
    # The text of the item that `answer` is for. None if it is for the statement or the source.
    item: str | None = None
    tags: tuple[str, ...] | None = None
    # Never together with a statement or an answer.
    solution: Rewrite | None = None

    @property
    def restates(self) -> bool:
        return bool(self.statement or self.answer)

    @property
    def words(self) -> str:
        """What was typed, the tags apart."""
        solution = (self.solution.text or "(drop a solution)") if self.solution else None
        return " ".join(filter(None, (self.statement, self.answer, solution)))


@dataclass(frozen=True, slots=True)
class Decision:
    """One line of the ledger. A `void` one counts for nothing, and `reason` says why."""

    format: int
    # The id of one of the case's problems, so that a stale decision can be traced.
    problem: str
    seen: str
    # An e-mail address, as a rule.
    reviewer: str
    decision: Literal["accept", "fix", "reject", "void"]
    # UTC. It orders one reviewer's decisions however files are merged.
    time: str
    reason: str = ""
    # The name on the reviewer's account, to tell their own problems.
    name: str = ""
    fix: Fix | None = None
    # The curator's word on a disagreement. It overrules the decisions before it.
    settles: bool = False
    # Names the annotation, in the state in which it was pulled, so that it is recorded once.
    origin: str = ""
    # As in `Ticket`. An approved family stays there.
    split: Split | None = None
    shown: str | None = None
    # The id and statement of each problem on the screen, to show what a later edit changed.
    stated: tuple[tuple[str, str], ...] = ()

    @property
    def objects(self) -> bool:
        """Whether it finds fault with the mathematics. A fix of the tags alone does not."""
        changes = self.fix is not None and bool(self.fix.restates or self.fix.solution)
        return self.decision == "reject" or changes
