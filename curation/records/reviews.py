"""What goes out to reviewers (a case), and what comes back (a decision)."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from curation.records.items import Item
from curation.records.problems import Problem, SetAside, Split
from curation.records.repairs import Repair

# The parts of the queue, the most urgent first.
Need = Literal["dev_and_test", "weak_evidence", "set_aside", "rest"]
# `open` awaits reviewers and `disputed` the curator. `optional` may be reviewed, and need not be.
State = Literal["open", "optional", "approved", "rejected", "disputed"]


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

    @property
    def objects(self) -> bool:
        """Whether it finds fault with the mathematics. A fix of the tags alone does not."""
        changes = self.fix is not None and bool(self.fix.statement or self.fix.answer)
        return self.decision == "reject" or changes
