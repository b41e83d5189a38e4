"""The records on the way from a problem to its items."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from curation.records.problems import Place, Problem, Split
from curation.records.tags import Difficulty, Shortcut, Structure, Tag
from curation.records.verdicts import Evidence, Point, Verdict
from curation.statement.account import Entry
from curation.statement.expr import Expr
from curation.statement.model import Answer, Option, Question

ItemType = Literal["bound", "relation"]
Placement = Literal[
    "marked", "constant_side", "factor", "added_constant", "coefficient", "new_factor", "zero_side"
]
# What was done to the source's constant.
Change = Literal["faithful", "sharpened", "loosened", "pushed"]
# Why a relation item is not worth asking. It is made all the same, as it may have been published.
Dullness = Literal["obvious_points", "plain_identity", "scaled_side"]
DULLNESS: dict[Dullness, str] = {
    "obvious_points": "Each side wins at one of the first points that anybody tries.",
    "plain_identity": "To multiply out a few terms shows that the sides are equal.",
    "scaled_side": "It only scales a side of its source, or puts a number in place of 0.",
}
SolutionStatus = Literal["complete", "partial"]
Writer = Literal["author", "reviewer", "program"]
MOST_SOLUTIONS = 4
ReviewStatus = Literal["awaiting_review", "approved", "approved_unverified", "not_required"]
# An `unverified` item has its author's answer, which the verifier could not decide.
ItemEvidence = Literal[Evidence, "unverified"]
ITEM_EVIDENCE: tuple[ItemEvidence, ...] = get_args(ItemEvidence)


@dataclass(frozen=True, slots=True)
class Mark:
    """Where the curator wants the constant of one part, which is counted from 0."""

    part: int
    bound: Question
    # What the source has in its place.
    original: Expr


@dataclass(frozen=True, slots=True)
class Reading:
    """A problem as understood: one question, or several for a chain or a list of parts."""

    problem: Problem
    questions: tuple[Question, ...]
    # The source's own answer, if it gives one.
    constant: Expr | None = None
    option: Option | None = None
    # What each clause of the text became.
    account: tuple[Entry, ...] = ()
    mark: Mark | None = None

    @property
    def answer(self) -> Answer | None:
        return self.constant or self.option


def asked(verified: Question) -> Question:
    """What an item asks, given the question that was verified for it."""
    if verified.kind == "proof":
        return replace(verified, kind="relation", relation=None)
    return verified


@dataclass(frozen=True, slots=True)
class Finding:
    question: Question
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class Gap:
    """Why a confirmed claim gives no item of one type, or lacks a variant."""

    type: Literal["bound", "relation", "variant"]
    reason: str
    message: str


@dataclass(frozen=True, slots=True)
class Bridge:
    """From the source's inequality to a loosened one."""

    # The source's inequality with its constant in the place where it is changed.
    start: Expr
    # The changed side against what it was. This comparison is proved.
    step: Expr


@dataclass(frozen=True, slots=True)
class Variant:
    """A further relation question from the same source, with its verdict."""

    finding: Finding
    change: Change = "faithful"
    swapped: bool = False
    # The source's constant and what replaced it.
    old: Expr | None = None
    new: Expr | None = None
    bridge: Bridge | None = None
    dull: Dullness | None = None


@dataclass(frozen=True, slots=True)
class Part:
    """All that was established about one question of a problem."""

    claim: Finding
    # The findings that the two items rest on. Either may be the claim itself.
    relation: Finding | None = None
    bound: Finding | None = None
    placement: Placement | None = None
    # What the source has in the constant's place, where that is not the best constant.
    loose_constant: Expr | None = None
    gaps: tuple[Gap, ...] = ()
    variants: tuple[Variant, ...] = ()


@dataclass(frozen=True, slots=True)
class Study:
    problem: Problem
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Credit:
    """One problem that an item comes from. Its solutions are the problem's, not the item's."""

    problem_id: str
    place: Place
    title: str | None = None
    author: str | None = None
    source: str | None = None
    license: str | None = None
    # Cleaned. A flawed one is empty, so that the others keep their numbers.
    solutions: tuple[str, ...] = ()
    theorems: tuple[str, ...] = ()
    split: Split | None = None
    # `Problem.written_hash`.
    written: str = ""


@dataclass(frozen=True, slots=True)
class Solution:
    """One solution of an item. The item's ending follows it."""

    # The program's has no problem, and no text either where the ending alone solves the item.
    problem_id: str | None
    text: str | None
    status: SolutionStatus
    # What a partial one lacks.
    note: str | None = None
    # Generated steps from what the author proved to what the item asks.
    link: tuple[str, ...] = ()
    # A generated step before the text, which says what the author sets out to prove.
    opening: str | None = None
    language: str = "en"
    # A reviewer wrote or corrected it.
    by_reviewer: bool = False

    @property
    def writer(self) -> Writer:
        if self.by_reviewer:
            return "reviewer"
        return "program" if self.problem_id is None else "author"


def best_first(solutions: Iterable[Solution]) -> tuple[Solution, ...]:
    """Complete before partial, then people first, then English. Each text stands once."""
    by_text: dict[str, Solution] = {}
    for solution in sorted(
        solutions, key=lambda s: (s.status != "complete", s.writer == "program", s.language != "en")
    ):
        by_text.setdefault("".join((solution.text or "").split()), solution)
    return tuple(by_text.values())


@dataclass(frozen=True, slots=True)
class Item:
    # A hash of the text alone, as first published, so it tells nothing about a withheld answer.
    id: str
    type: ItemType
    problem: str
    answer: str
    value: float | None
    evidence: ItemEvidence
    assumptions: tuple[str, ...]
    placement: Placement | None
    credits: tuple[Credit, ...]
    # `key` stands for what the item asks, however it is worded. `source_key` is the key of
    # its source's statement: the relation items that share it are variants of each other.
    key: str
    source_key: str
    family_keys: tuple[str, ...]
    # The question that was verified and its certificate, as plain JSON.
    question: dict[str, Any]
    certificate: dict[str, Any] | None
    change: Change = "faithful"
    swapped: bool = False
    # How it was made, in a sentence, unless it is the faithful item.
    variant_note: str | None = None
    solutions: tuple[Solution, ...] = ()
    # Why a source's solution is not among them.
    unsolved: str | None = None
    # The closing steps, generated from the evidence.
    ending: tuple[str, ...] = ()
    # Why an unverified item is undecided.
    doubt: str | None = None
    # From the verdict, for the tagger.
    provers: tuple[str, ...] = ()
    equality: Point | None = None
    limit: Point | None = None
    difficulty: Difficulty | None = None
    dull: Dullness | None = None
    # The later stages fill these in. A dev or test item's twins are held back.
    tags: tuple[Tag, ...] = ()
    structure: Structure | None = None
    family: str | None = None
    split: Split | None = None
    held_back: bool = False
    # The id of the published item that it corrects, and what changed, in a sentence.
    supersedes: str | None = None
    erratum: str | None = None
    review_status: ReviewStatus | None = None

    @property
    def option(self) -> str | None:
        """The letter of a relation item's answer."""
        return self.answer[1] if self.type == "relation" else None

    @property
    def shortcuts(self) -> tuple[Shortcut, ...]:
        """The guesses that give this item's answer. Only a bound item has any."""
        return self.difficulty.shortcuts if self.difficulty and self.type == "bound" else ()

    @property
    def is_proved(self) -> bool:
        return self.evidence in ("certificate", "solver")

    @property
    def weakness(self) -> int:
        """0 for the strongest evidence."""
        return ITEM_EVIDENCE.index(self.evidence)

    @property
    def variant(self) -> str:
        if self.change == "faithful" and self.swapped:
            return "swapped"
        return self.change + "+swapped" * self.swapped

    @property
    def distance(self) -> int:
        """How many things were changed. The faithful item has 0."""
        return (self.change != "faithful") + self.swapped

    @property
    def solution_status(self) -> str:
        """Solutions stand best first."""
        return self.solutions[0].status if self.solutions else "none"

    @property
    def solution_note(self) -> str | None:
        return self.solutions[0].note if self.solutions else self.unsolved
