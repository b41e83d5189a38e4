"""The links between plain numbers."""

from __future__ import annotations

import re

from curation.records.steps import StepStatus
from curation.solutions.links import Link
from curation.solutions.prose import Prose
from curation.solutions.stance import asserts
from curation.solutions.terms import Notation
from curation.solutions.values import SIGNS, is_false, sign, value_text
from curation.statement.expr import BINDERS, Expr, compare, operator, walk
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import constant_sign

_NOT_LETTERS = re.compile(
    r"\\(?:alpha|beta|gamma|theta|lambda|mu|var\w+|epsilon|phi|delta)|(\\[A-Za-z]+|sqrt)"
)
_DOT = re.compile(r"(?<=[1-9])\.(?=[1-9])|(?<=\d0)\.(?=[1-9])")
ROUNDED = "It holds only up to rounding."
_NUMBERS = Notation([], {})
_SHORT = 120  # nodes, up to which a tie between irrational numbers is settled


def arithmetic(prose: Prose, link: Link) -> tuple[StepStatus, str, Expr | None] | None:
    """Its status, the reason and its reading. None for a link with a letter."""
    sides = _NOT_LETTERS.sub(lambda found: "" if found[1] else "x", f"{link.left} {link.right}")
    if re.search(r"[^\W\d_π]", sides):
        return None
    try:
        left, right = map(number_of, (link.left, link.right))
    except Rejected as error:
        return "unchecked", str(error), None
    claim = compare(left, operator(link.relation), right)
    if (side := _sign(left, right)) in SIGNS[link.relation]:
        return "proved", "", claim
    if side is None:
        return "unchecked", "The sides could not be compared.", claim
    if not is_false(left, link.relation, right):
        return "unchecked", ROUNDED, claim
    if _holds_with_dots_as_products(link) or not asserts(prose, link):
        return "unchecked", "It does not hold, and the text may not be claiming it.", claim
    reason = f"The left side is {value_text(left)} and the right side is {value_text(right)}."
    return "refuted", reason, claim


def number_of(written: str) -> Expr:
    term = _NUMBERS.read(written)
    if any(node.op in ("var", *BINDERS) for node in walk(term)):
        raise Rejected("A side could not be read.")
    return term


def _sign(left: Expr, right: Expr) -> int | None:
    if (side := sign(left - right)) is not None or None in (sign(left), sign(right)):
        return side
    try:
        return constant_sign(left - right) if sum(1 for _ in walk(left - right)) < _SHORT else None
    except Rejected:
        return None


def _holds_with_dots_as_products(link: Link) -> bool:
    """Some authors write 8.18 = 144."""
    try:
        left, right = (number_of(_DOT.sub(r"\\cdot ", side)) for side in (link.left, link.right))
    except Rejected:
        return False
    return link.relation == "=" and not is_false(left, "=", right)
