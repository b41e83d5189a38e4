"""A problem as a construction writes it, with the steps that made it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from curation.composing.spelling import shown

AM_GM, CAUCHY = "the AM-GM inequality", "the Cauchy-Schwarz inequality"
ENGEL = "the Cauchy-Schwarz inequality in Engel form"
LETTERS = (("a", "b", "c"), ("x", "y", "z"))


class Move(NamedTuple):
    """One step of a solution."""

    # The theorem or named method that it rests on, if any.
    theorem: str | None
    text: str


@dataclass(frozen=True)
class Proposal:
    # The sentence that gives the letters and their conditions.
    setting: str
    left: str
    relation: str
    right: str
    # The sharp constant, as `right` has it.
    answer: str
    moves: tuple[Move, ...]
    # When the sides meet.
    closing: str = ""
    # The id of the problem that it varies.
    varies: str | None = None
    # It is wanted for its shape, although the verifier finds a short proof of such problems.
    may_be_short: bool = False

    @property
    def problem(self) -> str:
        claim = shown(f"{self.left} {self.relation} {self.right}")
        return f"{self.setting} Prove that{claim}".strip()

    @property
    def solution(self) -> str:
        paragraphs = (*(move.text.strip() for move in self.moves), self.closing)
        return "\n\n".join(filter(None, paragraphs))


# Most random choices give nothing, as when a root is irrational or a point leaves the domain.
Construction = Callable[[Random], Proposal | None]


def let(letters: Sequence[str], condition: str = "", kind: str = "positive real") -> str:
    such = f" such that ${condition}$" if condition else ""
    return f"Let ${', '.join(letters)}$ be {kind} numbers{such}."
