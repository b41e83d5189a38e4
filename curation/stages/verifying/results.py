"""What a job comes to, in a form that can be stored, and written out without being decoded."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace

from curation.deriving.study import worst_first
from curation.deriving.unverified import as_claimed
from curation.records.items import Finding, Part, Reading, Study
from curation.runtime.workers import Cause
from curation.stages.verifying.strength import is_open
from curation.statement.codec import from_json, to_json
from curation.support.jsonl import json_bytes, loads

# Of `Result.encoded`. What is stored under another is begun again.
FORMAT = "1"


@dataclass(frozen=True, slots=True)
class Attempt:
    """A budget, and what stopped the job under it, if anything did."""

    effort: float
    seconds: float
    memory_mb: int
    stopped_by: Cause | None = None

    def covers(self, budget: Attempt) -> bool:
        """Whether there is nothing to gain from trying `budget` too."""
        if self.stopped_by is None:
            return self.effort >= budget.effort
        # With less effort, it may end within the same limits.
        if self.effort != budget.effort:
            return False
        if self.stopped_by == "memory_limit":
            return self.memory_mb >= budget.memory_mb
        return self.seconds >= budget.seconds


@dataclass(frozen=True, slots=True)
class Loss:
    """Why a part goes no further."""

    reason: str
    message: str
    witness: dict[str, str] | None


@dataclass(frozen=True, slots=True)
class Result:
    # Of the code that made it.
    version: str
    attempts: tuple[Attempt, ...]
    is_open: bool
    # For each reading: its losses, worst first, and the JSON of the parts that go on, if any do.
    losses: tuple[tuple[Loss, ...], ...]
    kept: tuple[bytes, ...] = ()
    # Every part as it was found, compressed. Only a further attempt reads it.
    found: bytes = b""

    @property
    def is_accident(self) -> bool:
        """Such a result says nothing about the problem, and is not stored."""
        return self.attempts[-1].stopped_by in ("worker_died", "internal_error")

    def stands(self, version: str, budget: Attempt) -> bool:
        tried = any(attempt.covers(budget) for attempt in self.attempts)
        return self.version == version and (tried or not self.is_open)

    def parts(self) -> tuple[tuple[Part, ...], ...]:
        return from_json(tuple[tuple[Part, ...], ...], loads(zlib.decompress(self.found)))

    def encoded(self) -> bytes:
        head = {name: getattr(self, name) for name in ("version", "attempts", "is_open", "losses")}
        return b"\n".join([_json(head), *self.kept, self.found])


def decoded(entry: bytes) -> Result:
    head, _, rest = entry.partition(b"\n")
    result = from_json(Result, loads(head))
    *kept, found = rest.split(b"\n", len(result.losses))
    return replace(result, kept=tuple(kept), found=found)


def result_of(
    duplicates: Sequence[Reading],
    found: Sequence[tuple[Part, ...]],
    version: str,
    attempts: tuple[Attempt, ...],
) -> Result:
    sorted_out = [_sorted_out(*pair) for pair in zip(duplicates, found, strict=True)]
    # A stop among the variants of an earlier duplicate or part leaves no gap in the later ones.
    never_finished = all(attempt.stopped_by for attempt in attempts)
    return Result(
        version,
        attempts,
        never_finished or any(is_open(part) for parts in found for part in parts),
        tuple(losses for _, losses in sorted_out),
        tuple(_json(kept) if kept else b"" for kept, _ in sorted_out),
        zlib.compress(_json(found), 1),
    )


def _json(value: object) -> bytes:
    return json_bytes(to_json(value))


def _sorted_out(reading: Reading, parts: tuple[Part, ...]) -> tuple[list[Part], tuple[Loss, ...]]:
    """The parts that go on, and why the others do not."""
    kept, losses = {}, []
    for number, part in worst_first(Study(reading.problem, parts)):
        verdict = part.claim.verdict
        if verdict.verdict == "confirmed":
            kept[number] = replace(
                part,
                claim=_portable(part.claim),
                relation=part.relation and _portable(part.relation),
                bound=part.bound and _portable(part.bound),
            )
        elif claimed := as_claimed(reading, part):
            kept[number] = claimed
        else:
            # Imported here, so that a run with nothing to do does not pay for SymPy.
            from curation.verification.messages import point_text

            label = f"Part {number}: " if len(parts) > 1 else ""
            witness = None if verdict.witness is None else point_text(verdict.witness)
            reason = f"{verdict.verdict}/{verdict.reason}"
            losses.append(Loss(reason, label + verdict.message, witness))
    return [kept[number] for number in sorted(kept)], tuple(losses)


def _portable(finding: Finding) -> Finding:
    """A float's last digits may differ between machines, and dvc.lock must not."""
    value = finding.verdict.value
    rounded = None if value is None else float(f"{value:.13g}")
    return replace(finding, verdict=replace(finding.verdict, value=rounded))
