"""Steps of authors' solutions that the computation judge refutes, as notes for reviewers."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from curation.records.problems import Place, SetAside
from curation.runtime.incremental import Computed, Step, results
from curation.support.jsonl import Row, dumps, loads

REASON = "suspect_step"
_MOST_A_SOLUTION = 3


def suspect_steps(problems: Iterable[Row], jobs: int) -> dict[str, list[SetAside]]:
    """By id, for the rows of problems that have any."""
    inputs = (
        ((row["id"], row["place"]), dumps([row["formal"] or row["text"], row["solutions"]]))
        for row in problems
    )
    step = Step("hints", _messages, __name__, "set_aside")
    return {
        name: [SetAside(name, Place(**place), "review", REASON, message) for message in messages]
        for (name, place), value in results(step, inputs, jobs)
        if (messages := loads(value))
    }


def _messages(given: bytes) -> Computed:
    # A run that finds everything in the cache needs no mathematics.
    from curation.solutions.steps import TooLong, false_steps

    problem, solutions = loads(given)
    messages, lasting = [], True
    for number, solution in enumerate(solutions, 1):
        label = f"Solution {number}" if len(solutions) > 1 else "The solution"
        try:
            for step in islice(false_steps(solution, problem), _MOST_A_SOLUTION):
                quote = " ".join(step.quote.replace("&", " ").replace("\\\\", " ").split())
                messages.append(f'{label} may have a false step: "{quote}". {step.reason}')
        except TooLong as error:
            messages.append(f"{label} was not checked in full. {error}")
        except Exception as error:  # A hint must never stop a run.
            messages.append(
                f"{label} was not checked: the check failed with {type(error).__name__}."
            )
            lasting = False
    return Computed(dumps(list(dict.fromkeys(messages))), lasting)
