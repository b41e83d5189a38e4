"""What an item stores as plain JSON, as formulas again."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from curation.records.items import Item
from curation.records.verdicts import Point
from curation.statement.codec import expr_from_json, from_json
from curation.statement.expr import Expr, number, rational_value
from curation.statement.ground import size_parameters
from curation.statement.model import Question
from curation.verification.checker.errors import Rejected
from curation.verification.checker.obligations import plain_at, sign_at, with_values


@dataclass(frozen=True, slots=True)
class Witnesses:
    question: Question
    constant: Expr | None
    equality: Point | None
    limit: Point | None
    # Where the left side is strictly above, and strictly below, the right.
    above: Point | None
    below: Point | None


def witnesses_of(item: Item) -> Witnesses:
    stored = item.certificate or {}

    def point(name: str) -> Point | None:
        return {k: expr_from_json(v) for k, v in (stored.get(name) or {}).items()} or None

    return Witnesses(
        from_json(Question, item.question),
        expr_from_json(stored["constant"]) if "constant" in stored else None,
        item.equality or point("equality"),
        item.limit or point("limit"),
        point("above"),
        point("below"),
    )


def longer_equality_cases(found: Witnesses) -> Iterator[Point]:
    """Equality with one more term, checked exactly. At n = 1 the sides are often identical."""
    statement, point = found.question.statement, found.equality or {}
    if found.question.constant and found.constant:
        statement = with_values(statement, {found.question.constant: found.constant})
    for size in size_parameters(statement) if statement.sequences else ():
        old = Fraction(rational_value(point[size]) or 0)
        # The entries keep the value of the first, or else their sum.
        for share in (Fraction(1), old / (old + 1)):
            with suppress(Rejected, KeyError):
                longer = point | {size: number(old + 1)}
                names = plain_at(statement, longer).variables
                for sequence in statement.sequences:
                    value = point[f"{sequence.name}_{sequence.first}"] * number(share)
                    longer |= {n: value for n in names if n.startswith(f"{sequence.name}_")}
                if sign_at(statement, longer) == 0:
                    yield longer
