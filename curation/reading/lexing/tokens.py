"""Tokens, and the cursor that every rule of the grammar moves over them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from curation.reading.errors import Reason, Span, Unreadable
from curation.reading.lexing.phrases import Phrase

# A part is a marker such as "(a)" or \item. An aside is a round bracket of the prose.
TokenKind = Literal["word", "letter", "digit", "symbol", "part", "aside", "end"]
# The symbol for the last bracket of ]0, 1[, which opens nothing.
OPEN_END = "open end"


@dataclass(slots=True)
class Token:
    kind: TokenKind
    text: str
    start: int
    end: int
    # Outside any maths delimiters.
    bare: bool = False
    # White space comes before it.
    spaced: bool = False
    # A delimiter or a line break comes before it, so it multiplies nothing to its left.
    apart: bool = False

    @property
    def key(self) -> str:
        """What phrases and the grammar match on. Letters and digits match no literal."""
        return "" if self.kind in ("letter", "digit") else self.text


@dataclass(slots=True)
class Cursor:
    text: str
    tokens: list[Token]
    position: int = 0
    assumptions: list[str] = field(default_factory=list)
    keys: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.keys = [token.key for token in self.tokens]

    @property
    def token(self) -> Token:
        return self.tokens[self.position]

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[max(0, min(self.position + ahead, len(self.tokens) - 1))]

    def advance(self) -> Token:
        token = self.token
        self.position = min(self.position + 1, len(self.tokens) - 1)
        return token

    def at(self, *symbols: str) -> bool:
        token = self.tokens[self.position]
        return token.kind == "symbol" and token.text in symbols

    def take(self, *symbols: str) -> str | None:
        return self.advance().text if self.at(*symbols) else None

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.bad_formula(f'"{symbol}" was expected')

    def sees(self, phrase: Phrase) -> bool:
        return phrase.match(self.keys, self.position) is not None

    def accept(self, phrase: Phrase) -> bool:
        if self.keys[self.position] not in phrase.openers:
            return False
        end = phrase.match(self.keys, self.position)
        if end is not None:
            self.position = end
        return end is not None

    @contextmanager
    def ending_at(self, place: int) -> Iterator[None]:
        """Meanwhile no rule reads the token at this place, or past it."""
        token, key = self.tokens[place], self.keys[place]
        self.tokens[place], self.keys[place] = (
            Token("end", "<end>", token.start, token.end),
            "<end>",
        )
        try:
            yield
        finally:
            self.tokens[place], self.keys[place] = token, key

    def assume(self, sentence: str) -> None:
        if sentence not in self.assumptions:
            self.assumptions.append(sentence)

    def span(self, since: int | None = None) -> Span:
        """From the token at `since` to the last one taken; by default, the current token."""
        if since is None or since >= self.position:
            return self.token.start, self.token.end
        return self.tokens[since].start, self.tokens[self.position - 1].end

    def quote(self, span: Span) -> str:
        words = " ".join(self.text[span[0] : span[1]].split())
        return f'"{words}"' if len(words) <= 70 else f'"{words[:67]}..."'

    def refuse(self, reason: Reason, since: int, problem: str, suggestion: str) -> Unreadable:
        """`problem` continues a sentence that starts with the words at fault."""
        span = self.span(since)
        return Unreadable(reason, f"{self.quote(span)} {problem}.", span, suggestion)

    def bad_formula(self, problem: str) -> Unreadable:
        token = self.token
        span = (self.peek(-1).start, token.end)
        place = "at the end" if token.kind == "end" else f"at {self.quote(self.span())}"
        advice = "Check the formula for a missing term or bracket."
        if token.kind == "symbol" and token.text[0] == "\\" and token.text[1:].isalpha():
            problem, advice = "the command is not known", "Write it out in standard notation."
        return Unreadable(
            "bad_formula", f"The formula breaks off {place}: {problem}.", span, advice
        )
