"""Take off what is only packaging (HTML, comments, doubled backslashes), keeping offsets."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

_SUPERSCRIPTS = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏˣʸᵃᵇᶜᵐᵖ", "0123456789+-()nikxyabcmp", strict=True))
_SUBSCRIPTS = dict(zip("₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢⱼₖₘₐ", "0123456789+-nijkma", strict=True))
_TAGS = "p|b|i|u|em|strong|span|div|ol|ul|li|h[1-6]|body|html|center|font|blockquote|var|code"
_SPELLED_SIGNS = {"plus": "+", "minus": "-", "equal": "="}
_TAG_OPENING = re.compile(r"<[a-z/]")


@dataclass(frozen=True, slots=True)
class Cleaned:
    text: str
    # Where each character, and then the end, stood in the original.
    offsets: list[int]

    def replace(self, pattern: str, rule: str | Callable[[re.Match[str]], str]) -> Cleaned:
        pieces, offsets, done = [], [], 0
        for match in re.finditer(pattern, self.text):
            new = rule if isinstance(rule, str) else rule(match)
            start, end = match.span()
            pieces += [self.text[done:start], new]
            offsets += self.offsets[done:start] + [self.offsets[start]] * len(new)
            done = end
        if not pieces:
            return self
        return Cleaned("".join(pieces) + self.text[done:], offsets + self.offsets[done:])


def clean(text: str) -> Cleaned:
    cleaned = Cleaned(text, list(range(len(text) + 1)))
    if "\\\\" in text and _backslashes_are_doubled(text):
        cleaned = cleaned.replace(r"\\\\", "\\")
    if "&" in text or ("<" in text and _TAG_OPENING.search(text)):
        cleaned = _without_html(cleaned)
    if "%" in text and ("$" in text or "\\" in text):
        # After a digit or a letter it is more likely a percentage or a remainder.
        cleaned = cleaned.replace(r"(?m)(?:^|(?<=[.$}\],;:。])|(?<=\\\\))[ \t]{0,80}%.*", " ")
    if "[/" in text:
        cleaned = cleaned.replace(r"\[/?(?:b|i|u|color|size|center)(?:=\w+)?\]", " ")
    if "{}" in text:
        # How older posts of the Art of Problem Solving forum spell these signs.
        cleaned = cleaned.replace(r"\\(plus|minus|equal)\{\}", lambda m: _SPELLED_SIGNS[m[1]])
    if "eqno" in text:
        cleaned = cleaned.replace(r"\\l?eqno ?(?:\([\w.*]{1,8}\)|\{\([\w.*]{1,8}\)\})", " ")
    if "**" in cleaned.text:
        cleaned = cleaned.replace(r"(?<![\w)])\*\*(?=[^\s\d*])([^*\n]{1,120})\*\*", lambda m: m[1])
    if "#" in cleaned.text or "`" in cleaned.text:
        cleaned = cleaned.replace(r"(?m)^#{1,6} |`", " ")
    return cleaned if cleaned.text.isascii() else _plain_characters(cleaned)


def _backslashes_are_doubled(text: str) -> bool:
    """As when JSON is escaped twice. A lone backslash may only be a literal line break."""
    lone = re.search(r"\\(?!n)", text.replace("\\\\", ""))
    return not lone and bool(re.search(r"\\\\(?:[A-Za-z]{2}|[(\[])", text))


def _without_html(cleaned: Cleaned) -> Cleaned:
    text = cleaned.text
    # A tag counts only if it is closed somewhere: a<b>c is a chain.
    closed = set(re.findall(rf"</({_TAGS})>", text))
    cleaned = cleaned.replace(r'<img\b[^<>"]{0,200}(?:"[^"]{0,2000}"[^<>"]{0,200}){1,12}>', _alt)
    cleaned = cleaned.replace(r"<su([pb])>", lambda m: "^{" if m[1] == "p" else "_{")
    cleaned = cleaned.replace(r"</su[pb]>", "}").replace(r"</?math>", "$")
    cleaned = cleaned.replace(r"<br ?/?>", "\n")
    cleaned = cleaned.replace(
        rf'</?({_TAGS})(?: +[\w-]+="[^"<>]{{0,200}}"){{0,8}}>',
        lambda m: m[0] if m[1] not in closed else _tag_text(m),
    )
    return cleaned.replace(r"&(?:[A-Za-z]{2,8}|#\d{1,6}|#x[\dA-Fa-f]{1,5});", _entity)


def _tag_text(tag: re.Match[str]) -> str:
    if tag[0].startswith("<li"):
        return r" \item "
    return "" if tag[1] in ("i", "em", "var", "span", "b", "strong") else "\n"


def _entity(match: re.Match[str]) -> str:
    return html.unescape(match[0])


def _alt(match: re.Match[str]) -> str:
    """Forums show a formula as a picture, with its LaTeX as the alternative text."""
    alt = re.search(r'alt="((?:\$|\\\[|\\begin)[^"]*)"', match[0])
    return alt[1] if alt else match[0]


def _plain_characters(cleaned: Cleaned) -> Cleaned:
    for mark, table in (("^", _SUPERSCRIPTS), ("_", _SUBSCRIPTS)):
        cleaned = cleaned.replace(f"[{''.join(table)}]+", _script(mark, table))
    cleaned = cleaned.replace("[¼-¾⅐-⅞]", _vulgar_fraction)
    cleaned = cleaned.replace("[\u200b-\u200d\u2060\ufeff\u00ad\u2061\u2062]", "")
    # Full-width forms and mathematical italics.
    return cleaned.replace(
        "[\uff01-\uff5e\ufe50-\ufe6b\U0001d400-\U0001d49b\U0001d6fc-\U0001d714ℎ]",
        lambda m: unicodedata.normalize("NFKC", m[0]),
    )


def _script(mark: str, table: dict[str, str]) -> Callable[[re.Match[str]], str]:
    return lambda match: mark + "{" + "".join(table[c] for c in match[0]) + "}"


def _vulgar_fraction(match: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", match[0]).split("\u2044")
    return rf"\frac{{{top}}}{{{bottom}}}"
