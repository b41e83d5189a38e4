"""`constant`: the curator's inequality with C in it -> the place of the bound item's constant."""

from __future__ import annotations

from dataclasses import replace

from curation.deriving.constants import Constants, free_letter
from curation.deriving.placement import marked, with_constant, with_sizes_given
from curation.reading import Unreadable, read
from curation.records.items import Mark, Reading
from curation.statement.expr import ONE, WEAK, ZERO, Expr, var, walk
from curation.statement.fingerprint import same_formula
from curation.statement.model import Question
from curation.statement.prose import question_text


class NotPlaced(Exception):
    """Why, in a sentence."""


def with_mark(reading: Reading, formula: str) -> Reading:
    """Some value of the constant must give the problem's own inequality, or one of its parts."""
    cause = "The problem asks for a constant already. To move that, restate it."
    for part, claim in enumerate(reading.questions):
        if claim.constant:
            continue
        letter = free_letter(claim.statement)
        if letter not in formula:
            cause = f"Write the constant as {letter}."
            continue
        try:
            bound = _bound(claim, formula, letter)
        except Unreadable as error:
            cause = f"It was not read as an inequality with the constant {letter}. {error.message}"
            continue
        if (original := _original(claim, bound)) is not None:
            return replace(reading, mark=Mark(part, bound, original))
        cause = f"No number of the problem, put for {letter}, makes it the problem's inequality."
    raise NotPlaced(cause)


def _bound(claim: Question, formula: str, letter: str) -> Question:
    """It is read in our own wording of the problem, so the hypotheses are the claim's."""
    statement = replace(with_sizes_given(claim.statement), right=var(letter))
    text = question_text(Question("bound", statement, ">=", letter, "largest"))
    opening = text.rpartition(":\n$$")[0]
    first, *others = read(f"{opening}:\n$$\n{formula.strip('$. ')}.\n$$")
    if others or first.kind != "bound":
        raise NotPlaced("It must be one inequality.")
    bound = marked(first).question
    # Only the sides are taken, so no further hypothesis can come in with them.
    statement = replace(statement, left=bound.statement.left, right=bound.statement.right)
    return replace(
        claim,
        kind="bound",
        statement=statement,
        relation=bound.relation,
        constant=bound.constant,
        sense="largest",
    )


def _original(claim: Question, bound: Question) -> Expr | None:
    """What the problem has in the constant's place."""
    source, relation = claim.statement, WEAK.get(claim.relation or "")
    constants = Constants(frozenset(v.name for v in bound.statement.variables if v.given))
    nodes = [node for side in (source.left, source.right) for node in walk(side)]
    values = [node for node in nodes if constants.is_constant(node)]
    values += [split[0] for node in nodes if (split := constants.split_factor(node))]
    gap = source.left - source.right
    gaps = [gap, -gap] if relation is None else [gap if relation == bound.relation else -gap]
    for value in dict.fromkeys([*values, ONE, ZERO, *(-value for value in (*values, ONE))]):
        filled = with_constant(bound, value)
        if any(same_formula(filled.left - filled.right, one) for one in gaps):
            return value
    return None
