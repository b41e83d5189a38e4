"""processed/report.html: one file that asks nothing of a network."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import Any, get_args

from curation.html.maths import font_css, typeset_inline
from curation.records.problems import Split
from curation.release.funnel import waiting_text
from curation.release.report.tallies import TITLES, Tallies


@dataclass(frozen=True, slots=True)
class Entry:
    # A split, `held back`, `set aside` or `note`.
    group: str
    # As the page holds it: the JSON of its group, the words that a search looks in, and its HTML.
    line: bytes


def group_of(held_back: bool, split: str | None) -> str:
    return "held back" if held_back else str(split)


def report_page(
    title: str, metrics: dict[str, Any], entries: Iterable[Entry], tallies: Tallies
) -> Iterator[bytes]:
    """In pieces. The entries come first, so that `tallies` may be filled as they are made."""
    template = files("curation.release.report").joinpath("report.html").read_text("utf-8")
    head, tail = template.split("$entries")
    yield _filled(head, title=escape(title), font=font_css("body"))
    groups: Counter[str] = Counter()
    for entry in entries:
        groups[entry.group] += 1
        yield entry.line
    awaiting = metrics["awaiting_review"]
    yield _filled(
        tail,
        title=escape(title),
        status=f"A draft. Items that await review: {awaiting:,}." if awaiting else "",
        waiting="<br>".join(map(escape, waiting_text(metrics))),
        funnel=_funnel(metrics["stages"]),
        charts="".join(_chart(chart, tallies) for chart in TITLES),
        groups="".join(
            f'<option value="{group}">{group} ({groups[group]:,})</option>'
            for group in (*get_args(Split), "held back", "set aside", "note")
        ),
    )


def _filled(template: str, **values: str) -> bytes:
    return Template(template).substitute(values).encode("utf-8", "replace")


def _funnel(stages: dict[str, dict[str, Any]]) -> str:
    most = max(1, *(counts["in"] for counts in stages.values()))
    rows = []
    for stage, counts in stages.items():
        reasons = " ".join(
            f'<button data-reason="{escape(reason)}">{count:,} {escape(reason)}</button>'
            for reason, count in Counter(counts["reasons"]).most_common()
        )
        numbers = "".join(f'<td class="n">{counts[k]:,}</td>' for k in ("in", "kept", "set_aside"))
        bar = _bar({"kept": counts["kept"], "lost": counts["set_aside"]}, most)
        rows.append(f"<tr><th>{stage}</th>{numbers}{bar}<td>{reasons}</td></tr>")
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
