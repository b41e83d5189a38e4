"""From a statement to the first claim of its solution."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace

from curation.solutions.writing.claims import Claim, sides_of
from curation.solutions.writing.display import (
    chain,
)
from curation.statement import triangle
from curation.statement.expr import BINDERS, Expr, free_variables, var, walk
from curation.statement.ground import size_parameters
from curation.statement.latex import RELATION_SIGNS
from curation.statement.model import Statement
from curation.verification.checker import obligations, openings
from curation.verification.checker.errors import require
from curation.verification.checker.goal import Goal


@dataclass(frozen=True)
class Beginning:
    """That the statement's left side is the larger. Equal ones have the same solutions."""

    statement: Statement
    relation: str
    tight: tuple[tuple[str, Expr], ...]
    # Equal formulas may be spelled differently, and a solution keeps the spelling.
    spelling: str

    def plain(self) -> Claim:
        """In a fixed number of unknowns, for the search."""
        require(not size_parameters(self.statement), "its size is not fixed")
        plain = obligations.with_whole_steps(obligations.plain_at(self.statement, {}))
        goal = obligations.goal_for(plain, self.relation)
        bars = [h for h in goal.hypotheses if h.op in ("<", "<=") and h.args[0].op == "abs"]
        inside = ((h, h.args[0].args[0]) for h in bars)
        ends = (h.with_args((end, h.args[1])) for h, x in inside for end in (x, -x))
        return self._claim(goal.assuming(*ends))

    def certified(self, proof: str) -> Claim:
        """With the certificate's proof, as JSON."""
        step = json.loads(_renamed(proof, self._taken()))
        require(step["rule"] != "termwise", "it has no words")
        (goal,), (own,) = openings.opening(self.statement, self.relation, step)
        return replace(self._claim(goal), proof=own)

    def preface(self) -> tuple[str, ...]:
        """What the letters that abbreviate stand for."""
        if not self._abbreviations() or self.statement.sequences:
            return ()
        measures = [(n, v) for n, v in self._measures().items() if n in self._abbreviations()]
        require(all(n.op != "arccos" for _, v in measures for n in walk(v)), "it has angles")
        start = "and".join(chain(var(name), "=", value, end="") for name, value in measures)
        if start:
            start = f"In any triangle,{start}so it"
        larger, smaller = self._sides()
        shown = chain(larger, RELATION_SIGNS[self.relation], smaller)
        return (f"{start or 'Substituting the definitions, it'} suffices to show that{shown}",)

    def _measures(self) -> dict[str, Expr]:
        return triangle.spell_out(self.statement.triangle)[2] if self.statement.triangle else {}

    def _abbreviations(self) -> frozenset[str]:
        names = {*self._measures(), *(d.name for d in self.statement.definitions)}
        return free_variables(self.statement.left - self.statement.right) & names

    def _sides(self) -> tuple[Expr, Expr]:
        if self._abbreviations():
            return sides_of(openings.spelled(self.statement, self.relation)[1])
        return self.statement.left, self.statement.right

    def _taken(self) -> frozenset[str]:
        statement = self.statement
        named = [v.name for v in statement.variables] + [s.name for s in statement.sequences]
        named += [d.name for d in statement.definitions]
        formulas = (*self._sides(), *statement.hypotheses)
        seen = {n.name for f in formulas for n in walk(f) if n.op in ("var", *BINDERS)}
        corners = (
            (*statement.triangle.sides, *statement.triangle.angles) if statement.triangle else ()
        )
        return frozenset({*named, *self._measures(), *corners, *seen})

    def _claim(self, goal: Goal) -> Claim:
        return Claim(goal, *self._sides(), self._taken() | goal.variables, (), self.tight)


def _renamed(proofs: str, taken: frozenset[str]) -> str:
    """With letters for the names that the provers make up."""
    spare = (x for x in "tuvwsxyzpqrSTUVW" if x not in taken and f'"{x}"' not in proofs)
    made_up = dict.fromkeys(re.findall(r'"((?:new|u|t)\d+)"', proofs))
    letters = dict(zip((name for name in made_up if name not in taken), spare, strict=False))
    return re.sub(r'"(\w+)"', lambda found: f'"{letters.get(found[1], found[1])}"', proofs)
