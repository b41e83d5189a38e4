"""Is a run of letters a word, a function's name or a product? Without dollar signs, only the
rest of the text can tell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property

from curation.reading.lexing.phrases import VOCABULARY
from curation.reading.lexing.symbols import PLAIN_NAMES
from curation.reading.lexing.tokens import TokenKind
from curation.statement.latex import GREEK

_RUN = re.compile(r"(?<![\\A-Za-z])[A-Za-z]+")
_NAME = re.compile("|".join(sorted(PLAIN_NAMES, key=lambda name: (-len(name), name))))
_ORDERS = {"cyc": "cyc", "cyclic": "cyc", "cycl": "cyc", "sym": "sym", "symmetric": "sym"}
_OPERATORS = frozenset("+*/^_=<>≤≥≠⩽⩾≦≧√∛∜·×⋅−|")
_LONGEST_PRODUCT = 6
# After these, "a" is a variable. Before any other word it is the article.
_FOLLOW_A_VARIABLE = re.compile(
    r"(be|is|are|and|or|such|so|with|show|prove|we|then|if|for|where|when|that|in|satisf\w+|holds"
    r"|denotes?|find|the|determine|over|subject|provided|whenever|has|an?|s)\b",
    re.IGNORECASE,
)
# What a bare "sum" acts on, unlike the "sum 1" of "with sum 1".
_OPERAND = re.compile(r" (?:cyc|\w{1,3}[_^/*(])")
_NEXT_WORD = re.compile(r"\s+([A-Za-z]{2,})")


def certain_word(run: str) -> str | None:
    """The word that a run outside maths is, if nothing around it can make it anything else."""
    word = run.lower()
    is_special = run in _ORDERS or run in GREEK or run in PLAIN_NAMES
    return word if len(run) > 2 and word in VOCABULARY and not is_special else None


class LetterRuns:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def alone(self) -> set[str]:
        return {run for run in _RUN.findall(self.text) if len(run) == 1}

    @cached_property
    def variables(self) -> set[str]:
        """Letters that are surely variables: those that stand alone, or beside an operator."""
        return self.alone.union(
            *(
                _NAME.sub("", run[0])
                for run in _RUN.finditer(self.text)
                if run[0].lower() not in VOCABULARY and self._in_formula(*run.span())
            )
        )

    def is_word(self, start: int) -> bool:
        run = _RUN.match(self.text, start)
        return bool(run and next(self.split(*run.span(), math=False))[0] == "word")

    def split(
        self, start: int, end: int, *, math: bool
    ) -> Iterator[tuple[TokenKind, str, int, int]]:
        run = self.text[start:end]
        before, after = self._neighbours(start, end)
        if run in _ORDERS and (before in "_{(" or len(run) == 3 or math):
            yield "word", _ORDERS[run], start, end
        elif run in GREEK and not math:
            yield "letter", run, start, end
        elif run in PLAIN_NAMES and not math and self._is_called(run, before, after, end):
            yield "symbol", run, start, end
        elif self._is_word_in_maths(start, end) if math else self._is_word_in_prose(start, end):
            yield "word", run.lower(), start, end
        else:
            yield from self._product(start, end)

    def _product(self, start: int, end: int) -> Iterator[tuple[TokenKind, str, int, int]]:
        while start < end:
            name = _NAME.match(self.text, start, end)
            if name and not set(name[0]) <= self.alone:
                yield "symbol", name[0], start, name.end()
                start = name.end()
            else:
                yield "letter", self.text[start], start, start + 1
                start += 1

    def _is_called(self, name: str, before: str, after: str, end: int) -> bool:
        """Some names are also English: "the sum is", "find the min of"."""
        if name not in ("sum", "min", "max", "root", "floor"):
            return name != "ln" or not set(name) <= self.alone
        return after in "_({[\\" or before in _OPERATORS or bool(_OPERAND.match(self.text, end))

    def _is_word_in_maths(self, start: int, end: int) -> bool:
        run = self.text[start:end]
        if not run.isascii():
            return True
        common = len(run) > 2 or run in ("if", "or")
        if not common or run not in VOCABULARY or run in PLAIN_NAMES:
            return False
        return not set(run) <= self.alone and not self._in_formula(start, end)

    def _is_word_in_prose(self, start: int, end: int) -> bool:
        run = self.text[start:end]
        if len(run) == 1:
            return self._is_article(start, end) or self.text[start - 1 : end] in ("'s", "’s")
        if not run.isascii():
            return True
        if run.lower() in VOCABULARY:
            # "ax + by" and "ab + be", but not "be > 0" or "that -1 < x".
            before, after = self._neighbours(start, end)
            operated = before in "+-*/=<>≤≥" or after in "+*/^" or before.isdigit()
            glued = not self.text[start - 1 : start].isspace() or before in "+*/=<>≤≥"
            is_product = len(run) == 2 and operated and (glued or after in "+*/^-")
            return not (is_product and set(run) <= self.variables)
        if run.isupper() and len(run) <= 3:
            return False
        letters = _NAME.sub("", run)
        return len(letters) > _LONGEST_PRODUCT or not set(letters) <= self.variables

    def _is_article(self, start: int, end: int) -> bool:
        following = _NEXT_WORD.match(self.text, end)
        if self.text[start] not in "aA" or not following or following[1] in PLAIN_NAMES:
            return False
        if self._neighbours(start, end)[0] in _OPERATORS | {"-"}:
            return False
        glued = self.text[start - 1 : start].isdigit()
        if following[1] == "given":
            return self._neighbours(start, end)[0].isalpha() or self.text[start] == "A"
        return not glued and not _FOLLOW_A_VARIABLE.match(following[1])

    def _neighbours(self, start: int, end: int) -> tuple[str, str]:
        """The nearest characters that are not spaces; a full stop where there is none."""
        before = self.text[max(0, start - 3) : start].rstrip(" ")[-1:]
        return before or ".", self.text[end : end + 3].lstrip(" ")[:1] or "."

    def _in_formula(self, start: int, end: int) -> bool:
        before, after = self._neighbours(start, end)
        if len(_NAME.sub("", self.text[start:end])) > _LONGEST_PRODUCT:
            return False
        # A hyphen joins words as often as it subtracts, so it is no evidence.
        return before in _OPERATORS or after in _OPERATORS or self.text[start - 1 : start].isdigit()
