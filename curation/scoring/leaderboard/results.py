"""Scores an entrant as `curate score --steps` does, and keeps what the site may show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from curation.scoring.files import Asked
from curation.scoring.leaderboard.benchmark import Scored
from curation.scoring.leaderboard.disclosure import disclosed, fewest_answers
from curation.scoring.leaderboard.entrants import Entrant
from curation.scoring.leaderboard.scores import Score, Standing, groups_of, plots_of
from curation.scoring.records import Checked
from curation.scoring.report import report, validation
from curation.scoring.steps import check_cached
from curation.support.terminal import counted, printable


@dataclass(frozen=True, slots=True)
class Attempt:
    # As in `curate score --items`, or `outdated`.
    status: str
    stated: str | None
    response: str
    checked: Checked


@dataclass(frozen=True, slots=True)
class Result:
    split: Scored
    standing: Standing
    # By id. There are none for the test split.
    attempts: Mapping[str, Attempt]


def result_of(entrant: Entrant, items: Sequence[Asked]) -> Result:
    responses = entrant.matched.responses
    checked = check_cached(responses, f"Checking the steps of {printable(entrant.path.name)}")
    scored = report(entrant.model, items, entrant.matched, None, True, checked)
    right = {row["data_id"] for row in scored["items"] if row["correct"]}
    clean = {name for name, one in checked.items() if not one.failure and not one.refuted}
    cautions = list(_cautions(entrant, len(items), checked))
    if unscored := scored["statuses"]["gold_unreadable"]:
        cautions.append(f"{counted(unscored, 'item')} whose own answer cannot be read")
    attempts = {}
    if entrant.split == "test":
        read = validation(entrant.model, list(responses.values()), items)
        answered = right | (set(responses) - {*read["no_answer"], *read["unreadable"]})
        accuracy, unrefuted, plots = disclosed(items, answered, right, clean)
        if not accuracy:
            cautions.append(f"under {fewest_answers(len(items))} readable answers")
    else:
        accuracy, unrefuted = (Score.exact(len(ids), len(items)) for ids in (right, right & clean))
        plots = plots_of(groups_of(items), right)
        attempts = {row["data_id"]: _attempt(row, entrant, checked) for row in scored["items"]}
    steps = scored["steps"]
    standing = Standing(
        entrant.model,
        accuracy,
        plots,
        unrefuted=unrefuted,
        steps=steps["proved"] + steps["refuted"] + steps["unchecked"],
        steps_checked=steps["proved"] + steps["refuted"],
        steps_refuted=steps["refuted"],
        cautions=tuple(cautions),
    )
    return Result(entrant.split, standing, attempts)


def _attempt(row: Mapping[str, Any], entrant: Entrant, checked: Mapping[str, Checked]) -> Attempt:
    name = row["data_id"]
    if response := entrant.matched.responses.get(name):
        return Attempt(row["status"], row["stated"], response.response, checked[name])
    return Attempt("outdated" if name in entrant.outdated else row["status"], None, "", Checked())


def _cautions(entrant: Entrant, total: int, checked: Mapping[str, Checked]) -> Iterator[str]:
    if missing := total - len(entrant.matched.responses):
        yield f"{missing:,} of {total:,} missing, counted as wrong"
    if entrant.stale:
        yield f"{counted(entrant.stale, 'response')} made for another version"
    if failed := sum(bool(one.failure) for one in checked.values()):
        yield f"{counted(failed, 'response')} could not be checked"
