"""A small picture of the gap between an item's sides. It illustrates, and is never evidence."""

from __future__ import annotations

import unicodedata
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from curation.html.drawing import Figure, figure_html, number_text
from curation.html.paths import Path, along, between, through
from curation.html.region import GapFunction
from curation.html.witnesses import Witnesses, longer_equality_cases, witnesses_of
from curation.records.items import Item
from curation.records.verdicts import Point
from curation.statement.expr import free_variables, number, substitute
from curation.verification.checker.obligations import is_linear_in
from curation.verification.search.program import Floats, to_float

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def gap_plot(item: Item) -> str | None:
    """A `<figure>` with an inline SVG, or None where no admissible path shows a gap."""
    try:
        with np.errstate(all="ignore"):
            figure = figure_of(item)
            return figure_html(figure) if figure else None
    except Exception:  # A missing picture must not keep an item from its reviewer.
        return None


def figure_of(item: Item) -> Figure | None:
    if item.option == "C":
        return None
    found = witnesses_of(item)
    if any(sequence.integer for sequence in found.question.statement.sequences):
        return None
    falling = item.option in ("A", "D") if item.option else found.question.relation in ("<", "<=")
    scene = _Scene(found, "<=" if falling else ">=")
    if found.equality and item.option != "F":
        cases = chain([found.equality], longer_equality_cases(found))
        return next(filter(None, (scene.around(case, equal=True) for case in cases)), None)
    if found.limit and (figure := scene.towards(found.limit)):
        return figure
    if found.above and found.below and (figure := scene.across(found.below, found.above)):
        return figure
    figures = [scene.around(point, equal=False) for point in (found.below, found.above) if point]
    # Of an (F) item's two, one on which the gap changes sign says more.
    return min(filter(None, figures), key=lambda f: f.y.min() * f.y.max() >= 0, default=None)


@dataclass(frozen=True, slots=True)
class _Scene:
    found: Witnesses
    relation: str

    def around(self, point: Point, equal: bool) -> Figure | None:
        function = self._gap_at(point)
        centre = function.coordinates(point)
        path = through(function, centre, equal) if len(centre) else None
        if path is None:
            return self._by_whole_steps(point, equal)
        names, axis = function.region.names, str(path.axis)
        moves = np.ptp(path.points, axis=1) > 1e-9 * np.abs(centre).max()
        others = [_letter(n) for n, moved in zip(names, moves, strict=True) if moved and n != axis]
        how = f"{_letter(axis)} varies"
        if others:
            how += f", and {', '.join(others)} with it to keep the conditions"
        if not moves.all():
            how += "; the rest stay fixed"
        return self._figure(path, _letter(axis), f"{_dot(point, equal)} Here {how}.")

    def across(self, start: Point, end: Point) -> Figure | None:
        if self._fixed(start) != self._fixed(end):
            return None
        function = self._gap_at(start)
        path = between(function, function.coordinates(start), function.coordinates(end))
        if path is None:
            return None
        return self._figure(
            path,
            _letter(path.axis) if path.axis else "share of the way",
            f"From the witness {_place(start)} to the witness {_place(end)}, in the domain.",
        )

    def towards(self, limit: Point) -> Figure | None:
        if any(map(free_variables, self._fixed(limit).values())):
            return None
        function = self._gap_at(limit)
        path = along(function, limit)
        if path is None:
            return None
        start = _values(dict(zip(function.region.names, path.points[:, -1].tolist(), strict=True)))
        figure = self._figure(path, "ε", f"Along the limit path from {start}, as ε falls to 0.")
        name, best = self.found.question.constant, self.found.constant
        statement = self.found.question.statement
        if not _vanishes(path.gap) and name and best:
            # The best constant is then approached by a ratio, while the gap itself may grow.
            shifted = _Scene(replace(self.found, constant=best + 1), self.relation)
            slope = np.abs(shifted._gap_at(limit).sample(path.points).gap - path.gap)
            if is_linear_in(statement.left - statement.right, name) and (slope > 0).all():
                label = f"({figure.y_label}) ÷ |factor of {_letter(name)}|"
                figure = replace(figure, y=path.gap / slope, y_label=label)
        if not _vanishes(figure.y):
            return figure
        caption = f"{figure.caption} The ring is approached, not reached."
        return replace(figure, marks=((0.0, 0.0),), hollow=True, caption=caption)

    def _by_whole_steps(self, point: Point, equal: bool) -> Figure | None:
        statement = self.found.question.statement
        if statement.sequences:
            return None
        for name in [v.name for v in statement.variables if v.integer and not v.given][:3]:
            middle, gaps = round(to_float(point[name])), {}
            for value in range(middle - 4, middle + 7):
                with suppress(ValueError):
                    function = self._gap_at(point | {name: number(value)})
                    samples = function.sample(function.coordinates(point)[:, None])
                    if samples.admitted[0]:
                        gap = samples.gap[0]
                        gaps[value] = gap * (abs(gap) > 100 * samples.rounding[0])
            if len(gaps) > 2 and middle in gaps and any(gaps.values()):
                x, y = np.array(list(gaps.items()), dtype=float).T
                path = Path(name, x, y, x[None], (list(gaps).index(middle),))
                caption = f"{_dot(point, equal)} Only {_letter(name)} varies, over whole numbers."
                return replace(self._figure(path, _letter(name), caption), dotted=True)
        return None

    def _fixed(self, point: Point) -> Point:
        statement = self.found.question.statement
        names = {v.name for v in statement.variables if v.integer or v.given}
        return {name: value for name, value in point.items() if name in names}

    def _gap_at(self, point: Point) -> GapFunction:
        question, fixed = self.found.question, self._fixed(point)
        if question.constant and self.found.constant:
            fixed[question.constant] = substitute(self.found.constant, fixed)
        return GapFunction(question.statement, self.relation, fixed, point)

    def _figure(self, path: Path, x_label: str, caption: str) -> Figure:
        y_label = "right − left" if self.relation == "<=" else "left − right"
        if name := self.found.question.constant:
            y_label += f" at the best {_letter(name)}"
        marks = tuple((float(path.x[k]), float(path.gap[k])) for k in path.marks)
        caption = f"Illustration, not evidence. {caption}"
        return Figure(path.x, path.gap, x_label, y_label, marks, caption)


def _vanishes(values: Floats) -> bool:
    """Whether they shrink towards the first like a positive power of the parameter."""
    return bool(abs(values[0]) < 0.85 * abs(values[1]))


def _dot(point: Point, equal: bool) -> str:
    return f"The red dot is {'the equality case' if equal else 'the witness'} {_place(point)}."


def _place(point: Point) -> str:
    return _values({name: to_float(value) for name, value in point.items()})


def _values(point: dict[str, float]) -> str:
    sharing: dict[float, list[str]] = {}
    for name, value in point.items():
        sharing.setdefault(float(f"{value:.12g}"), []).append(_letter(name))
    return ", ".join(
        f"{' = '.join(names)} {'=' if float(f'{size:.4g}') == size else '≈'} {number_text(size, 4)}"
        for size, names in sharing.items()
    )


def _letter(name: str) -> str:
    stem, _, index = name.partition("_")
    if len(stem) > 1:
        case = "CAPITAL" if stem[0].isupper() else "SMALL"
        with suppress(KeyError):
            spelling = stem.upper().removeprefix("VAR").replace("LAMBDA", "LAMDA")
            stem = unicodedata.lookup(f"GREEK {case} LETTER {spelling}")
    return stem + (index.translate(_SUBSCRIPTS) if index.isdigit() else f"_{index}" * bool(index))
