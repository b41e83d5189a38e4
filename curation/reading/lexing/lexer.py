"""Text to tokens. Prose and maths share one stream, since authors mix them freely.

The lexer never refuses: what it does not know becomes a token that no rule accepts.
"""

from __future__ import annotations

import re

from curation.reading.lexing import chinese, symbols
from curation.reading.lexing.cleaning import clean
from curation.reading.lexing.letters import LetterRuns, certain_word
from curation.reading.lexing.tokens import OPEN_END, Token, TokenKind
from curation.statement.expr import RELATIONS
from curation.statement.latex import GREEK
from curation.support.delimiters import DELIMITER, DELIMITERS, MATH_ENVIRONMENTS

_PIECE = re.compile(
    rf"(?P<space>\s+|\\\s) | (?P<delimiter>{DELIMITER})"
    r"""
    | (?P<system>(?:\\left\s?)?\\\{(?=\s*\\begin\s?\{(?:array|aligned|matrix|gathered)\}))
    | (?P<environment>\\(?:begin|end)\s?\{(?P<name>[A-Za-z]+)\*?\})
    | (?P<blank>(?:\\?_){3,}|\\underline\{(?:\\q?quad|\\[ ,;]|\s|\\hspace\{\w+\}){0,20}\})
    | (?P<command>\\(?:left|right|[bB]ig[lr])\s?(?:\||\\[lr]?vert)|\\(?:left|right)\.
        |\\not\s?=|\\[A-Za-z]+|\\.)
    | (?P<such_that>(?<![^\s{,$])s\.\s?t\.)
    | (?P<letters>[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f]+)
    | (?P<chinese>[\u3400-\u9fff]+)
    | (?P<digit>[0-9])
    | (?P<other>==>|=/=|[<>=:!]=|=[<>]|<>|\*\*|\.{3,4}|\.\ \.\ \.|……|⋯⋯|···|.)""",
    re.VERBOSE | re.DOTALL,
)
_ARGUMENT = re.compile(r"\*?\s?\{(?:[^{}]|\{[^{}]{0,200}\}){0,200}\}")
_OPTION = re.compile(r"\s?\[[^\[\]]{0,60}\]")
_OPENING = re.compile(r"\*?\s{0,4}\{")
_SET_NAME = re.compile(r"\s?\{\s?([RNZC])\s?\}|\s([RNZC])|\s?\{([RNZC])(?=[\^_])")
_PART = re.compile(r"\((?:[a-fA-F1-9*]|[ivx]{1,4}|[IVX]{1,3})\)|(?:[a-f1-9]|i{1,3}|iv)\)|\([ⅠⅡⅢ]\)")
_BULLET = re.compile(r"(?:[1-9]\.|[-*•])(?= +[^\s\d])")
_PART_OPENERS = frozenset("(abcdefi123456789-*•")
_CIRCLED = "①②③④⑤⑥ⅠⅡⅢ"


def tokenize(text: str) -> list[Token]:
    cleaned = clean(text)
    tokens = _Lexer(cleaned.text).run()
    for token in tokens:
        start, end = cleaned.offsets[token.start], cleaned.offsets[token.end]
        token.start, token.end = start, end if end > start else min(start + 1, len(text))
    return _mark_brackets(tokens)


class _Lexer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.runs = LetterRuns(text)
        self.tokens: list[Token] = []
        self.position = 0
        self.has_triangle = any(word in text for word in ("triangle", "△", "三角形"))
        self.math = self.spaced = self.apart = False
        self.environments = self.open_brackets = 0
        # For each open brace: the mode to go back to if it belongs to a font, or else None.
        self.braces: list[bool | None] = []

    def run(self) -> list[Token]:
        while match := _PIECE.match(self.text, self.position):
            piece, (start, end) = match[0], match.span()
            if piece == " ":
                self.position, self.spaced = end, True
                continue
            if not self.math and piece[0] in _PART_OPENERS and self._part():
                continue
            self.position = end
            match match.lastgroup:
                case "space":
                    self.spaced = True
                    self.apart |= "\n" in piece and not self.math and not self.open_brackets
                case "delimiter":
                    self._switch(not self.math if piece[0] == "$" else piece in DELIMITERS)
                case "system":
                    self._opens_system(start, end)
                case "environment":
                    self._environment(match)
                case "blank":
                    self._emit("symbol", "blank", start, end)
                case "such_that":
                    self._emit("word", "st", start, end)
                case "letters":
                    self._letters(start, end)
                case "chinese":
                    for word, first, last in chinese.translate(piece):
                        kind: TokenKind = "symbol" if word == "," else "word"
                        self._emit(kind, word, start + first, start + last)
                case "digit":
                    self._emit("digit", piece, start, end)
                case _:
                    self._symbol("".join(piece.split()), start, end)
        self._emit("end", "<end>", len(self.text), len(self.text))
        return self.tokens

    def _emit(self, kind: TokenKind, text: str, start: int, end: int) -> None:
        self.tokens.append(Token(kind, text, start, end, not self.math, self.spaced, self.apart))
        self.spaced = self.apart = False

    def _switch(self, math: bool) -> None:
        self.math, self.apart = math, True

    def _skip(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.position):
            self.position = match.end()
        return match

    def _part(self) -> bool:
        """A marker such as "(a)" or "ii)", where it cannot be a factor or a closing bracket."""
        start, last = self.position, self.tokens[-1] if self.tokens else None
        match = _PART.match(self.text, start)
        if not match and self.text[start - 1 : start] == "\n" and last and last.key in (":", "."):
            match = _BULLET.match(self.text, start)
        if not match or self.open_brackets:
            return False
        if last and last.kind != "word" and last.key not in (".", ",", ";", ":", "?"):
            is_option = match[0][1:2].isupper() and last.key in RELATIONS
            wants_operand = last.kind == "symbol" and last.bare and last.text not in (")", "}")
            if not (self.spaced or self.apart) or (wants_operand and not is_option):
                return False
        self.position = match.end()
        self._emit("part", f"({match[0].strip('().').lower()})", start, match.end())
        return True

    def _opens_system(self, start: int, end: int) -> None:
        """After a relation, rows in a brace are a definition by cases, which no rule reads."""
        if self.tokens and self.tokens[-1].key in RELATIONS and not self.apart:
            self._emit("symbol", r"\cases", start, end)

    def _environment(self, match: re.Match[str]) -> None:
        opens, name = match[0].startswith(r"\begin"), match["name"]
        if name in symbols.PROSE_ENVIRONMENTS:
            self._skip(_OPTION if opens else _NOTHING)
            self.apart = True
        elif name not in MATH_ENVIRONMENTS:
            self._emit("symbol", match[0], *match.span())
        elif opens:
            if name.endswith("cases"):
                self._opens_system(*match.span())
            self._skip(_ARGUMENT if name in ("array", "alignat") else _NOTHING)
            # Only an environment that itself opened the maths closes it.
            self.environments += bool(self.environments) or not self.math
            self._switch(True)
        else:
            self._switch(self.environments != 1)
            self.environments = max(0, self.environments - 1)

    def _letters(self, start: int, end: int) -> None:
        if not self.math and (word := certain_word(self.text[start:end])):
            self._emit("word", word, start, end)
        elif self.math and end == start + 1 and self.text[start].isascii():
            self._emit("letter", self.text[start], start, end)
        else:
            for kind, text, first, last in self.runs.split(start, end, math=self.math):
                self._emit(kind, text, first, last)
        joins_words = self.text.startswith("-", end) and self.text[end + 1 : end + 3].isalpha()
        if joins_words and self.tokens[-1].kind == "word" and self.runs.is_word(end + 1):
            self.position += 1

    def _symbol(self, piece: str, start: int, end: int) -> None:
        if piece in _PLAIN_SYMBOLS:
            self._emit("symbol", piece, start, end)
        elif piece in symbols.IGNORED:
            self.spaced |= len(piece) <= 2
        elif piece in symbols.BREAKS:
            self._skip(_ROW_GAP if piece == "\\\\" else _NOTHING)
            self.apart = True
        elif piece in symbols.DROPPED_WITH_ARGUMENT and self._skip(_ARGUMENT):
            self.apart |= piece == r"\hspace"
        elif piece in symbols.WORDS:
            for word in symbols.WORDS[piece].split():
                self._emit("word", word, start, end)
        elif piece in symbols.GREEK_LETTERS or (piece[0] == "\\" and piece[1:] in GREEK):
            self._emit("letter", symbols.GREEK_LETTERS.get(piece, piece[1:]), start, end)
        elif piece in (r"\item", r"\ii") or piece in _CIRCLED:
            self._skip(_OPTION if self.text[end : end + 1] == "[" else _NOTHING)
            self._emit("part", "(-)", start, self.position)
        elif piece in (r"\angle", "∠") and _ONE_VERTEX.match(self.text, end) and self.has_triangle:
            pass  # The angle at A is called A.
        elif piece in (r"\angle", "∠") and self.has_triangle and (three := self._skip(_VERTICES)):
            self._emit("letter", three[1], start, self.position)
        elif piece == "{" and self._is_spacing():
            self.position += 1
        elif piece == "[" and self.math and _NOTHING_FOLLOWS.match(self.text, end):
            self._emit("symbol", OPEN_END, start, end)
        elif piece == r"\startitemize":
            self._skip(_OPTION)
        elif not (self._font(piece, start) or self._brace(piece) or self._line_break(piece, start)):
            text = symbols.SYMBOLS.get(piece, piece)
            if text in ("(", "[", ")", "]") and not self.math:
                self.open_brackets = max(0, self.open_brackets + (1 if text in "([" else -1))
            self._emit("symbol", text, start, end)

    def _is_spacing(self) -> bool:
        r"""An empty group beside a sign, as in \ge{}&."""
        if not self.text.startswith("}", self.position):
            return False
        after_sign = bool(self.tokens) and self.tokens[-1].key in (*RELATIONS, "+", "-")
        opens_formula = self.apart and self.text[self.position + 1 : self.position + 2] not in "^_"
        return (
            after_sign or opens_formula or bool(_SIGN_FOLLOWS.match(self.text, self.position + 1))
        )

    def _font(self, piece: str, start: int) -> bool:
        if piece in symbols.SET_FONTS or piece == r"\mathrm":
            after_in = bool(self.tokens) and self.tokens[-1].key in ("∈", "in")
            if (after_in or piece == r"\mathbb") and (name := self._skip(_SET_NAME)):
                self._emit("symbol", name[1] or name[2] or name[3], start, self.position)
                self.braces += [self.math] if name[3] else []
                return True
        named = (
            _OPERATOR_NAME.match(self.text, self.position) if piece in symbols.MATH_FONTS else None
        )
        if named and (function := symbols.SYMBOLS.get("\\" + named[1])):
            self.position = named.end()
            self._emit("symbol", function, start, self.position)
            return True
        prose = piece in symbols.PROSE_FONTS
        if (prose or piece in symbols.MATH_FONTS) and self._skip(_OPENING):
            self.braces.append(self.math)
            self.math = not prose
            return True
        return False

    def _brace(self, piece: str) -> bool:
        """Whether it is a brace that only delimits a font."""
        if piece == "{":
            is_font = bool(_FONT_SWITCH.match(self.text, self.position))
            is_font &= not (self.tokens and self.tokens[-1].key in ("^", "_"))
            self.braces.append(self.math if is_font else None)
            return is_font
        if piece == "}" and self.braces and (mode := self.braces.pop()) is not None:
            self.math = mode
            return True
        return False

    def _line_break(self, piece: str, start: int) -> bool:
        r"""A literal \n, left by a program that escaped the text once too often."""
        if not piece.startswith(r"\n") or piece in symbols.SYMBOLS or piece in _NEGATIONS:
            return False
        if self.math and len(piece) > 2:
            return False
        self.position, self.spaced = start + 2, True
        self.apart |= not self.math
        return True


_ONE_VERTEX = re.compile(r"\s?[A-Z](?!\s?[A-Z])")
_VERTICES = re.compile(r"\s?[A-Z]\s?([A-Z])\s?[A-Z](?![A-Za-z_])")
_SIGN_FOLLOWS = re.compile(r"[\s&]*(?:[-+=<>]|\\[lg]e)")
_NOTHING_FOLLOWS = re.compile(r"\s?[.,;]?\s?(?:\$|\\[)\]])")
_OPERATOR_NAME = re.compile(r"\s?\{(c?tg|Re|Im)\}")
# The commonest symbols, which no rule changes.
_PLAIN_SYMBOLS = frozenset("+-^=,.:<>")
_NOTHING = re.compile(r"(?!)")
_ROW_GAP = re.compile(r"\[[\d.]+(?:pt|mm|em|ex|cm)\]")
_FONT_SWITCH = re.compile(r"\s?\\(?:rm|it|bf|em|sl)\b")
_NEGATIONS = frozenset({r"\not", r"\notin", r"\nmid", r"\ngeq", r"\nleq", r"\nless", r"\ngtr"})
_OPENING_BRACKETS = frozenset({"(", "[", "{", "\\{"})
_INSIDE_MATHS = frozenset({"cyc", "sym"})


def _mark_brackets(tokens: list[Token]) -> list[Token]:
    """Empty round brackets are a blank to fill. Those around words or a relation are prose."""
    marked: list[Token] = []
    opened: list[Token] = []
    prose: set[int] = set()
    for token in tokens:
        if not opened and token.text not in _OPENING_BRACKETS:
            marked.append(token)
            continue
        key = token.key
        if key == ")" and marked and marked[-1].key == "(" and opened:
            marked[-1].text, marked[-1].end = "blank", token.end
            opened.pop()
            continue
        marked.append(token)
        if token.kind == "symbol" and key in _OPENING_BRACKETS:
            opened.append(token)
        elif token.kind == "symbol" and key in (")", "]", "}", "\\}") and opened:
            opening = opened.pop()
            if id(opening) in prose and opening.text + key == "()":
                opening.kind = token.kind = "aside"
        elif opened and (key in RELATIONS or key == "∈" or token.kind == "word"):
            prose.update([] if key in _INSIDE_MATHS else [id(opened[-1])])
    return marked
