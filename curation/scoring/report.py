"""A file's scores, or its check against a release, as `curate score --json` prints them.

The schemas are score.schema.json and score_validation.schema.json.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from statistics import NormalDist
from typing import Any

from curation.records.tags import LEVELS
from curation.scoring.answers import STATUSES, score_answer
from curation.scoring.files import Asked
from curation.scoring.matching import Matched, match
from curation.scoring.records import JUDGES, Checked, Judgement, Response

Report = dict[str, Any]
# By id, one judgement for each of JUDGES.
Judged = Mapping[str, Sequence[Judgement]]

# Against a withheld key, the score of a smaller category would tell of single answers.
SMALLEST_PUBLIC_CATEGORY = 10
# Whether an answer is stated, and readable, does not depend on the gold one.
_ANY_GOLD = {"bound": "0", "relation": "A"}
_Z = NormalDist().inv_cdf(0.975)


def share(correct: int, total: int) -> dict[str, Any]:
    """With Wilson's 95% interval, which stays sound near 0 and 1 and for few items."""
    centre = (correct + _Z**2 / 2) / (total + _Z**2)
    spread = _Z * math.sqrt(correct * (total - correct) / total + _Z**2 / 4) / (total + _Z**2)
    interval = [round(abs(centre - spread), 4), round(centre + spread, 4)]
    return {"correct": correct, "total": total, "accuracy": correct / total, "interval": interval}


def report(
    name: str,
    items: Sequence[Asked],
    matched: Matched,
    judged: Judged | None,
    reveal: bool,
    checked: Mapping[str, Checked] | None = None,
) -> Report:
    rows = [_row(item, matched) for item in items]
    types: defaultdict[str, list[bool]] = defaultdict(list)
    categories: defaultdict[str, list[bool]] = defaultdict(list)
    for item, row in zip(items, rows, strict=True):
        types[item.type].append(row["correct"])
        for category in item.categories:
            categories[category].append(row["correct"])
        if judged is not None:
            row["judgements"] = [asdict(one) for one in judged.get(item.data_id, ())]
        if checked is not None:
            row |= _checked_row(checked.get(item.data_id, Checked()))
    withheld = not reveal and any(item.withheld for item in items)
    statuses = Counter(row["status"] for row in rows)
    return {
        "file": name,
        **share(statuses["correct"], len(rows)),
        "by_type": _shares(types, 1),
        "by_category": _shares(categories, SMALLEST_PUBLIC_CATEGORY if withheld else 1),
        "by_difficulty": _by_difficulty(items, rows, withheld),
        "statuses": {status: statuses[status] for status in (*STATUSES, "missing", "repeated")},
        **matched.faults,
        **_judges(rows, judged or {}),
        "steps": None if checked is None else _steps(rows, checked),
        "withheld": withheld,
        **({} if withheld else {"items": rows}),
    }


def ranked(reports: Sequence[Report]) -> list[Report]:
    """By answer accuracy, best first. Ties share a rank."""
    return [
        {"rank": 1 + sum(other["accuracy"] > one["accuracy"] for other in reports)} | one
        for one in sorted(reports, key=lambda one: -one["accuracy"])
    ]


def _row(item: Asked, matched: Matched) -> dict[str, Any]:
    status: str
    if response := matched.responses.get(item.data_id):
        scored = score_answer(item.problem, item.type, item.answer or "", response.response)
        status, stated = scored.status, scored.stated
    else:
        status = "repeated" if item.data_id in matched.faults["repeated"] else "missing"
        stated = None
    correct = status == "correct"
    return {"data_id": item.data_id, "correct": correct, "status": status, "stated": stated}


def _shares(groups: Mapping[str, list[bool]], smallest: int) -> dict[str, Any]:
    return {
        name: share(sum(marks), len(marks))
        for name, marks in sorted(groups.items())
        if len(marks) >= smallest
    }


def _by_difficulty(
    items: Sequence[Asked], rows: Sequence[dict[str, Any]], withheld: bool
) -> dict[str, Any]:
    levels: defaultdict[str | None, list[bool]] = defaultdict(list)
    for item, row in zip(items, rows, strict=True):
        levels[item.difficulty].append(row["correct"])
    # The levels add up to the whole, so a small one cannot be left out alone.
    if withheld and any(len(marks) < SMALLEST_PUBLIC_CATEGORY for marks in levels.values()):
        return {}
    return {name: share(sum(marks), len(marks)) for name in LEVELS if (marks := levels[name])}


def _checked_row(checked: Checked) -> dict[str, Any]:
    fields = ("text", "start", "status", "reason", "witness")
    return {
        "steps": [{name: getattr(step, name) for name in fields} for step in checked.steps],
        "lapses": [asdict(lapse) for lapse in checked.lapses],
    }


def _steps(rows: Sequence[dict[str, Any]], checked: Mapping[str, Checked]) -> dict[str, Any]:
    """A response that could not be checked is not counted as free of refuted steps."""
    right = (checked[row["data_id"]] for row in rows if row["correct"])
    statuses = Counter(step.status for one in checked.values() for step in one.steps)
    lapses = Counter(lapse.kind for one in checked.values() for lapse in one.lapses)
    settled, total = statuses["proved"] + statuses["refuted"], statuses.total()
    return {
        "unrefuted": share(sum(not one.failure and not one.refuted for one in right), len(rows)),
        **{status: statuses[status] for status in ("proved", "refuted", "unchecked")},
        "checked_share": settled / total if total else None,
        **{kind: lapses[kind] for kind in ("toy_case", "rounding")},
    }


def _judges(rows: Sequence[dict[str, Any]], judged: Judged) -> dict[str, Any]:
    """An item with no usable response is judged by none, and so passes none."""
    counts = Counter((one.judge, one.outcome) for four in judged.values() for one in four)
    judges = {}
    for judge in JUDGES:
        passed, failed = counts[judge, "pass"], counts[judge, "fail"]
        judges[judge] = {
            "passed": passed,
            "failed": failed,
            "not_judged": len(rows) - passed - failed,
            "pass_rate": passed / len(rows) if passed + failed else None,
        }
    if any(tally["pass_rate"] is None for tally in judges.values()):
        return {"judges": judges, "overall": None}
    right = [{one.outcome for one in judged[row["data_id"]]} for row in rows if row["correct"]]
    overall = share(right.count({"pass"}), len(rows))
    open_items = sum("not_judged" in outcomes and "fail" not in outcomes for outcomes in right)
    return {"judges": judges, "overall": overall | {"not_judged": open_items}}


def validation(name: str, responses: Sequence[Response], items: Sequence[Asked]) -> dict[str, Any]:
    """It needs no key. Unreadable answers are listed, but are no fault of the file."""
    matched = match(responses, items)
    statuses = {
        data_id: score_answer(row.problem, row.type, _ANY_GOLD[row.type], row.response).status
        for data_id, row in matched.responses.items()
    }
    return {
        "file": name,
        "valid": not any(matched.faults.values()),
        "total": len(items),
        **matched.faults,
        **{
            status: [data_id for data_id, found in statuses.items() if found == status]
            for status in ("no_answer", "unreadable")
        },
    }
