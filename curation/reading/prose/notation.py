"""What a text says of its own notation: what a sum runs over, that indices wrap, and the like."""

from __future__ import annotations

from curation.reading.errors import RESTATE
from curation.reading.formulas import brackets
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose import geometry
from curation.reading.prose.conditions import term_list
from curation.reading.prose.facts import (
    Remarks,
    is_name,
)
from curation.statement.expr import Expr

_SOME_HOLD = Phrase(
    "at least (one | two) of the [following] [three | four] inequalities"
    " [hold(s) | (is | are) true]"
)
_BASE_E = Phrase("(is | be | denotes) [the] base of [the] natural logarithm(s)")
_SUMS = Phrase(
    """[the | all [the] | each | every] [cyclic | symmetric]
        (sum(s) [and product(s)] | product(s) | summation(s))
        ((is | are | being) [taken] [cyclic | cyclical | cyclically | symmetric]
            | run(s) [cyclically])"""
)
_SIGN_MEANS = Phrase(
    "(sum | prod) (denotes | is | means | be) [a | the] (cyclic | symmetric) (sum | product)"
)
_OVER = Phrase("over [all [the] permutations of] | in | with respect to")
_IN_STEP = Phrase("[,] (and | together) in step over")
_WRAPS = Phrase(
    "[the | all] (indices | subscripts) [are] [taken | considered | read]"
    " (modulo | mod | cyclic | cyclically)"
)
_DEPENDS = Phrase("[which] (may depend | depending [only]) on | in terms of | as a function of")
_INDEPENDENT = Phrase("[which is] independent of | not depending on")


def notation(terms: Terms, remarks: Remarks) -> bool:
    cursor, start = terms.cursor, terms.cursor.position
    euler = _BASE_E.match(cursor.keys, start + 1) if cursor.token.text == "e" else None
    if end := euler or brackets.explanation_end(cursor, start):
        cursor.position = end
    elif not remarks.at_least and cursor.accept(_SOME_HOLD):
        remarks.at_least = 1 + (cursor.keys[start + 2] == "two"), cursor.span(start)
    elif cursor.accept(_SUMS) or cursor.accept(_SIGN_MEANS):
        words = " ".join(cursor.keys[start : cursor.position])
        if "cyclic" not in words and "symmetric" not in words:
            return False
        remarks.bare_sums = "cyc" if "cyclic" in words else "sym"
        more = cursor.accept(_OVER)
        while more and terms.starts_term():
            remarks.moving.append(tuple(_names(terms, start)))
            more = cursor.accept(_IN_STEP)
    elif cursor.accept(_WRAPS):
        remarks.wraps = True
        if cursor.peek(-1).text.startswith("mod"):
            remarks.modulus = terms.sum()
    elif cursor.accept(_DEPENDS) and terms.starts_term():
        remarks.depends_on += map(geometry.name_of, _names(terms, start))
    elif cursor.accept(_INDEPENDENT) and terms.starts_term():
        remarks.independent_of += map(geometry.name_of, _names(terms, start))
    else:
        return False
    return True


def _names(terms: Terms, start: int) -> list[Expr]:
    names = term_list(terms)
    if not all(is_name(name) and name.op != "each" for name in names):
        raise terms.cursor.refuse("unsupported", start, "should list letters", RESTATE)
    return names
