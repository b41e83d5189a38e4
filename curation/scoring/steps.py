"""Checks the responses' steps, runs the model judges if asked, and stores what they say."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

from curation.runtime.incremental import Computed, Step, results
from curation.runtime.pool import map_limited
from curation.runtime.workers import Limits, Stopped
from curation.scoring.computation import FAILED, check, judgement
from curation.scoring.records import JUDGES, Checked, Judgement, Response
from curation.scoring.report import Judged
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import dumps, json_bytes, loads, replace_file
from curation.support.terminal import progress

_NOT_RUN = tuple(Judgement(judge, "not_judged", reason="Not run.") for judge in JUDGES[1:])


def check_all(responses: Mapping[str, Response]) -> dict[str, Checked]:
    """In worker processes, which end a response that takes too long."""
    with closing(map_limited(_check, responses.values(), Limits())) as outcomes:
        return {
            row.data_id: Checked(failure=found.message) if isinstance(found, Stopped) else found
            for row, found in progress(outcomes, len(responses), "Checking steps")
        }


def _check(response: Response, _checkpoint: object) -> Checked:
    return check(response)


def check_cached(responses: Mapping[str, Response], label: str) -> dict[str, Checked]:
    """As `check_all`, but what an earlier run checked comes from the cache."""
    step = Step("response_steps", _computed, __name__, "score", "", Limits(), _stopped)
    inputs = ((name, dumps([r.problem, r.type, r.response])) for name, r in responses.items())
    return {
        name: from_json(Checked, loads(value))
        for name, value in progress(results(step, inputs, 0), len(responses), label)
    }


def _computed(given: bytes) -> Computed:
    problem, kind, response = loads(given)
    checked = check(Response("", problem, kind, "", response))
    return Computed(dumps(to_json(checked)), lasting=not (checked.failure or "").startswith(FAILED))


def _stopped(_given: bytes, stopped: Stopped[None]) -> bytes:
    return dumps(to_json(Checked(failure=stopped.message)))


def judge_all(
    responses: Mapping[str, Response], checked: Mapping[str, Checked], model: str | None
) -> Judged:
    rows = list(responses.values())
    by_model: list[tuple[Judgement, ...]] = [_NOT_RUN] * len(rows)
    if model is not None:
        from curation.scoring.models.judges import judge_steps

        by_model = judge_steps(rows, model)
    return {
        row.data_id: (judgement(checked[row.data_id]), *three)
        for row, three in zip(rows, by_model, strict=True)
    }


def write_judgements(path: Path, responses: Mapping[str, Response], judged: Judged) -> None:
    """It holds no gold answer and no score, so reviewers may see it."""
    rows = (
        {
            "data_id": row.data_id,
            "problem": row.problem,
            "type": row.type,
            "response": row.response,
            "judgements": [asdict(one) for one in judged[row.data_id]],
        }
        for row in responses.values()
    )
    replace_file(path, b"".join(json_bytes(row) + b"\n" for row in rows))
