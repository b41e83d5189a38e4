"""Where a problem setter would put the constant of a bound item, best place first."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from curation.deriving.constants import (
    Constants,
    free_letter,
    renamed,
    scales,
    signed_terms,
    signed_total,
    times,
    write_in,
)
from curation.records.items import Gap, Mark, Placement
from curation.statement.expr import (
    MIRRORED,
    ONE,
    RELATIONS,
    WEAK,
    ZERO,
    Expr,
    RelationOp,
    free_variables,
    rational_value,
    var,
    walk,
)
from curation.statement.fingerprint import same_formula
from curation.statement.ground import size_parameters
from curation.statement.model import Question, Sense, Statement

MOST_PLACEMENTS = 6


@dataclass(frozen=True, slots=True)
class Candidate:
    placement: Placement
    question: Question
    # What the source has in the constant's place. None where the source asks for it.
    original: Expr | None


def marked(question: Question) -> Candidate:
    """A source's own bound or extremum as we publish it: not strict, and with our letter."""
    assert question.constant and question.relation
    letter = free_letter(question.statement, unless=question.constant)
    bound = replace(
        question,
        kind="bound",
        statement=renamed(question.statement, question.constant, letter),
        relation=WEAK.get(question.relation, question.relation),
        constant=letter,
    )
    return Candidate("marked", bound, None)


def with_constant(bound: Question, value: Expr) -> Statement:
    """The statement that a bound makes at one value of its constant."""
    statement, name = bound.statement, bound.constant
    assert name
    unknowns = {v.name for v in statement.variables if not v.given}
    return replace(
        statement,
        left=write_in(statement.left, name, value),
        right=write_in(statement.right, name, value),
        variables=tuple(replace(v, given=False) for v in statement.variables),
        hypotheses=tuple(
            write_in(hypothesis, name, value)
            for hypothesis in statement.hypotheses
            # One that only restricts the constant has done its job.
            if name not in (letters := free_variables(hypothesis))
            or (letters != {name} and letters & unknowns)
        ),
        definitions=tuple(
            replace(d, value=write_in(d.value, name, value)) for d in statement.definitions
        ),
    )


def with_sizes_given(statement: Statement) -> Statement:
    """The constant may then depend on the n of n variables."""
    sizes = size_parameters(statement)
    if not statement.sequences and len(sizes) == len(statement.variables):
        return statement
    variables = tuple(replace(v, given=v.given or v.name in sizes) for v in statement.variables)
    return replace(statement, variables=variables)


def curated(mark: Mark) -> list[Candidate]:
    """The curator names only the place. As a rule, one of the two senses has no answer."""
    senses: tuple[Sense, ...] = ("largest", "smallest")
    return [Candidate("marked", replace(mark.bound, sense=s), mark.original) for s in senses]


def candidates(claim: Question, relation: str) -> Iterator[Candidate]:
    """Bound questions for the claim `left relation right`, in the order to try them."""
    statement = with_sizes_given(claim.statement)
    placer = _Placer(replace(claim, statement=statement), WEAK[relation])
    if all(map(placer.constants.is_constant, placer.sides)):
        return
    for rule in (
        placer.constant_side,
        placer.factor,
        placer.added_constant,
        placer.coefficient,
        placer.new_factor,
        placer.zero_side,
    ):
        for side in (placer.small, 1 - placer.small):
            yield from rule(side)


def degeneracy(candidate: Candidate, best: Expr) -> Gap | None:
    """Why a bound whose best constant is `best` makes a poor item, if it does."""
    statement, letter = candidate.question.statement, var(candidate.question.constant or "")
    sides = (statement.left, statement.right)
    bounded = sides[1 - sides.index(letter)] if letter in sides else None
    if any(node.op == "algebraic" for node in walk(best)):
        return Gap("bound", "no_closed_form", "The best constant has no closed form.")
    if rational_value(best) == 0 and (
        scales(statement, bounded) if bounded else candidate.placement not in _MAY_BE_ZERO
    ):
        return Gap("bound", "trivial_zero", "The best constant is 0 for a trivial reason.")
    if bounded and any(
        same_formula(hypothesis.args[k], bounded) and same_formula(hypothesis.args[1 - k], best)
        for condition in statement.hypotheses
        for hypothesis in walk(condition)
        if hypothesis.op in RELATIONS
        for k in (0, 1)
    ):
        return Gap("bound", "stated_in_text", "A hypothesis states the best constant.")
    return None


_MAY_BE_ZERO = ("marked", "added_constant")


class _Placer:
    """Each rule takes a side (0 is the left) and yields the places that it finds there."""

    def __init__(self, claim: Question, relation: RelationOp) -> None:
        statement = claim.statement
        self.claim, self.relation = claim, relation
        self.sides = (statement.left, statement.right)
        self.small = 1 if relation == ">=" else 0
        self.letter = var(free_letter(statement))
        self.constants = Constants(frozenset(v.name for v in statement.variables if v.given))

    def constant_side(self, side: int) -> Iterator[Candidate]:
        if self.constants.is_constant(self.sides[side]) and not self._is_zero(side):
            yield self._in_place("constant_side", side, self.letter, 1, self.sides[side])

    def factor(self, side: int) -> Iterator[Candidate]:
        (sign, term), *others = signed_terms(self.sides[side])
        if others or self._is_zero(1 - side):
            return
        if split := self.constants.split_factor(term):
            new = signed_total([(sign, times(self.letter, split[1]))])
            yield self._in_place("factor", side, new, sign, split[0])

    def added_constant(self, side: int) -> Iterator[Candidate]:
        terms = signed_terms(self.sides[side])
        found = [k for k, (_, term) in enumerate(terms) if self.constants.is_constant(term)]
        if len(found) != 1 or len(terms) == 1:
            return
        (k,) = found
        (sign, constant), rest = terms[k], terms[:k] + terms[k + 1 :]
        if self._is_zero(1 - side) and sign < 0:  # x - 1 >= 0 becomes x >= C.
            sides = self._ordered(side, signed_total(rest), self.letter)
            yield self._candidate("added_constant", sides, side != self.small, constant)
        elif self._is_zero(1 - side) and all(s < 0 for s, _ in rest):  # 1 - x >= 0: x <= C.
            sides = self._ordered(side, signed_total([(1, t) for _, t in rest]), self.letter)
            yield self._candidate("added_constant", sides, side == self.small, constant, True)
        else:
            terms[k] = (sign, self.letter)
            yield self._in_place("added_constant", side, signed_total(terms), sign, constant)

    def coefficient(self, side: int) -> Iterator[Candidate]:
        terms = signed_terms(self.sides[side])
        # Terms with the same coefficient, as in 2ab + 2bc + 2ca, take the constant together.
        groups: dict[tuple[int, Expr], dict[int, Expr]] = {}
        for k, (sign, term) in enumerate(terms if len(terms) > 1 else []):
            if split := self.constants.split_factor(term):
                groups.setdefault((sign, split[0]), {})[k] = times(self.letter, split[1])
        for (sign, original), changed in sorted(groups.items(), key=lambda g: len(g[1])):
            new = signed_total([(s, changed.get(k, term)) for k, (s, term) in enumerate(terms)])
            yield self._in_place("coefficient", side, new, sign, original)

    def new_factor(self, side: int) -> Iterator[Candidate]:
        expr, terms = self.sides[side], signed_terms(self.sides[side])
        if self._is_zero(1 - side):  # a - b - c >= 0 becomes a >= C(b + c).
            added, taken = ([(1, t) for s, t in terms if s == sign] for sign in (1, -1))
            if added and taken and not self.constants.is_constant(signed_total(taken)):
                scaled = times(self.letter, signed_total(taken))
                sides = self._ordered(side, signed_total(added), scaled)
                yield self._candidate("new_factor", sides, side != self.small, ONE)
        elif not any(map(self.constants.is_constant, self.sides)):
            sign, term = terms[0] if len(terms) == 1 else (1, expr)
            if not self.constants.split_factor(term):
                yield self._in_place("new_factor", side, times(self.letter, expr), sign, ONE)

    def zero_side(self, side: int) -> Iterator[Candidate]:
        if self._is_zero(side):
            yield self._in_place("zero_side", side, self.letter, 1, ZERO)

    def _is_zero(self, side: int) -> bool:
        return rational_value(self.sides[side]) == 0

    @staticmethod
    def _ordered(side: int, this: Expr, other: Expr) -> tuple[Expr, Expr]:
        return (other, this) if side else (this, other)

    def _in_place(
        self, placement: Placement, side: int, new: Expr, sign: int, original: Expr
    ) -> Candidate:
        """`new` replaces one side; `sign` says whether that side grows with the constant."""
        sides = self._ordered(side, new, self.sides[1 - side])
        return self._candidate(placement, sides, (side == self.small) == (sign > 0), original)

    def _candidate(
        self,
        placement: Placement,
        sides: tuple[Expr, Expr],
        largest: bool,
        original: Expr,
        mirrored: bool = False,
    ) -> Candidate:
        sense: Sense = "largest" if largest else "smallest"
        question = replace(
            self.claim,
            kind="bound",
            statement=replace(self.claim.statement, left=sides[0], right=sides[1]),
            relation=MIRRORED[self.relation] if mirrored else self.relation,
            constant=self.letter.name,
            sense=sense,
        )
        return Candidate(placement, question, original)
