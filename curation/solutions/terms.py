"""One side of a link -> a formula. What has two ordinary readings is left unread."""

from __future__ import annotations

import re
from functools import lru_cache

from curation.reading.errors import Unreadable
from curation.reading.formulas.atoms import RULES
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.lexer import tokenize
from curation.reading.lexing.tokens import Cursor
from curation.statement.expr import TRIGONOMETRIC, UNARY, Expr, rewrite, var, walk

_LONGEST = 500
_EVALUATED = UNARY | {"num", "var", "pi", "add", "mul", "div", "pow", "root", "log", "binom"}
_EVALUATED |= {"min", "max"}
_BOX = re.compile(r"\\boxed\s?\{(.*)\}", re.DOTALL)
# "(1) + (2)" names equations, and so does the end of "= 5 (3)".
_LABELS = re.compile(r"(?:\(\d\d?\)[\s+]*)+|.*[\d}](?:\s|\\[ ,;]|~)+\(\d\d?\)", re.DOTALL)
_PLAIN_ROOT = re.compile(r"\\?sqrt(?=\()")
_DECIMAL_POWER = re.compile(r"(?<![\d.])(\d+\.\d)(?=\^)")


@lru_cache(maxsize=1024)
def read_term(written: str) -> Expr | None:
    written = written.strip(" \t\r\n&")
    if boxed := _BOX.fullmatch(written):
        written = boxed[1]
    if len(written) > _LONGEST or _LABELS.fullmatch(written):
        return None
    # A problem's 2.3^2 may be a product. Here it is a decimal, and the sum says so.
    text = _DECIMAL_POWER.sub(r"(0+\1)", written)
    text = "$" + _PLAIN_ROOT.sub("√", text) + "$"
    cursor = Cursor(text, tokenize(text))
    try:
        term = Terms(cursor, RULES).sum()
    except Unreadable:
        return None
    if cursor.token.kind != "end" or cursor.assumptions:
        return None
    term = rewrite(term, _named_entry) if "_" in written else term
    known = all(node.op in _EVALUATED and node.style != "called" for node in walk(term))
    return term if known and _angles_are_clear(term) else None


def _named_entry(node: Expr) -> Expr:
    if node.op == "entry" and node.args[0].op == "num":
        return var(f"{node.name}_{node.args[0].name}")
    return node


def _angles_are_clear(term: Expr) -> bool:
    """sin 30 may be in degrees, and so may the number that 30° or an arcsine is said to equal."""
    if term.op in TRIGONOMETRIC:
        return any(node.op in ("pi", "var") for node in walk(term))
    if term.style == "degrees" or term.op.startswith("arc"):
        return False
    return all(map(_angles_are_clear, term.args))
