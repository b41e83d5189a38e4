"""The numbers that Word prints before paragraphs. They are in no paragraph's text."""

from __future__ import annotations

import re
from collections import defaultdict
from xml.etree.ElementTree import Element

from curation.sources.word.package import W, inherited, value

_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


class Numbering:
    def __init__(self, part: Element) -> None:
        self._lists = {e.get(f"{W}numId"): e for e in part.findall(f"{W}num")}
        self._kinds = {e.get(f"{W}abstractNumId"): e for e in part.findall(f"{W}abstractNum")}
        # Lists of one kind count on from each other, unless one says where it starts.
        self._counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def step(self, layers: list[Element]) -> tuple[str, int]:
        """The label and the depth of the next paragraph, given with its styles."""
        name = inherited(layers, "pPr/numPr/numId")
        if (numbered := self._lists.get(name)) is None:
            return "", 0
        depth = _whole(inherited(layers, "pPr/numPr/ilvl"), 0)
        counts, level = self._counts[value(numbered, "abstractNumId")], self._level(numbered, depth)
        restart = inherited(level, "startOverride")
        if depth not in counts or (restart and (name, depth) not in self._begun):
            counts[depth] = _whole(restart or inherited(level, "start"), 1)
        else:
            counts[depth] += 1
        self._begun.add((name, depth))
        for deeper in [other for other in counts if other > depth]:
            del counts[deeper]
        if inherited(level, "numFmt") == "bullet":
            return "", depth

        def shown(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            return _spelled(counts.get(at, 1), inherited(self._level(numbered, at), "numFmt") or "")

        return re.sub(r"%([1-9])", shown, (inherited(level, "lvlText") or "")[:100]).strip(), depth

    def _level(self, numbered: Element, depth: int) -> list[Element]:
        kind = self._kinds.get(value(numbered, "abstractNumId"), numbered)
        if link := value(kind, "numStyleLink"):
            kind = next((k for k in self._kinds.values() if value(k, "styleLink") == link), kind)
        found = (*numbered.iter(f"{W}lvlOverride"), *numbered.iter(f"{W}lvl"), *kind)
        return [level for level in found if level.get(f"{W}ilvl") == str(depth)]


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,6}", text) else default


def _spelled(number: int, style: str) -> str:
    text = str(number)
    if style.endswith("Letter") and 0 < number <= 26:
        text = chr(ord("a") + number - 1)
    elif style.endswith("Roman") and 0 < number < 40:
        text = "x" * (number // 10) + _ROMAN[number % 10]
    return text.upper() if style.startswith("upper") else text
