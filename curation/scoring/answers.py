"""Scores one response's final answer against the gold answer, exactly."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, get_args

from curation.items.prompts import constant_letter
from curation.reading import Unreadable, read, read_answer
from curation.reading.limits import LARGEST_EXPONENT, too_large
from curation.scoring.comparison import Undecided, equal
from curation.scoring.extraction import MOST_CHARACTERS, Stated, last_answer, unwrapped
from curation.statement.expr import ZERO, Expr, walk
from curation.statement.model import Answer, Question, Statement
from curation.verification.checker.errors import Undefined

Status = Literal["correct", "wrong", "no_answer", "unreadable", "timed_out", "gold_unreadable"]
STATUSES: tuple[Status, ...] = get_args(Status)

_ANY_BOUND = Question("bound", Statement(ZERO, ZERO), ">=", "C", "largest")
_ANY_RELATION = Question("relation", Statement(ZERO, ZERO))
_LABEL = re.compile(
    r"(?P<letter>[^\W\d_]|\\[A-Za-z]+)\s*(?:_\s*(?:\{[^{}]*\}|\\?\w+)|\^\{?\*\}?|\(\w\))?\s*="
)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:(?:,|\{,\}|, (?=000))\d{3})+(?![\d,])")
# The reader would take a word for a product of letters.
_WORD = re.compile(r"(?<![\\A-Za-z])(?<!name\{)(?!sqrt|(?:arc)?(?:sin|cos|tan))[A-Za-z]{4}")
_GLOSS = re.compile(r"(?i)(?:strictly )?(greater|less) than( or equal(?: to)?)?")
_EXPONENT = re.compile(r"(?:\^|\*\*)[\s{(-]*(\d+)")
_MIXED_NUMBER = re.compile(
    r"(?P<sign>[-−]?) ?(?P<whole>\d+)[ ~]*(?:\\[dtc]?frac ?(\{ ?\d+ ?\}|\d) ?(\{ ?\d+ ?\}|\d)"
    r"|[ ~](\d+) ?[/⁄] ?(\d+))"
)
_MOST_SPELLINGS = 5


@dataclass(frozen=True, slots=True)
class Scored:
    status: Status
    # The last answer that the response states, without its wrapping.
    stated: str | None = None

    @property
    def correct(self) -> bool:
        return self.status == "correct"


def score_answer(
    problem: str, type: Literal["bound", "relation"], gold: str, response: str
) -> Scored:
    """Safe in threads, and on any response: what is not text states no answer."""
    if type not in ("bound", "relation"):
        raise ValueError("type must be `bound` or `relation`.")
    problem = problem if isinstance(problem, str) else ""
    stated = last_answer(response) if isinstance(response, str) else None
    shown = stated.text.encode("utf-8", "replace").decode() if stated else None
    expected = _gold(problem, type, gold) if isinstance(gold, str) else None
    if expected is None:
        return Scored("gold_unreadable", shown)
    if stated is None:
        return Scored("no_answer")
    status = _status(problem, gold, expected, stated)
    if stated.bare and status == "unreadable":
        return Scored("no_answer")
    return Scored(status, shown)


def _status(problem: str, gold: str, expected: Answer, stated: Stated) -> Status:
    if stated.doubtful:
        return "unreadable"
    try:
        if not isinstance(expected, Expr):
            return "correct" if _option(stated) == expected else "wrong"
        values = _constants(problem, gold, stated)
        domain = _question_for(problem, expected, *values).statement
        matches = {equal(expected, value, domain) for value in values}
    except Unreadable as error:
        return "timed_out" if error.reason == "too_large" else "unreadable"
    except Undefined:
        return "unreadable"
    except Undecided:
        return "timed_out"
    return "correct" if matches == {True} else "wrong"


@lru_cache(maxsize=4096)
def _gold(problem: str, kind: str, gold: str) -> Answer | None:
    if len(gold) > MOST_CHARACTERS:
        return None
    text = unwrapped(gold)
    try:
        if kind == "relation":
            return read_answer(text, _ANY_RELATION)
        label = _LABEL.match(text)
        return _constant(problem, text[label.end() :] if label else text)
    except Unreadable:
        return None


def _option(stated: Stated) -> Answer:
    if re.search(r"\b(?:and|also)\W+[A-F]\)", stated.remark):
        raise _refusal("Two options are given.")
    text = _GLOSS.sub(_sign_in_words, stated.text)
    # "B) >=" and "B: >=" are "(B) >=".
    text = re.sub(r"^\(?([A-F])(?:\)\s*[:,.–—-]?|\s*[:,–—-])\s*", r"(\1) ", text)
    # Brackets say it again, as in ">= (B)", and must agree.
    again = re.fullmatch(r"(.+?)\s*\(([^()]+)\)", text)
    options = {read_answer(part, _ANY_RELATION) for part in (again.groups() if again else (text,))}
    if len(options) > 1:
        raise _refusal("Two options are given.")
    return options.pop()


def _sign_in_words(words: re.Match[str]) -> str:
    return (">" if words[1].lower() == "greater" else "<") + "=" * bool(words[2])


def _constants(problem: str, gold: str, stated: Stated) -> list[Expr]:
    """Each value that is said to be the constant: two in C = 3/2 = 1.5."""
    letters = {"C", constant_letter(problem)}
    if own := _LABEL.match(unwrapped(gold)):
        letters.add(own["letter"])
    text = stated.text
    while label := _LABEL.match(text):
        if label["letter"] not in letters:
            variables = _question(problem).statement.variables
            if any(label["letter"].lstrip("\\") == variable.name for variable in variables):
                raise _refusal("The value is a variable's, and not the constant's.")
        text = text[label.end() :].lstrip()
    if text in letters or _WORD.search(text):
        raise _refusal("No value is given, or words qualify it.")
    for label in _LABEL.finditer(stated.remark):
        # An angle C in "equality at A = B = C = pi/3" is no second answer.
        before = stated.remark[: label.start()].rstrip()
        again = stated.remark[label.end() :].replace(" ", "").startswith(text.replace(" ", ""))
        if label["letter"] in letters and not again and not before.endswith("="):
            raise _refusal("Two values are given.")
    # The = of a sum's range is inside braces.
    spellings = re.split(r"=(?![^{}]*\})", text)
    if len(spellings) > _MOST_SPELLINGS:
        raise _refusal("Too many values are given.")
    return [_constant(problem, spelling) for spelling in spellings]


def _constant(problem: str, text: str) -> Expr:
    text = _THOUSANDS.sub(lambda digits: re.sub(r"\D", "", digits[0]), text).strip()
    text = _mixed_as_sum(text)
    try:
        value = _formula(text, _ANY_BOUND)
        if _question_for(problem, value) is _ANY_BOUND:
            return value
    except Unreadable as error:
        if error.reason == "too_large":
            raise
    return _formula(text, _question(problem))


def _mixed_as_sum(text: str) -> str:
    """As a whole final answer, a whole number before a proper fraction is no product."""
    spelled = re.sub("[¼-¾⅐-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    if mixed := _MIXED_NUMBER.fullmatch(spelled):
        top, bottom = (int(part.strip("{}")) for part in mixed.groups()[2:] if part)
        if 0 < top < bottom:
            return f"{mixed['sign']}({mixed['whole']} + {top}/{bottom})"
    return text


def _formula(text: str, question: Question) -> Expr:
    if sum(int(digits) for digits in _EXPONENT.findall(text)) > 2 * LARGEST_EXPONENT:
        # The reader limits each power, and would still multiply hundreds of them out.
        raise too_large("sum of the exponents", 2 * LARGEST_EXPONENT, (0, len(text)))
    value = read_answer(f"${text}$", question)
    assert isinstance(value, Expr)
    return value


def _question_for(problem: str, *values: Expr) -> Question:
    """Reading the problem costs more than all the rest, and only letters need it."""
    lettered = any(node.op in ("var", "e", "entry") for value in values for node in walk(value))
    return _question(problem) if lettered else _ANY_BOUND


@lru_cache(maxsize=1024)
def _question(problem: str) -> Question:
    try:
        question = read(problem)[0]
    except Unreadable:
        return _ANY_BOUND
    return question if question.constant else _ANY_BOUND


def _refusal(message: str) -> Unreadable:
    return Unreadable("ambiguous", message, (0, 0), "Give one answer.")
