"""What the earlier stages hold of each problem, fetched from their files one at a time."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from curation.ledger.history import History
from curation.ledger.policy import Source
from curation.ledger.rewrites import rewritten
from curation.records.items import Reading
from curation.records.problems import Problem, SetAside
from curation.records.solutions import CHECKED, Authored
from curation.records.stages import STAGES
from curation.runtime.cache import Cache
from curation.runtime.code_version import code_version
from curation.runtime.index import Key, LineIndex, indexed
from curation.runtime.store import LOSS_KINDS, folder_of, kept_file, load_rows, loss_rows
from curation.runtime.workers import Limits
from curation.solutions.checking import check_each
from curation.solutions.flaws import flaw_notes
from curation.statement.codec import from_json
from curation.statement.prose import question_text
from curation.support.jsonl import Row, dumps, loads


class Sources:
    def __init__(self, files: ExitStack, history: History) -> None:
        """It works until `files` is closed."""

        def index(path: Path | None, key: Key) -> LineIndex:
            return files.enter_context(indexed(path, key))

        self._problems = index(kept_file("ingest"), lambda row: row["id"])
        self._history = history
        self._checked = index(folder_of("items") / CHECKED, lambda row: row["id"])
        self._readings = index(kept_file("read"), _id_and_fix)
        # The studies are the largest file, and matter only where there is a fix.
        any_fix = any(isinstance(key, tuple) and key[1] for key in self._readings)
        self._fixed = index(kept_file("verify") if any_fix else None, _id_if_fixed)
        self._losses = [
            index(folder_of(stage) / f"{kind}.jsonl", lambda row: row["id"])
            for kind in LOSS_KINDS
            for stage in STAGES[: STAGES.index("review")]
        ]
        version = code_version(["curation.review.sources"])
        self._texts = files.enter_context(Cache("reading_texts", version))
        self._taken: set[str] = set()
        self._unworded: dict[str, list[Row]] = {}

    def take(self, name: str) -> Source:
        self._taken.add(name)
        problem = from_json(Problem, self._problems.rows(name)[-1])
        studies = self._fixed.rows(name)
        version = from_json(Problem, studies[-1]["problem"]) if studies else problem
        in_force, slots = rewritten(
            replace(version, solutions=problem.solutions), problem, self._history
        )
        lines = self._checked.rows(name)
        checked = lines[-1]["solutions"] if lines else self._unworded.get(name, [])
        solutions = from_json(tuple[Authored, ...], checked)
        former = self._read_as(name, None) if in_force.fix else ()
        return Source(
            problem, in_force, self._read_as(name, in_force.fix), solutions, slots, former
        )

    def _read_as(self, name: str, fix: str | None) -> tuple[str, ...]:
        readings = self._readings.rows((name, fix))
        return self._texts_of(readings[-1]) if readings else ()

    def _never_worded(self) -> Iterator[tuple[Row, list[Row]]]:
        """Each problem with a solution that ended before the stage `items`, and its questions."""
        done = set(self._checked)
        for row in load_rows("ingest"):
            if row["solutions"] and row["id"] not in done:
                readings = self._readings.rows((row["id"], None))
                yield row, readings[-1]["questions"] if readings else []

    def faulty(self) -> Iterator[Reading]:
        """Each problem that is false or ill posed, as a whole or in one of its parts."""
        lost = (row for kind in LOSS_KINDS for row in loss_rows(["verify"], kind))
        faults = (row for row in lost if row["reason"].startswith(("wrong/", "ill_posed/")))
        for name in dict.fromkeys(row["id"] for row in faults):
            yield from (from_json(Reading, row) for row in self._readings.rows((name, None))[-1:])

    def check_unworded(self, limits: Limits, jobs: int) -> None:
        """For `take` and `false_steps`."""
        given = ((row["id"], row["solutions"], asked) for row, asked in self._never_worded())
        self._unworded = dict(check_each(given, limits, jobs))

    def false_steps(self, problem: Problem) -> list[SetAside]:
        """They often show where a statement has its typo. The stage `items` notes the others'."""
        solutions = from_json(tuple[Authored, ...], self._unworded.get(problem.id, []))
        return list(flaw_notes(problem.id, problem.place, "review", solutions))

    def untaken(self) -> Iterator[str]:
        return (str(name) for name in self._problems if name not in self._taken)

    def losses(self, name: str) -> list[SetAside]:
        """Why it was set aside, if it was, and then the notes on it."""
        return [from_json(SetAside, row) for losses in self._losses for row in losses.rows(name)]

    def _texts_of(self, row: Row) -> tuple[str, ...]:
        # Not the whole row, whose place changes when a problem is put before it.
        given = dumps(row["questions"])
        if (texts := self._texts.get(given)) is None:
            texts = dumps([question_text(q) for q in from_json(Reading, row).questions])
            self._texts.put(given, texts)
        return tuple(loads(texts))


def _id_and_fix(row: Row) -> tuple[str, str | None]:
    return row["problem"]["id"], row["problem"]["fix"]


def _id_if_fixed(row: Row) -> str | None:
    return row["problem"]["id"] if row["problem"]["fix"] else None
