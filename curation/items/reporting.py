"""The fields that `curate check --solutions` adds for a problem's own solutions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, get_args

from curation.records.problems import Problem, SetAside
from curation.records.solutions import Authored
from curation.records.steps import Step, StepStatus
from curation.solutions.flaws import place_of


def solution_fields(solutions: Sequence[Authored], problem: Problem | SetAside) -> dict[str, Any]:
    return {
        "steps": [
            _step(step, number, solution, problem)
            for number, solution in enumerate(solutions, 1)
            for step in solution.steps
        ],
        "solutions": list(map(_solution, solutions)),
    }


def _step(
    step: Step, number: int, solution: Authored, problem: Problem | SetAside
) -> dict[str, Any]:
    refuted = step.status == "refuted"
    elsewhere = problem.elsewhere if isinstance(problem, Problem) else ()
    return {
        "text": step.text,
        "status": step.status,
        "witness": (step.witness or {}) if refuted else None,
        "reason": step.reason,
        "solution": number,
        "start": step.start,
        "place": str(place_of(solution.text, step, problem.place, elsewhere=elsewhere))
        if refuted
        else None,
    }


def _solution(solution: Authored) -> dict[str, Any]:
    counts = Counter(step.status for step in solution.steps)
    return {
        "status": solution.status,
        "note": solution.note,
        "writer": "author",
        "language": solution.language,
        "text": solution.text,
        **{status: counts[status] for status in get_args(StepStatus)},
    }
