"""An author's text without what works only in its own document, and what is then missing.

What comes out is Markdown with formulas in LaTeX. `GAP` stands where something was lost.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator

from curation.solutions.references import GAP, resolved
from curation.support.delimiters import TYPESET, Formula, formulas_in, replace_formulas
from curation.support.respelling import respelled
from curation.support.typesetting import typesetting_fault

_GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
_OPTIONS = r"(?:\[[^\[\]\n]*\])?"
# Each takes text away that the solution needs: what it becomes, and the fault.
_LOSSES = (
    (r"(?m)^(?:<{7}|>{7}|\|{7})(?: .*)?$", "", "It holds an unresolved merge conflict."),
    (
        rf"\\(?:input|include|subfile|lstinputlisting)(?![a-z]){_OPTIONS}\s*(?:{_GROUP}|[\w./-]+)",
        GAP,
        "It loads a file that is not there.",
    ),
    (
        r"(?s)\[asy\].*?(?:\[/asy\]|\Z)|\[img\].*?(?:\[/img\]|\Z)"
        r"|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<img[^<>]*>"
        r"|\\begin\{(figure\*?|wrapfigure|tikzpicture|picture|pspicture|asy)\}.*?(?:\\end\{\1\}|\Z)"
        rf"|\\(?:includegraphics|externalfigure)\*?{_OPTIONS}(?:{_GROUP})?",
        "",
        "It has a figure that is not published.",
    ),
)
_WITHOUT_LOSS = (
    (r"(?s)<!--.*?(?:-->|\Z)", ""),
    # ConTeXt.
    (r"\\startplaceformula\[([^\]]{0,80})\]\s*\\startformula", r"$$\\label{\1}"),
    (r"\\(?:start|stop)placeformula|\\placeformula", ""),
    (r"\\(?:start|stop)formula", "$$"),
    (r"\\in(?:\{[^{}]*\})?\[([a-z]+:[^\]]{0,80})\]", r"\\eqref{\1}"),
    (r"\\symbol\[(?:right|left)quote\]", "'"),
    (r"\\(?:qedhere|qed|nonumber|notag)(?![A-Za-z])|\\tag\{\}", ""),
    (rf"\\(?:index|[hv]space\*?){_GROUP}", " "),
)
_STATEMENTS = "lemma|claim|theorem|proposition|corollary|proof|remark|case|solution"
# Outside formulas.
_PROSE = (
    (r"(?m)^[ \t]*%.*\n?", ""),
    (r"(?m)^[ \t]+", ""),
    (rf"\\footnote{_GROUP}", r" (\1)"),
    (rf"~?\\cite[pt]?{_OPTIONS}{_GROUP}", ""),
    (rf"\\href\{{[^{{}}]*\}}{_GROUP}", r"\1"),
    (rf"\\(?:textbf|(?:sub)*section\*?|paragraph){_GROUP}", r"**\1**"),
    (rf"\\(?:emph|textit|textsl){_GROUP}", r"*\1*"),
    (rf"\\(?:text(?:rm|sc|sf|tt|up|normal)?|underline|[mf]box|url){_GROUP}", r"\1"),
    (r"\\item\s*\[([^\]\n]{0,200})\]\s*", r"\n- \1 "),
    (r"\s{0,9}\\(?:item|ii)(?![A-Za-z])\s*", "\n- "),
    (rf"\\(?:begin|end)\{{(?:itemize|enumerate|description|center|quote)\}}{_OPTIONS}", "\n"),
    (rf"\\end\{{(?:{_STATEMENTS})\*?\}}|\\(?:par|(?:small|med|big)skip)(?![A-Za-z])", "\n\n"),
    (r"\\(?:bf|it|em|sl|rm|sc|noindent|centering|[hv]fill|newpage)(?![A-Za-z]) ?", ""),
    (r"\\l?dots(?![A-Za-z])", "…"),
    (r"\\\\|\\newline", "\n"),
    (r"\\q?quad|\\[ ,;]|(?<![/\\])~", " "),
    (r"\\([%&#_])", r"\1"),
    (r"``(?!`)(.{0,300}?)''", r'"\1"'),
)
_HEADING = re.compile(rf"\\begin\{{({_STATEMENTS})\*?\}}{_OPTIONS}\s*")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_ACCENT = re.compile(r"""\\(["'`^~])(?:\{([A-Za-z])\}|([A-Za-z]))""")
_COMMAND = re.compile(r"\\([A-Za-z]+)")
# Shorthands that mean the same in every preamble that has them.
_CUSTOMARY = {
    **{letter * k: rf"\mathbb{{{letter}}}" for letter in "NZQRC" for k in (1, 2)},
    **dict.fromkeys(("cycsum", "sumcyc", "csum"), r"\sum_{\mathrm{cyc}}"),
    **dict.fromkeys(("symsum", "sumsym"), r"\sum_{\mathrm{sym}}"),
    **dict.fromkeys(("cycprod", "prodcyc"), r"\prod_{\mathrm{cyc}}"),
    **dict.fromkeys(("ds", "dis"), r"\displaystyle"),
    "eps": r"\varepsilon",
    "half": r"\frac{1}{2}",
}
_UNKNOWN = re.compile(r'Unknown command "\\([A-Za-z]+)"')
_MOST_MACROS = 20
# Stands for a formula while the prose is worked on.
_HELD = "\x02"


def cleaned(solution: str) -> tuple[str, tuple[str, ...]]:
    """The text, and a sentence for each thing that could not be mended."""
    text, faults = solution.replace(_HELD, ""), []
    if re.search(_LOSSES[0][0], text):
        text = re.sub(r"(?m)^={7}$", "", text)
    for pattern, rest, fault in _LOSSES:
        text, count = re.subn(pattern, rest, text)
        faults += [fault] * bool(count)
    for pattern, replacement in _WITHOUT_LOSS:
        text = re.sub(pattern, replacement, text)
    text, dangling = resolved(text)
    if dangling:
        faults.append(f"It refers to the label `{dangling[0]}`, which it does not contain.")

    formulas = iter([_mended(text, formula, faults) for formula in formulas_in(text)])
    prose = replace_formulas(text, lambda *_: _HELD)
    # What follows a stray opener is a broken formula, and no prose.
    stray = next(formulas_in(prose, TYPESET, unclosed=True), None)
    cut = stray.start if stray else len(prose)
    prose = _plain(prose[:cut], faults) + prose[cut:]
    text = re.sub(_HELD, lambda _: next(formulas), prose)
    text = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text))
    return text.strip(), tuple(dict.fromkeys(faults))


def _plain(prose: str, faults: list[str]) -> str:
    prose = _ACCENT.sub(lambda found: (found[2] or found[3]) + _ACCENTS[found[1]], prose)
    prose = _HEADING.sub(lambda found: f"\n\n**{found[1].title()}.** ", prose)
    for pattern, replacement in _PROSE * 2:  # One command may hold another.
        # A formula must not go with a comment or a citation: each has its place in the order.
        prose = re.sub(
            pattern,
            lambda found, new=replacement: _keeping_formulas(found, new),  # type: ignore[misc]
            prose,
        )
    # Mathematics typed without dollar signs stays as it is.
    commands = set(_COMMAND.findall(prose)) - {"begin", "end"}
    for name in sorted(commands)[:_MOST_MACROS]:
        if any(_unknown_commands(rf"\{name}")):
            faults.append(_undefined(name))
            prose = re.sub(rf"\\{name}(?![A-Za-z])", GAP, prose)
    if environment := re.search(r"\\(?:begin|end)\{([^{}]*)\}", prose):
        faults.append(f"Its environment `{environment[1]}` works only in its own document.")
        prose = re.sub(r"\\(?:begin|end)\{[^{}]*\}", "", prose)
    if not commands:
        # With their commands gone, these braces only group.
        prose = re.sub(r"(?<![\w^_\\{}])\{+([^{},]*[A-Za-z]{3}[^{},]*)\}+", r"\1", prose)
    return unicodedata.normalize("NFC", prose)


def _keeping_formulas(found: re.Match[str], replacement: str) -> str:
    new = found.expand(replacement)
    return new if new.count(_HELD) == found[0].count(_HELD) else found[0]


def _mended(text: str, formula: Formula, faults: list[str]) -> str:
    written = re.sub(r"(?m)^[ \t]+", "", text[formula.start : formula.end])
    if not typesetting_fault(written):
        return written
    written = _COMMAND.sub(lambda found: _CUSTOMARY.get(found[1], found[0]), written)
    inside = next(formulas_in(written), formula).latex
    if any(not typesetting_fault(f"$${spelling}$$") for spelling in respelled(inside)):
        return written
    if not (names := list(_unknown_commands(inside))):
        shown = " ".join(inside.split())
        faults.append(f"The formula `{shown[:40]}{'…' * bool(shown[40:])}` is malformed.")
    for name in names:
        faults.append(_undefined(name))
        written = re.sub(rf"\\{name}(?![A-Za-z])", rf"\\operatorname{{{name}}}", written)
    return written


def _unknown_commands(formula: str) -> Iterator[str]:
    *_, nearest, _ = respelled(formula)
    for name in list(dict.fromkeys(_COMMAND.findall(nearest)))[: 10 * _MOST_MACROS]:
        if name not in ("begin", "end") and _UNKNOWN.search(typesetting_fault(f"$\\{name}$") or ""):
            yield name


def _undefined(name: str) -> str:
    return f"It uses the macro `{name}`, which it does not define."
