"""An answer as a source gives it: a constant, or one of the six options."""

from __future__ import annotations

from curation.reading import limits
from curation.reading.canonical import tidied
from curation.reading.errors import Unreadable
from curation.reading.formulas.atoms import RULES
from curation.reading.formulas.numerals import numeral
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.lexing.tokens import Cursor
from curation.statement.expr import Expr, call, free_variables, rewrite, var, walk
from curation.statement.indices import formulas
from curation.statement.model import OPTION_RELATIONS, Option, Question

_LEAD = Phrase(
    "[the] [final] (answer | option | choice | (minimum | maximum) [value] | constant) [is] [:]"
)
_NONE = Phrase("none [of the above]")
_OPTIONS: tuple[Option, ...] = ("A", "B", "C", "D", "E", "F")


def _opening(cursor: Cursor) -> bool:
    """Whether it opens a box."""
    cursor.accept(_LEAD)
    return bool(cursor.take("boxed") and cursor.take("{"))


def _closing(cursor: Cursor, boxed: bool, advice: str) -> None:
    cursor.take(".")
    if boxed:
        cursor.expect("}")
    cursor.take(".")
    if cursor.token.kind != "end":
        start, cursor.position = cursor.position, len(cursor.tokens) - 1
        raise cursor.refuse("unknown_words", start, "is not understood in an answer", advice)


def option(cursor: Cursor) -> Option:
    advice = r"Give one option, as in (B) $\geq$."
    boxed = _opening(cursor)
    named: set[Option] = set()
    bracketed = cursor.take("(")
    letter = cursor.token.text.strip("()").upper()
    if cursor.token.kind in ("part", "letter") and letter in _OPTIONS:
        named.add(_OPTIONS[_OPTIONS.index(letter)])
        cursor.advance()
        cursor.take(")") if bracketed else cursor.take(".", ":")
    if sign := cursor.take(*OPTION_RELATIONS.values()):
        named |= {name for name, relation in OPTION_RELATIONS.items() if relation == sign}
    elif cursor.accept(_NONE):
        named.add("F")
    _closing(cursor, boxed, advice)
    if len(named) != 1:
        message = "The answer's letter and sign disagree." if named else "The answer is empty."
        raise Unreadable("garbled", message, (0, len(cursor.text)), advice)
    return named.pop()


def constant(cursor: Cursor, question: Question) -> Expr:
    advice = "Give one exact value, as in C = 3."
    terms = Terms(cursor, RULES)
    statement = question.statement
    known = frozenset().union(*map(free_variables, formulas(statement)))
    boxed = _opening(cursor)
    value = numeral(cursor, known) or terms.sum()
    is_label = value.op == "var" or (value.op == "entry" and value.args[0].op in ("var", "mul"))
    if is_label and cursor.take("="):
        boxed = boxed or _opening(cursor)
        value = numeral(cursor, known) or terms.sum()
    _closing(cursor, boxed, advice)
    span = (0, len(cursor.text))
    limits.check_size(value, span)
    sequences = {sequence.name for sequence in statement.sequences}
    whole = {variable.name for variable in statement.variables if variable.integer}

    def resolved(node: Expr) -> Expr:
        if node.op == "entry" and node.name not in sequences and not node.args[0].args:
            return var(f"{node.name}_{node.args[0].name}")
        if node.op == "square_bracket":
            return call("floor", *node.args) if free_variables(node) <= whole else node.args[0]
        return Expr("e") if node == var("e") and "e" not in known else node

    value = rewrite(value, resolved)
    for node in walk(value):
        unlisted = node.op[:4] in ("cyc_", "sym_") or node.op in ("each", "apply", "first", "last")
        if unlisted or (node.op == "entry" and node.name not in sequences):
            raise Unreadable("unsupported", "The answer is not a single value.", span, advice)
    return tidied(value, known | free_variables(value))
