"""Runs the step judges that were asked for, and stores what they say."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

from curation.scoring.computation import judge_computation
from curation.scoring.records import JUDGES, Judgement, Response
from curation.scoring.report import Judged
from curation.support.jsonl import json_bytes, replace_file
from curation.support.terminal import progress

_NOT_RUN = tuple(Judgement(judge, "not_judged", reason="Not run.") for judge in JUDGES[1:])


def judge_all(responses: Mapping[str, Response], model: str | None) -> Judged:
    rows = list(responses.values())
    by_model: list[tuple[Judgement, ...]] = [_NOT_RUN] * len(rows)
    if model is not None:
        from curation.scoring.models.judges import judge_steps

        by_model = judge_steps(rows, model)
    return {
        row.data_id: (judge_computation(row), *three)
        for row, three in zip(progress(rows, len(rows), "Checking steps"), by_model, strict=True)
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
