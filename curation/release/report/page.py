"""processed/report.html: one file that asks nothing of a network."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, get_args

from curation.html.maths import font_css, typeset_inline
from curation.records.problems import Split
from curation.records.reviews import Decision
from curation.release.report.agenda import agenda, review_record
from curation.release.report.listing import Entry, packed
from curation.release.report.tallies import TITLES, Tallies


@dataclass(frozen=True, slots=True)
class Build:
    """All that the page says beside its list."""

    title: str
    # As in funnel.json.
    metrics: dict[str, Any]
    tallies: Tallies
    warnings: Sequence[str] = ()
    decisions: Sequence[Decision] = ()
    # The line on editors' backups and the like.
    skipped: str = ""


def report_page(build: Build, entries: Iterable[Entry]) -> Iterator[bytes]:
    """In pieces. The entries come first in the file, since the top of the page counts them."""
    head, tail = _text("report.html").split("$entries")
    title, listed = escape(build.title), Counter[str]()

    def counting() -> Iterator[Entry]:
        for entry in entries:
            listed.update(entry.filters)
            yield entry

    yield _filled(head, title=title, font=font_css("body"), style=_text("report.css"))
    yield from packed(counting())
    yield _filled(
        tail,
        title=title,
        agenda=agenda(build.metrics, listed, build.warnings),
        review=review_record(build.decisions, listed),
        funnel=_funnel(build.metrics["stages"]),
        skipped=escape(build.skipped),
        charts="".join(_chart(chart, build.tallies) for chart in TITLES),
        filters="".join(
            f'<option value="{escape(name)}">{escape(name)} ({listed[name]:,})</option>'
            # The splits, then the filters in words, then the reasons' codes.
            for name in sorted(listed, key=lambda n: (n not in get_args(Split), " " not in n, n))
        ),
        script=_text("report.js"),
    )


def _text(name: str) -> str:
    return files("curation.release.report").joinpath(name).read_text("utf-8")


def _filled(template: str, **values: str) -> bytes:
    return Template(template).substitute(values).encode("utf-8", "replace")


def _funnel(stages: dict[str, dict[str, Any]]) -> str:
    most = max(1, *(counts["in"] for counts in stages.values()))
    rows = []
    for stage, counts in stages.items():
        numbers = "".join(f'<td class="n">{counts[k]:,}</td>' for k in ("in", "kept", "set_aside"))
        bar = _bar({"kept": counts["kept"], "lost": counts["set_aside"]}, most)
        rows.append(f"<tr><th>{stage}</th>{numbers}{bar}</tr>")
    return "".join(rows)


def _chart(chart: str, tallies: Tallies) -> str:
    bars = tallies.bars(chart, get_args(Split))
    most = max((sum(bar.values()) for bar in bars.values()), default=0) or 1
    rows = "".join(
        f"<tr><th>{typeset_inline(label)}</th>"
        f'<td class="n">{sum(bar.values()):,}</td>{_bar(bar, most)}</tr>'
        for label, bar in bars.items()
    )
    return f"<figure><h3>{TITLES[chart]}</h3><table>{rows}</table></figure>"


def _bar(parts: dict[str, int], most: int) -> str:
    pieces = "".join(
        f'<i class="{name}" style="width:{100 * count / most:.2f}%" title="{count:,} {name}"></i>'
        for name, count in parts.items()
        if count
    )
    return f'<td class="bar"><div>{pieces}</div></td>'
