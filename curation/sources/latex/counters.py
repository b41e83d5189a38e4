"""The numbers that LaTeX would print, by which a solution may name its problem."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from curation.sources.latex.definitions import Numbered

LEVELS = {"chapter": 1, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}


class Counters:
    def __init__(self, declared: Mapping[str, Numbered]) -> None:
        self._declared = declared
        self._counts: Counter[str] = Counter()

    def set(self, counter: str, value: int) -> None:
        self._counts[counter] = value

    def new_section(self, kind: str) -> None:
        self._counts[kind] += 1
        for name, level in LEVELS.items():
            if level > LEVELS[kind]:
                self._counts[name] = 0
        for numbered in self._declared.values():
            if LEVELS.get(numbered.within or "", 0) >= LEVELS[kind]:
                self._counts[numbered.counter] = 0

    def step(self, environment: str) -> str | None:
        """The number of the next such environment, as in 3 or 2.1."""
        if environment.endswith("*"):
            return None
        declared = self._declared
        counter = declared[environment].counter if environment in declared else environment
        within = declared[counter].within if counter in declared else None
        self._counts[counter] += 1
        outer = [name for name, level in LEVELS.items() if level <= LEVELS.get(within or "", 0)]
        numbers = [self._counts[name] for name in outer if name != "chapter" or self._counts[name]]
        return ".".join(map(str, [*numbers, self._counts[counter]]))
