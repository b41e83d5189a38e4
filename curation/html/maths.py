"""An author's prose with LaTeX, as HTML with MathML. Whatever is not understood stays visible."""

from __future__ import annotations

import re
from base64 import b64encode
from functools import cache, lru_cache
from html import escape
from importlib.resources import files

from math_core import LatexError

from curation.html.breaking import breakable
from curation.support.delimiters import TYPESET, formulas_in, replace_formulas
from curation.support.respelling import respelled
from curation.support.typesetting import mathml

# Beyond these a formula is shown as source: no author needs more, and browsers stall.
_LONGEST_FORMULA, _DEEPEST = 6000, 60
_NESTING = re.compile(r"(?P<open>\{|\\left\b|\\begin\b)|(?P<close>\}|\\right\b|\\end\b)|\\.")
# Stands for a formula while the prose around it is marked up.
_SLOT = "\x00"
_CONTROL = re.compile("[\x00-\x08\x0b\x0e-\x1f\ud800-\udfff]")
_QUOTATION = re.compile(r'(`[^`]+`|(?<!\S)"[^"]*[\\^][^"]*")')
_MARKUP = (
    (re.compile(r"\\(?:label|index)\{[^{}<]{0,300}\}"), ""),
    (re.compile(r"~?\\(?:eq|name|auto|c|C)?ref\{([^{}<]{0,300})\}"), r" [\1]"),
    (re.compile(r"\{\\(?:it|em)\b ?([^{}<]{0,300})\}"), r"<i>\1</i>"),
    (re.compile(r"\{\\bf\b ?([^{}]{0,300})\}"), r"<b>\1</b>"),
    (re.compile(r"\*\*(?=\S)([^*<]{1,300})\*\*"), r"<b>\1</b>"),
    (re.compile(r"\\textbf\{([^{}<]{0,300})\}"), r"<b>\1</b>"),
    (re.compile(r"\\(?:emph|textit)\{([^{}<]{0,300})\}"), r"<i>\1</i>"),
    (re.compile(r"(?m)^#{1,6} ([^<\n]+)$"), r"<b>\1</b><br>"),
    (re.compile(r"\\(?:begin|end)\{(?:itemize|enumerate|center)\}"), "<br>"),
    (re.compile(r"\\item\b"), "<br>•"),
    (re.compile(r"\\\\|\n(?= {0,8}(?:[-*•]|\(?\w{1,3}\)|\d{1,2}\.) )"), "<br>"),
    (re.compile(r"\\([$%#_]|&amp;)"), r"\1"),
)
_UNTYPESET = (
    '<code class="untypeset" title="This formula could not be typeset." '
    'style="white-space:pre-wrap;background:#fff3cd;color:#533f03">{}</code>'
)


def typeset(text: str) -> str:
    """One `<p>` for each paragraph. A formula that fails is a `<code class="untypeset">`."""
    return "".join(f"<p>{paragraph}</p>" for paragraph in _paragraphs(text))


def typeset_inline(text: str) -> str:
    """For a heading, a cell or a list item."""
    return "<br>".join(_paragraphs(text))


def plain_html(message: str) -> str:
    """A message as the terminal prints it, with what it quotes in backticks set as code."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(message))


def typeset_message(text: str) -> str:
    """A message for the terminal, which quotes LaTeX between backticks or quotation marks."""
    parts = _QUOTATION.split(text)
    return "".join(
        _quotation(part) if position % 2 else _spaced(part) for position, part in enumerate(parts)
    )


def typeset_bare(text: str) -> str:
    """A formula that may have come without its dollar signs, as answers and quotations do."""
    is_bare = re.search(r"[\\^_]", text) and not any(mark in text for mark in TYPESET)
    return typeset_inline(f"${text}$" if is_bare else text)


def _quotation(quoted: str) -> str:
    """One that is cut short, or is half prose, stays as it was typed."""
    text = quoted[1:-1]
    html = typeset_bare(text)
    is_prose = "$" not in text and re.search(r"(?<![\\\w])[A-Za-z]{2,} [A-Za-z]{2,}", text)
    return f"<code>{escape(text)}</code>" if is_prose or "untypeset" in html else f"<q>{html}</q>"


def _spaced(text: str) -> str:
    return " " * text[:1].isspace() + typeset_inline(text) + " " * text[-1:].isspace()


def font_css(scope: str) -> str:
    """Root signs and tall brackets need a maths font, and Label Studio forces its own on all."""
    return (
        f"@font-face{{font-family:PageMath;src:url(data:font/woff2;base64,{_font()}) "
        "format('woff2')}\n"
        f"{scope} math,{scope} math *{{font-family:PageMath,math !important}}\n"
        f"{scope} math{{font-size:1.1em}}\n"
        f"{scope} math[display=block]{{margin:.4em 0;padding:.2em 0;overflow:auto hidden}}\n"
        f"{scope} .broken{{display:block;margin:.2em 0;text-align:center}}\n"
        f"{scope} .broken math{{margin:.15em 0}}\n"
    )


@cache
def _font() -> str:
    font = files("curation.html") / "font" / "latinmodern-math.woff2"
    return b64encode(font.read_bytes()).decode()


def _paragraphs(text: str) -> list[str]:
    text = _CONTROL.sub("\ufffd", text.replace("\r\n", "\n"))
    waiting = (
        _formula(formula.latex, formula.displayed)
        or _UNTYPESET.format(escape(text[formula.start : formula.end]))
        for formula in formulas_in(text)
    )
    blocks = re.split(r"\n[^\S\n]*\n", replace_formulas(text, lambda *_: _SLOT))
    return [
        re.sub(_SLOT, lambda _: next(waiting), _marked_up(block.strip()))
        for block in blocks
        if block.strip()
    ]


def _marked_up(prose: str) -> str:
    html = escape(prose)
    for pattern, replacement in _MARKUP:
        html = pattern.sub(replacement, html)
    return html


@lru_cache(maxsize=4096)
def _formula(formula: str, displayed: bool) -> str | None:
    if len(formula) > _LONGEST_FORMULA or _depth(formula) > _DEEPEST:
        return None
    for spelling in respelled(formula):
        try:
            return breakable(mathml(spelling, displayed))
        except LatexError:
            continue
    return None


def _depth(formula: str) -> int:
    depth = deepest = 0
    for found in _NESTING.finditer(formula):
        depth = max(0, depth + (found.lastgroup == "open") - (found.lastgroup == "close"))
        deepest = max(deepest, depth)
    return deepest
