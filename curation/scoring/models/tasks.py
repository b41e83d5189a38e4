"""Inspect's tasks on a release: `inspect eval curation/zero_shot`. See docs/guides/scoring.md."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai import solver as solvers
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import CORRECT, INCORRECT, Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.util import registry_info
from rich.markup import escape

from curation.items.prompts import standard_prompt
from curation.scoring.models.prompts import TheoremIndex, choose_examples, examples_text, hints_text
from curation.scoring.models.splits import Release, Row, open_release, with_key
from curation.support.errors import CannotRun
from curation.support.terminal import printable
from curation.tagging.catalogue import load_catalogue

_RELEASE = "processed/release"
# Left alone, Inspect retries for ever. Its own options override these.
_BOUNDED = GenerateConfig(max_retries=5, attempt_timeout=1800)

_CRITIQUE = """\
Here is a task, and a solution to it.

[Task]
{question}

[Solution]
{completion}

Check each step of the solution. List any false calculation, unproved claim, general conclusion \
drawn from special values, or rounded value used as exact. If there is none, say so."""

_REVISION = """\
Here is a critique of your solution.

{critique}

Write your final solution in full, so that it stands alone, and mend what the critique rightly \
faults. The task again:

{question}"""


@scorer(metrics=[accuracy(), stderr()])
def exact_answer() -> Scorer:
    """The final answer, compared exactly, as `curate score` does."""
    # Inspect loads this module in every run, ours or not, and the reader is slow to import.
    from curation.scoring.answers import score_answer

    async def score(state: solvers.TaskState, target: Target) -> Score:
        if not target.text:
            return Score.unscored(explanation="The answer is withheld, and no key was given.")
        problem, kind = state.metadata["problem"], state.metadata["type"]
        scored = await asyncio.to_thread(
            score_answer, problem, kind, target.text, state.output.completion
        )
        value = CORRECT if scored.correct else INCORRECT
        return Score(value=value, answer=scored.stated, explanation=scored.status)

    return score


# Inspect adds the package's name in an ordinary install, but not in an editable one.
_PREFIX = "" if "/" in registry_info(exact_answer).name else "curation/"


@task(name=f"{_PREFIX}zero_shot")
def zero_shot(
    release: str = _RELEASE, revision: str | None = None, split: str = "dev", key: str | None = None
) -> Task:
    """The standard prompt alone."""
    with _plain_errors():
        return _task(_open(release, revision), split, key)


@task(name=f"{_PREFIX}few_shot")
def few_shot(
    release: str = _RELEASE,
    revision: str | None = None,
    split: str = "dev",
    key: str | None = None,
    shots: int = 3,
    seed: int = 0,
) -> Task:
    """Solved problems from train, then the standard prompt."""
    with _plain_errors():
        _require_count("shots", shots)
        source = _open(release, revision)
        train = source.rows("train")
        return _task(
            source, split, key, lambda row: examples_text(choose_examples(row, train, shots, seed))
        )


@task(name=f"{_PREFIX}theorem_hints")
def theorem_hints(
    release: str = _RELEASE,
    revision: str | None = None,
    split: str = "dev",
    key: str | None = None,
    k: int = 3,
    theorems: str | None = None,
) -> Task:
    """The catalogue's `k` theorems nearest to the problem's text, then the standard prompt."""
    with _plain_errors():
        _require_count("k", k)
        folder = None if theorems is None else Path(str(theorems))
        if folder and not folder.is_dir():
            raise CannotRun(f"theorems: {folder} is not a folder.")
        index = TheoremIndex(load_catalogue(folder).theorems.values())
        source = _open(release, revision)
        return _task(source, split, key, lambda row: hints_text(index.nearest(row.problem, k)))


@task(name=f"{_PREFIX}self_critique")
def self_critique(
    release: str = _RELEASE, revision: str | None = None, split: str = "dev", key: str | None = None
) -> Task:
    """The model solves, criticises its solution, and writes it again. The last one is scored."""
    with _plain_errors():
        revise = solvers.self_critique(_CRITIQUE, _REVISION)
        return _task(_open(release, revision), split, key, then=(revise,))


def _open(release: object, revision: object) -> Release:
    # Inspect reads `-T` values as YAML, so a name can arrive as a number.
    return open_release(str(release), None if revision is None else str(revision))


def _task(
    source: Release,
    split: str,
    key: str | None,
    preamble: Callable[[Row], str] | None = None,
    then: tuple[solvers.Solver, ...] = (),
) -> Task:
    rows = source.rows(split)
    if key is not None:
        rows = with_key(rows, Path(str(key)))
    samples = [
        Sample(
            id=row.data_id,
            input=(f"{preamble(row)}\n\n" if preamble else "")
            + standard_prompt(row.problem, row.type),
            target=row.answer or "",
            metadata={"problem": row.problem, "type": row.type},
        )
        for row in rows
    ]
    return Task(
        dataset=MemoryDataset(samples, name=split, location=source.name),
        solver=[solvers.generate(), *then],
        scorer=exact_answer(),
        config=_BOUNDED,
        # One failed sample does not stop the others, but the run is not called a success.
        continue_on_fail=True,
        metadata={"commit": source.commit} if source.commit else None,
    )


def _require_count(name: str, value: object) -> None:
    if type(value) is not int or value < 1:
        raise CannotRun(f"`{name}` must be a whole number of at least 1, not `{value}`.")


@contextmanager
def _plain_errors() -> Iterator[None]:
    """This is the one error that Inspect prints without a traceback."""
    try:
        yield
    except (CannotRun, OSError) as error:
        raise PrerequisiteError(escape(f"Error: {printable(str(error))}")) from None
