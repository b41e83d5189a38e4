"""The records on the way from a problem to its items."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from curation.records import Place, Problem, Split
from curation.statement.expr import Expr
from curation.statement.model import Answer, Option, Question
from curation.tagging.records import Profile, Tag
from curation.verification.verdict import Evidence, Point, Verdict

ItemType = Literal["bound", "relation"]
Placement = Literal[
    "marked", "constant_side", "factor", "added_constant", "coefficient", "new_factor", "zero_side"
]
ReviewStatus = Literal["awaiting_review", "approved", "not_required"]


@dataclass(frozen=True, slots=True)
class Reading:
    """A problem as understood: one question, or several for a chain or a list of parts."""

    problem: Problem
    questions: tuple[Question, ...]
    # The source's own answer, if it gives one.
    constant: Expr | None = None
    option: Option | None = None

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
    """Why a confirmed claim gives no item of one type."""

    type: ItemType
    reason: str
    message: str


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


@dataclass(frozen=True, slots=True)
class Study:
    problem: Problem
    parts: tuple[Part, ...]


@dataclass(frozen=True, slots=True)
class Credit:
    """One problem that an item comes from, with its author's solutions."""

    problem_id: str
    place: Place
    title: str | None = None
    author: str | None = None
    source: str | None = None
    license: str | None = None
    solutions: tuple[str, ...] = ()
    # What those solutions leave unproved of the item's answer.
    shortfall: str | None = None
    theorems: tuple[str, ...] = ()
    split: Split | None = None


@dataclass(frozen=True, slots=True)
class Item:
    # A hash of the text alone, so it tells nothing about a withheld answer.
    id: str
    type: ItemType
    problem: str
    answer: str
    value: float | None
    evidence: Evidence
    assumptions: tuple[str, ...]
    placement: Placement | None
    credits: tuple[Credit, ...]
    # Twin keys of the item's own statement and of its source's, and the family keys of both.
    key: str
    source_key: str
    family_keys: tuple[str, ...]
    # The question that was verified and its certificate, as plain JSON.
    question: dict[str, Any]
    certificate: dict[str, Any] | None
    # From the verdict, for the tagger.
    provers: tuple[str, ...] = ()
    equality: Point | None = None
    limit: Point | None = None
    # The later stages fill these in. A dev or test item's twins are held back.
    tags: tuple[Tag, ...] = ()
    profile: Profile | None = None
    family: str | None = None
    split: Split | None = None
    held_back: bool = False
    review_status: ReviewStatus | None = None
