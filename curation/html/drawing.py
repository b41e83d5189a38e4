"""A curve as a small SVG, of plain shapes and attributes that sanitizers keep."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape

from curation.verification.search.program import Floats

_WIDTH, _HEIGHT = 340, 176
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 318, 26, 138


@dataclass(frozen=True, slots=True)
class Figure:
    x: Floats
    y: Floats
    x_label: str
    y_label: str
    marks: tuple[tuple[float, float], ...]
    caption: str
    # The marks are approached, not reached.
    hollow: bool = False
    # Only the samples are admissible, as with whole numbers.
    dotted: bool = False


def number_text(value: float, digits: int = 3) -> str:
    text = f"{value + 0.0:.{digits}g}"
    return (f"{float(text):.0f}" if "e+" in text and abs(value) < 1e6 else text).replace("-", "−")


def figure_html(figure: Figure) -> str:
    xs = [*figure.x.tolist(), *(x for x, _ in figure.marks)]
    ys = [*figure.y.tolist(), 0.0]
    first, last, low, high = min(xs), max(xs), min(ys), max(ys)

    def across(x: float) -> float:
        return round(_LEFT + (x - first) / (last - first) * (_RIGHT - _LEFT), 1)

    def down(y: float) -> float:
        return round(_BOTTOM - (y - low) / (high - low) * (_BOTTOM - _TOP), 1)

    samples = [
        f"{across(x):g},{down(y):g}"
        for x, y in zip(figure.x.tolist(), figure.y.tolist(), strict=True)
    ]
    trace = "".join(f"M{at}h0" for at in samples) if figure.dotted else "M" + " ".join(samples)
    digits = next((d for d in range(3, 9) if last - first > abs(last) * 10 ** (2 - d)), 9)
    x_ticks = _apart([*(x for x, _ in figure.marks), first, last], (last - first) / 6)
    shapes = [
        f'<path d="M{_LEFT},{_TOP}V{_BOTTOM}M{_LEFT},{down(0)}H{_RIGHT}" stroke="#888"/>',
        f'<path d="{trace}" fill="none" stroke="#2b6cb0" stroke-linecap="round" '
        f'stroke-width="{5 if figure.dotted else 2}"/>',
        *(
            f'<circle cx="{across(x)}" cy="{down(y)}" r="4" stroke="#c53030" stroke-width="2" '
            f'fill="{"#fff" if figure.hollow else "#c53030"}"/>'
            for x, y in figure.marks
        ),
        *(_text(across(x), _BOTTOM + 17, "middle", number_text(x, digits)) for x in x_ticks),
        *(
            _text(_LEFT - 7, down(y) + 4, "end", number_text(y))
            for y in _apart([0.0, high, low], (high - low) / 8)
        ),
        _text(4, 13, "start", figure.y_label),
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 5, "middle", figure.x_label),
    ]
    label = escape(f"{figure.y_label} against {figure.x_label}")
    return (
        f'<figure class="gap-plot" style="margin:0;max-width:{_WIDTH}px">'
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" width="{_WIDTH}" height="{_HEIGHT}" role="img" '
        f'aria-label="{label}" font-size="12" fill="currentColor" style="max-width:100%">'
        f'{"".join(shapes)}</svg><figcaption style="font-size:12px">{escape(figure.caption)}'
        "</figcaption></figure>"
    )


def _apart(values: list[float], room: float) -> list[float]:
    """Those that have room for a label, earlier ones first."""
    kept: list[float] = []
    for value in values:
        if all(abs(value - other) >= room for other in kept):
            kept.append(value)
    return kept


def _text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'
