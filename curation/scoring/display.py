"""Scores as plain text."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from curation.scoring.matching import FAULTS
from curation.scoring.report import SMALLEST_PUBLIC_CATEGORY, Report
from curation.support.terminal import counted, printable

_MOST_LISTED = 5
_MOST_QUOTED = 100
_NOT_JUDGED = "not judged"
_UNREFUTED = "right, and no step refuted"
_UNANSWERED = {"no_answer": "without a final answer", "unreadable": "with an unreadable answer"}


def fault_lines(result: Report) -> Iterator[str]:
    for name, words in (FAULTS | _UNANSWERED).items():
        if ids := result.get(name):
            listed = ", ".join(one[:40] for one in ids[:_MOST_LISTED])
            more = ", ..." * (len(ids) > _MOST_LISTED)
            yield printable(f"{result['file']}: {counted(len(ids), 'id')} {words}: {listed}{more}")
    if count := result.get("statuses", {}).get("gold_unreadable"):
        golds = counted(count, "gold answer")
        yield printable(f"{result['file']}: {golds} could not be read, and counted as wrong.")


def single(result: Report) -> Iterator[str]:
    groups = [("answer accuracy", result)]
    for by in ("by_type", "by_difficulty", "by_category"):
        groups += [(f"  {name}", group) for name, group in result[by].items()]
    rows = [(name, f"{g['correct']:,}/{g['total']:,}", _percent(g)) for name, g in groups]
    overall, steps = result["overall"], result["steps"]
    for name, group, otherwise in (
        (_UNREFUTED, steps and steps["unrefuted"], "needs --steps"),
        ("overall accuracy", overall, _NOT_JUDGED),
    ):
        count = f"{group['correct']:,}/{group['total']:,}" if group else ""
        rows.append((name, count, _percent(group, otherwise)))
    yield from _table(("", "correct", "share (95% interval)"), rows)
    yield ""
    yield ", ".join(f"{n:,} {s.replace('_', ' ')}" for s, n in result["statuses"].items() if n)
    if steps:
        yield (
            f"Steps: {_checked(steps)} checked ({steps['proved']:,} proved, "
            f"{steps['refuted']:,} refuted, {steps['unchecked']:,} unchecked)."
        )
        yield (
            f"Shown to argue from a toy case: {counted(steps['toy_case'], 'response')}. "
            f"From a rounded value: {steps['rounding']:,}."
        )
    if _any_judged(result):
        yield ""
        yield from _table(
            ("judge", "pass rate", "passed", "failed", _NOT_JUDGED),
            [
                (name, _rate(j), *(f"{j[key]:,}" for key in ("passed", "failed", "not_judged")))
                for name, j in result["judges"].items()
            ],
        )
    if overall and overall["not_judged"]:
        yield f"Overall leaves out {counted(overall['not_judged'], 'right answer')} not judged."
    if result["withheld"]:
        yield (
            "The key is withheld: single items, and levels and categories of fewer than "
            f"{SMALLEST_PUBLIC_CATEGORY}, need --items."
        )


def ranking(results: Sequence[Report]) -> Iterator[str]:
    types = sorted({kind for result in results for kind in result["by_type"]})
    judges = list(results[0]["judges"]) if any(map(_any_judged, results)) else []
    rows = [
        (
            str(result["rank"]),
            result["file"],
            f"{result['correct']:,}/{result['total']:,}",
            _percent(result),
            *(_percent(result["by_type"].get(kind), "-") for kind in types),
            *((_percent(s["unrefuted"]), _checked(s)) if (s := result["steps"]) else ()),
            _percent(result["overall"]),
            *(_rate(result["judges"][judge], with_count=True) for judge in judges),
        )
        for result in results
    ]
    steps = (_UNREFUTED, "steps checked") if results[0]["steps"] else ()
    heads = ("rank", "file", "correct", "answers (95% interval)", *types, *steps, "overall")
    yield from _table((*heads, *judges), rows)


def item_lines(result: Report) -> Iterator[str]:
    for item in result["items"]:
        stated = (item["stated"] or "")[:_MOST_QUOTED]
        yield printable(f"{item['data_id']}: {item['status']} {stated}")
        for one in item.get("judgements", ()):
            if one["outcome"] == "fail":
                yield "  " + printable(f"{one['judge']}: {one['quote']} ({one['reason']})")
        for lapse in item.get("lapses", ()):
            yield "  " + printable(f"{lapse['kind']}: {lapse['quote']} ({lapse['reason']})")


def _checked(steps: Mapping[str, Any]) -> str:
    return "none" if steps["checked_share"] is None else f"{steps['checked_share']:.1%}"


def _any_judged(result: Report) -> bool:
    return any(judge["pass_rate"] is not None for judge in result["judges"].values())


def _percent(group: Mapping[str, Any] | None, otherwise: str = _NOT_JUDGED) -> str:
    if group is None:
        return otherwise
    low, high = group["interval"]
    return f"{group['accuracy']:.1%} ({100 * low:.1f}-{100 * high:.1f})"


def _rate(judge: Mapping[str, Any], with_count: bool = False) -> str:
    if judge["pass_rate"] is None:
        return _NOT_JUDGED
    note = f" ({judge['not_judged']:,} {_NOT_JUDGED})" * bool(with_count and judge["not_judged"])
    return f"{judge['pass_rate']:.1%}{note}"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    cells = [[" " * 2 * c.startswith("  ") + printable(c) for c in row] for row in (heads, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
