"""What an item stores as plain JSON, as formulas again."""

from __future__ import annotations

from dataclasses import dataclass

from curation.items.records import Item
from curation.statement.codec import expr_from_json, from_json
from curation.statement.expr import Expr
from curation.statement.model import Question
from curation.verification.verdict import Point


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
