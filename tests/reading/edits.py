"""Edits of a problem's text that must show in its reading, unless the reader refuses the result."""

import re

from curation.reading import Unreadable, meaning, read, read_in_full
from curation.statement.expr import number, walk
from curation.statement.latex import name_latex

# No problem has this number, so it shows where an added formula went.
MARK = 977
HYPOTHESES = [
    ("start", "Suppose that {}. "),
    ("end", " Assume that {}."),
    ("hypothesis", " and {}"),
    ("hypothesis", " with {}"),
    ("claim", ", where {}"),
    ("claim", " provided that {}"),
]
CLAIMS = [
    ("end", " Also prove that {}."),
    ("end", " Hint: square it. Then show that {}."),
    ("end", " (Hint: square it.) Deduce that {}."),
    ("end", " If $1 < 2$, {}."),
    ("claim", " and {}"),
    ("claim", ", and hence {}"),
    ("claim", ", and when $1 < 2$, {}"),
    ("claim", "; if $1 < 2$, then {}"),
]
# Every power of 1 is the same.
_LAST_DIGIT = re.compile(r"(?<!1\^)(?<!1\^\{)\d(?!\d)")
_DELIMITER = re.compile(r"\$\$?|\\[\[\]()]|\\(?:begin|end)\{(?:align|equation|gather)\*?\}")


def has_mark(*formulas):
    return any(number(MARK) in walk(formula) for formula in formulas)


def is_assumed(question):
    return has_mark(*question.statement.hypotheses)


def is_claimed(question):
    return has_mark(question.statement.left, question.statement.right)


def after_formula(text, place):
    """Where words can follow what ends at this place; None if the maths goes on there."""
    if len(_DELIMITER.findall(text[:place])) % 2 == 0:
        return place
    closing = _DELIMITER.search(text, place)
    return None if text[place : closing.start()].strip(" \n,") else closing.end()


def inserted(text, reading, where, words):
    if where in ("start", "end"):
        closed = text.rstrip() + "." * (text.rstrip(" $\n\\]")[-1] not in ".?。")
        return words + text if where == "start" else f"{closed}\n{words}"
    ends = [entry.span[1] for entry in reading.account if entry.role == where]
    first_claim = next(entry.span[0] for entry in reading.account if entry.role == "claim")
    ends = [end for end in ends if where == "claim" or end < first_claim]
    place = ends and after_formula(text, ends[-1])
    return text[:place] + words + text[place:] if place else None


def attempt(text):
    try:
        return read(text) if text else None
    except Unreadable:
        return None


def outcomes(text):
    """For each edit: its kind, the edited text, and True, False, or None if it is refused."""
    reading = read_in_full(text)
    statement = reading.questions[-1].statement
    letters = [variable.name for variable in statement.variables]
    letters += statement.triangle.sides if statement.triangle else ()
    formula = f"${name_latex(letters[0])}^2 + 1 < {MARK}$" if letters else None
    for where, words in HYPOTHESES if formula else ():
        edited = inserted(text, reading, where, words.format(formula))
        found = attempt(edited)
        kept = found and any(map(is_assumed, found)) and not any(map(is_claimed, found))
        yield "hypothesis", edited, kept
    for where, words in CLAIMS if formula and reading.questions[-1].kind == "proof" else ():
        edited = inserted(text, reading, where, words.format(formula))
        found = attempt(edited)
        kept = found and any(map(is_claimed, found)) and not any(map(is_assumed, found))
        yield "claim", edited, kept
    before = list(map(meaning, reading.questions))
    for entry in (entry for entry in reading.account if entry.role != "aside"):
        for digit in _LAST_DIGIT.finditer(text, *entry.span):
            other = "7" if digit[0] != "7" else "8"
            edited = text[: digit.start()] + other + text[digit.end() :]
            found = attempt(edited)
            yield "number", edited, found and list(map(meaning, found)) != before
