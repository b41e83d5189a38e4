"""Problems -> one result each, as `curate check --json` prints it (schemas/check.schema.json)."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from functools import partial
from typing import Any

from curation.deriving.study import Studies, salvage, study, worst_first
from curation.reading.problems import Refusal, understand
from curation.records.items import Gap, Item, Part, Reading, Study
from curation.records.problems import Problem, SetAside
from curation.records.verdicts import Budget
from curation.runtime.pool import map_limited
from curation.runtime.workers import Limits, Stopped
from curation.statement.codec import to_json
from curation.statement.prose import question_text

Result = dict[str, Any]
_Job = Reading | Refusal | SetAside
# From a worker: the studies so far with their seconds, and in the end the result.
_Message = tuple[Studies, float] | Result | None
_NOTHING = (None, 0.0)


def check(
    problems: Iterable[Problem | SetAside], budget: Budget, limits: Limits, processes: int
) -> Generator[Result, None, None]:
    jobs = (understand(p) if isinstance(p, Problem) else p for p in problems)
    with closing(map_limited(partial(_work, budget=budget), jobs, limits, processes)) as outcomes:
        for job, outcome in outcomes:
            if not isinstance(job, Reading):
                yield _unreadable(job)
            elif isinstance(outcome, Stopped):
                so_far, seconds = (
                    outcome.partial if isinstance(outcome.partial, tuple) else _NOTHING
                )
                (studied,) = salvage([job], Stopped(outcome.reason, outcome.message, so_far))
                seconds += limits.seconds * (outcome.reason == "time_limit")
                yield _result(studied, seconds) | _account(job)
            elif isinstance(outcome, dict):
                yield outcome | _account(job)


def _account(reading: Reading) -> Result:
    text = reading.problem.formal or reading.problem.text
    entries = [{**to_json(e), "text": text[slice(*e.span)]} for e in reading.account]
    return {"account": entries, "text": text}


def _work(job: _Job, checkpoint: Callable[[_Message], None], budget: Budget) -> _Message:
    """What was refused passes through here too, only to keep its place in the order."""
    if not isinstance(job, Reading):
        return None
    start = time.monotonic()
    # An audit of finished items has no use for variants.
    proof = job.questions[0].kind == "proof"
    studies = study(
        [job], lambda so_far: checkpoint((so_far, time.monotonic() - start)), budget, proof
    )
    return _result(studies[0], time.monotonic() - start)


def _result(studied: Study, seconds: float) -> Result:
    problem = studied.problem
    parts = [_part(problem, part) for part in studied.parts]
    worst = parts[worst_first(studied)[0][0] - 1]
    result = {"id": problem.id, **worst, "given": problem.answer, "place": str(problem.place)}
    if len(parts) > 1:
        whole = worst["verdict"] == "confirmed"
        items = [item for part in parts for item in part["items"] if whole]
        result["items"] = sorted(items, key=lambda item: item["variant"] != "faithful")
        result["assumptions"] = list({a: 0 for part in parts for a in part["assumptions"]})
        result["parts"] = parts
    return result | {"notes": list(problem.notes), "seconds": round(seconds, 3)}


def _part(problem: Problem, part: Part) -> Result:
    # These load SymPy, which a worker has already, and the parent needs only after a stop.
    from curation.items.wording import answer_text, items_of
    from curation.verification.messages import point_text

    question, verdict = part.claim.question, part.claim.verdict
    made = list(items_of(problem, part)) if verdict.verdict == "confirmed" else []
    answer = verdict.constant if question.constant else verdict.relation
    return {
        "kind": "bound" if question.constant else question.kind,
        "verdict": verdict.verdict,
        "evidence": verdict.evidence,
        "answer": answer and answer_text(question, answer),
        "value": verdict.value,
        "reason": verdict.reason,
        "message": verdict.message,
        "witness": None if verdict.witness is None else point_text(verdict.witness),
        "assumptions": list(verdict.assumptions or question.assumptions),
        "items": [_item(item) for item in made if isinstance(item, Item)],
        "skipped": [
            {"type": gap.type, "reason": gap.reason, "message": gap.message}
            for gap in made
            if isinstance(gap, Gap)
        ],
        "read_as": question_text(question),
        "question": to_json(question),
        "certificate": verdict.certificate,
    }


def _item(item: Item) -> Result:
    return {
        "type": item.type,
        "problem": item.problem,
        "answer": item.answer,
        "value": item.value,
        "evidence": item.evidence,
        "variant": item.variant,
        "variant_note": item.variant_note,
        "solution_status": item.solution_status,
        "solution_note": item.solution_note,
        "solution_ending": " ".join(item.ending),
    }


def _unreadable(loss: Refusal | SetAside) -> Result:
    refusal = loss if isinstance(loss, Refusal) else None
    origin = loss.problem if isinstance(loss, Refusal) else loss
    return {
        "id": origin.id,
        "kind": _likely_kind(refusal.problem.text if refusal else ""),
        "verdict": "unreadable",
        **dict.fromkeys(("evidence", "answer", "value")),
        "reason": loss.reason,
        "message": loss.message,
        "witness": None,
        "assumptions": [],
        "items": [],
        "account": [],
        "span": list(refusal.span) if refusal and refusal.span else None,
        "text": refusal and refusal.text,
        "suggestion": refusal and refusal.suggestion,
        "place": str(origin.place),
        "notes": list(refusal.problem.notes) if refusal else [],
        "seconds": 0.0,
    }


def _likely_kind(text: str) -> str:
    """Only to file an unreadable problem under a kind. Nothing is judged by it."""
    if "(A)" in text and "(F)" in text:
        return "relation"
    return "bound" if re.search(r"(?i)\b(find|determine|compute|what is)\b", text) else "proof"
