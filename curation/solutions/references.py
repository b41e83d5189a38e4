"""A solution's labels and references, as the numbers and names that a reader would see."""

from __future__ import annotations

import re

from curation.support.delimiters import Formula, replace_formulas

GAP = "[…]"
_LABEL = re.compile(r" ?\\label\{([^{}]*)\}")
_REFERENCE = re.compile(r"(\(?)\\(eq|auto|c|C|name|page|v)?ref\*?\{([^{}]*)\}(?(1)(\)?))")
_TAG = re.compile(r"\\tag\*?\{\(?([^{}()]*)\)?\}")
# A classical theorem needs no statement, so a label that names one is as good as its text.
_CLASSICAL = {
    r"cs|cbs|cauchy(?:schwart?z)?": "the Cauchy-Schwarz inequality",
    r"engel|titu": "the Cauchy-Schwarz inequality in Engel form",
    r"amgm": "the AM-GM inequality",
    r"powermeans?": "the power mean inequality",
    r"rearrangement": "the rearrangement inequality",
    r"holder": "Hölder's inequality",
    **{
        name.lower(): f"{name}'s inequality"
        for name in (
            *("Bernoulli", "Chebyshev", "Jensen", "Karamata", "Maclaurin", "Minkowski"),
            *("Muirhead", "Nesbitt", "Schur"),
        )
    },
}
_NUMBER = r"(?:Theorem|Lemma|Corollary|Proposition|Chap(?:ter|\.)|Section)[ ~]+\d+(?:\.\d+)*"
# After a theorem's name, its number in the book adds nothing.
_ASIDE = re.compile(rf"(?i)(?<=inequality) \((?:see )?{_NUMBER}(?:, {_NUMBER})* ?\)")
_THREAD = re.compile(r"(?m)^The original thread for this problem can be found here\b.*$")


def resolved(text: str) -> tuple[str, list[str]]:
    """The text, and the labels that it refers to but does not have."""
    cited = {found[3] for found in _REFERENCE.finditer(text)}
    numbers: dict[str, str] = {}
    taken = {*_TAG.findall(text), *re.findall(r"\((\d+)\)", text)}
    dangling = []

    def numbered(written: str, formula: Formula) -> str:
        # Each row of a display has at most one number.
        rows = written.split("\\\\")
        for k, row in enumerate(rows):
            if not (labels := cited.intersection(_LABEL.findall(row))) or not formula.displayed:
                continue
            if tag := _TAG.search(row):
                number = tag[1]
            else:
                number = next(str(n) for n in range(1, len(taken) + 2) if str(n) not in taken)
                taken.add(number)
                rows[k] = _tagged(row, number)
            numbers.update(dict.fromkeys(labels, number))
        tagged = "\\\\".join(rows)
        if tagged != written and formula.opener in ("$$", "\\[") and "\\begin" not in tagged:
            # LaTeX allows a tag only in an environment.
            return rf"\begin{{equation*}}{tagged[2:-2]}\end{{equation*}}"
        return tagged

    def shown(found: re.Match[str]) -> str:
        before, kind, label, after = found[1], found[2], found[3], found[4] or ""
        if label in numbers:
            bare = before and after and kind != "eq"
            return f"{before}{numbers[label] if bare else f'({numbers[label]})'}{after}"
        if not (name := _classical(label) if kind in ("name", "auto", "c", "C") else None):
            dangling.append(label)
        return f"{before}{name or GAP}{after}"

    text = _LABEL.sub("", _REFERENCE.sub(shown, replace_formulas(text, numbered)))
    return _THREAD.sub("", _ASIDE.sub("", text)), dangling


def _tagged(row: str, number: str) -> str:
    """The tag goes to the row's end, where it parts no formula."""
    end = re.search(r"\s?(?:\$\$|\\\]|\\end\{[a-z*]+\})?\Z", row)
    assert end
    return f"{row[: end.start()]} \\tag{{{number}}}{end[0]}"


def _classical(label: str) -> str | None:
    kind, _, key = label.lower().rpartition(":")
    if kind not in ("thm", "theorem", "ineq", "lem", "lemma"):
        return None
    key = re.sub(r"[^a-z]|gen(?:eral(?:i[sz]ed)?)?$", "", key)
    weighted = key.startswith("weighted")
    for pattern, name in _CLASSICAL.items():
        if re.fullmatch(pattern, key.removeprefix("weighted")):
            return f"the weighted form of {name}" if weighted else name
    return None
