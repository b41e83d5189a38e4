"""Problems -> one result each, as `curate check --json` prints it (schemas/check.schema.json)."""

from __future__ import annotations

import re
import time
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

from curation.deriving.study import Studies, salvage, study, worst_first
from curation.items.reporting import solution_fields
from curation.reading.problems import Refusal, understand
from curation.records.items import DULLNESS, Gap, Item, Part, Reading, Study
from curation.records.problems import Problem, SetAside
from curation.records.repairs import Repair
from curation.records.solutions import Authored
from curation.records.verdicts import Budget
from curation.runtime.pool import LocalPool, schedule
from curation.runtime.workers import Limits, Runner, Stopped
from curation.solutions.checking import checked, unchecked
from curation.statement.codec import to_json
from curation.statement.model import Question
from curation.statement.prose import answer_text, question_text

Result = dict[str, Any]
_Job = Reading | Refusal | SetAside
# From a worker: the studies so far with their seconds, and in the end the result.
_Message = tuple[Studies, float] | Result | Authored | None
_Outcome = _Message | Stopped[_Message]
_Derive = Callable[[Item, Part], tuple[str, ...]]
_NOTHING = (None, 0.0)


@dataclass(frozen=True, slots=True)
class _Order:
    job: _Job
    budget: Budget
    # The checked solutions, if they were asked for.
    solutions: tuple[Authored, ...] | None


def check(
    problems: Iterable[Problem | SetAside],
    budget: Budget,
    limits: Limits,
    processes: int,
    with_solutions: bool = False,
) -> Generator[Result, None, None]:
    def task(job: _Job, run: Runner) -> tuple[tuple[Authored, ...] | None, _Outcome]:
        solutions = _solutions(job, run, limits) if with_solutions else None
        return solutions, run(_work, _Order(job, budget, solutions), limits)

    jobs = (understand(p) if isinstance(p, Problem) else p for p in problems)
    with closing(schedule(task, jobs, partial(LocalPool, processes))) as outcomes:
        for job, done in outcomes:
            solutions, outcome = (None, done) if isinstance(done, Stopped) else done
            result = _finished(job, outcome, solutions, limits)
            if with_solutions:
                origin = job if isinstance(job, SetAside) else job.problem
                result.setdefault("derived_solution", None)
                result |= solution_fields(solutions or (), origin)
            yield result


def _solutions(job: _Job, run: Runner, limits: Limits) -> tuple[Authored, ...]:
    """Each under the limits by itself. An unread problem's can still have false arithmetic."""
    questions = job.questions if isinstance(job, Reading) else ()
    return tuple(
        unchecked(text, found.message)
        if isinstance(found := run(_work, (text, questions), limits), Stopped)
        else cast(Authored, found)
        for text in (() if isinstance(job, SetAside) else job.problem.solutions)
    )


def _finished(
    job: _Job, outcome: _Outcome, solutions: tuple[Authored, ...] | None, limits: Limits
) -> Result:
    if not isinstance(job, Reading):
        return _unreadable(job)
    if isinstance(outcome, Stopped) and isinstance(outcome.partial, dict):
        is_true = outcome.partial["verdict"] == "confirmed"
        lost = "Not every solution was written" if is_true else "The search for repairs was stopped"
        note = f"{lost}. {outcome.message}"
        outcome = outcome.partial | {"notes": [*outcome.partial["notes"], note]}
    if isinstance(outcome, Stopped):
        so_far, seconds = outcome.partial if isinstance(outcome.partial, tuple) else _NOTHING
        (studied,) = salvage([job], Stopped(outcome.reason, outcome.message, so_far))
        seconds += limits.seconds * (outcome.reason == "time_limit")
        outcome = _result(studied, seconds, solutions)
    assert isinstance(outcome, dict)
    return outcome | _account(job)


def _account(reading: Reading) -> Result:
    text = reading.problem.formal or reading.problem.text
    entries = [{**to_json(e), "text": text[slice(*e.span)]} for e in reading.account]
    return {"account": entries, "text": text}


def _work(
    order: _Order | tuple[str, tuple[Question, ...]], checkpoint: Callable[[_Message], None]
) -> _Message:
    """A solution to check, or a problem. A worker serves one function, and so takes both."""
    if isinstance(order, tuple):
        return checked(*order)
    job, budget = order.job, order.budget
    if not isinstance(job, Reading):  # It passes through only to keep its place in the order.
        return None
    start = time.monotonic()
    # An audit of finished items has no use for variants.
    proof = job.questions[0].kind == "proof"
    studies = study(
        [job], lambda so_far: checkpoint((so_far, time.monotonic() - start)), budget, proof
    )
    result = _result(studies[0], time.monotonic() - start, order.solutions)
    if result["verdict"] in ("wrong", "ill_posed"):
        # Imported here, so that a true problem does not pay for it.
        from curation.repairing.search import repairs

        checkpoint(result)  # Whatever becomes of the search, the verdict stands.
        for repair in repairs(job, budget, studies[0]):
            result = result | {"repairs": [*result["repairs"], _repair(repair)]}
            checkpoint(result)
    if order.solutions is None or result["verdict"] != "confirmed":
        return result

    def derive(item: Item, part: Part) -> tuple[str, ...]:
        from curation.items.written import derived_solution, finding_of

        checkpoint(result)  # Whatever becomes of the writing, the verdict stands.
        return derived_solution(item, finding_of(item, part), budget)

    return _result(studies[0], result["seconds"], order.solutions, derive)


def _result(
    studied: Study,
    seconds: float,
    solutions: Sequence[Authored] | None,
    derive: _Derive | None = None,
) -> Result:
    problem = studied.problem
    parts = [_part(problem, part, solutions, derive) for part in studied.parts]
    worst = parts[worst_first(studied)[0][0] - 1]
    result = {"id": problem.id, **worst, "given": problem.answer, "place": str(problem.place)}
    if len(parts) > 1:
        whole = worst["verdict"] == "confirmed"
        items = [item for part in parts for item in part["items"] if whole]
        result["items"] = sorted(items, key=lambda item: item["variant"] != "faithful")
        result["assumptions"] = list({a: 0 for part in parts for a in part["assumptions"]})
        result["parts"] = parts
        if derive:
            proofs = [part["derived_solution"] for part in parts]
            joined = "\n\n".join(f"Part {k}. {proof}" for k, proof in enumerate(proofs, 1))
            result["derived_solution"] = joined if all(proofs) else None
    return result | {"repairs": [], "notes": list(problem.notes), "seconds": round(seconds, 3)}


def _part(
    problem: Problem, part: Part, solutions: Sequence[Authored] | None, derive: _Derive | None
) -> Result:
    # These load SymPy, which a worker has already, and the parent needs only after a stop.
    from curation.items.difficulty import difficulty_of
    from curation.items.wording import items_of
    from curation.verification.messages import point_text

    question, verdict = part.claim.question, part.claim.verdict
    made = list(items_of(problem, part, solutions)) if verdict.verdict == "confirmed" else []
    answer = verdict.constant if question.constant else verdict.relation
    difficulty = next((item.difficulty for item in made if isinstance(item, Item)), None)
    faulty = any(isinstance(gap, Gap) and gap.reason == "internal_error" for gap in made)
    if difficulty is None and verdict.verdict == "confirmed" and not faulty:
        difficulty = difficulty_of(part)
    made = list(map(_unless_dull, made))
    items = [item for item in made if isinstance(item, Item)]
    result: Result = {
        "kind": "bound" if question.constant else question.kind,
        "verdict": verdict.verdict,
        "evidence": verdict.evidence,
        "answer": answer and answer_text(question, answer),
        "value": verdict.value,
        "reason": verdict.reason,
        "message": verdict.message,
        "witness": None if verdict.witness is None else point_text(verdict.witness),
        "assumptions": list(verdict.assumptions or question.assumptions),
        "difficulty": difficulty and difficulty.level,
        "shortcuts": list(difficulty.shortcuts) if difficulty else [],
        "items": list(map(_item, items)),
        "skipped": [
            {"type": gap.type, "reason": gap.reason, "message": gap.message}
            for gap in dict.fromkeys(gap for gap in made if isinstance(gap, Gap))
        ],
        "read_as": question_text(question),
        "question": to_json(question),
        "certificate": verdict.certificate,
    }
    if derive:
        result["derived_solution"] = None
        for item, shown in zip(items, result["items"], strict=True):
            shown["derived_solution"] = _joined(steps := derive(item, part))
            if not item.distance and (item.type == "bound") == bool(question.constant):
                # A proof problem asks for no answer, so the last sentence goes.
                result["derived_solution"] = _joined(
                    steps[:-1] if question.kind == "proof" else steps
                )
    return result


def _unless_dull(made: Item | Gap) -> Item | Gap:
    """The source's own question stays, whatever it is worth."""
    if isinstance(made, Gap) or not made.dull or not made.distance:
        return made
    message = f"A {made.change} variant is not worth asking. {DULLNESS[made.dull]}"
    return Gap("variant", made.dull, message)


def _joined(steps: Sequence[str]) -> str | None:
    return "\n\n".join(filter(None, (*steps[:1], " ".join(steps[1:])))) or None


def _item(item: Item) -> Result:
    return {
        "type": item.type,
        "problem": item.problem,
        "answer": item.answer,
        "value": item.value,
        "evidence": item.evidence,
        "difficulty": item.difficulty and item.difficulty.level,
        "dull": item.dull,
        "variant": item.variant,
        "variant_note": item.variant_note,
        "solution_status": item.solution_status,
        "solution_note": item.solution_note,
        "solution_ending": " ".join(item.ending),
    }


def _repair(repair: Repair) -> Result:
    return {name: value for name, value in to_json(repair).items() if name != "problem"}


def _unreadable(loss: Refusal | SetAside) -> Result:
    refusal = loss if isinstance(loss, Refusal) else None
    origin = loss.problem if isinstance(loss, Refusal) else loss
    return {
        "id": origin.id,
        "kind": _likely_kind(refusal.problem.text if refusal else ""),
        "verdict": "unreadable",
        **dict.fromkeys(("evidence", "answer", "value", "difficulty")),
        "shortcuts": [],
        "reason": loss.reason,
        "message": loss.message,
        "witness": None,
        "assumptions": [],
        "items": [],
        "repairs": [],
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
