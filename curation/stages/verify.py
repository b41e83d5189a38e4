"""Questions -> verdicts on each claim and on its two items.

The stage is written from the cache. The first result that is missing brings the cache up to date.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from itertools import islice
from typing import Any

from curation.deriving.batches import affects_duplicates, likely_statement_key, together
from curation.ledger import fixes
from curation.records.items import Finding, Study
from curation.records.params import Params, VerifyParams
from curation.records.problems import Place, Problem, SetAside
from curation.records.verdict_lines import REFUTED, verdict_line
from curation.runtime.cache import CACHE, Cache
from curation.runtime.code_version import code_version
from curation.runtime.pool import LocalPool, Pool
from curation.runtime.store import Encoded, folder_of, load_lines, store
from curation.stages.verifying.backlog import Backlog, Duplicates
from curation.stages.verifying.jobs import reading_of, verifier_version
from curation.stages.verifying.results import FORMAT, Attempt, Loss, Result
from curation.statement.codec import from_json, to_json
from curation.support.errors import CannotRun
from curation.support.jsonl import dumps, json_bytes, loads, replacing
from curation.support.validation import validate

# Damage that comes to light in a pass takes the results with it that were saved before.
_PASSES = 3
_REFUTING = ("wrong", "ill_posed")


@dataclass(frozen=True, slots=True)
class _Line:
    """A reading, undecoded: what the verifier must not see, and what it is given."""

    problem: dict[str, Any]
    mathematics: bytes


@dataclass(frozen=True, slots=True)
class _Index:
    """All that is held about the whole corpus."""

    statement_keys: list[str]
    # The keys of duplicates whose results depend on each other.
    interacting: set[str]
    # For each problem that has fixes: its versions, the newest fix first.
    versions: dict[str, list[str | None]]


@dataclass(frozen=True, slots=True)
class _Verified:
    problem: dict[str, Any]
    kept: bytes
    losses: tuple[Loss, ...]
    # The parts that are wrong or ill posed.
    refuted: tuple[Finding, ...]


def run(params: Params) -> None:
    verify, index = params.verify, _index()
    budget = Attempt(verify.effort, verify.seconds, verify.memory_mb)
    # A result names its own code version, so that what older code proved can still be found.
    with Cache("verify", FORMAT) as cache:
        backlog = Backlog(cache, verifier_version(), budget, _validate)
        verified = _noting_the_refuted(_verified(index, backlog, verify))
        store("verify", Study, _results(verified, index.versions))


def _pool(verify: VerifyParams) -> Pool:
    if verify.scheduler is None:
        return LocalPool(verify.jobs)
    if find_spec("distributed") is None:
        raise CannotRun(
            "params.yaml: verify.scheduler needs Dask. Install this package's extra `cluster`."
        )
    from curation.runtime.cluster import DaskPool

    return DaskPool(verify.scheduler, verifier_version)


def _lines() -> Iterator[_Line]:
    for line in load_lines("read"):
        fields = loads(line)
        fields.pop("account", None)  # It holds places in the text, which any rewording moves.
        if not fields.get("mark"):  # Cached results are filed under readings without the field.
            fields.pop("mark", None)
        yield _Line(fields.pop("problem"), dumps(fields))


def _index() -> _Index:
    index = _Index([], set(), {})
    with Cache("duplicates", code_version(["curation.deriving.batches"])) as cache:
        for line in _lines():
            if (entry := cache.get(line.mathematics)) is None:
                reading = reading_of(line.mathematics)
                entry = dumps([likely_statement_key(reading), affects_duplicates(reading)])
                cache.put(line.mathematics, entry)
            key, interacts = loads(entry)
            index.statement_keys.append(key)
            if interacts:
                index.interacting.add(key)
            name, fix = line.problem["id"], line.problem["fix"]
            if fix or name in index.versions:
                index.versions.setdefault(name, []).append(fix)
    return index


def _jobs(index: _Index) -> Iterator[Sequence[_Line]]:
    """Duplicates that cannot affect each other go alone, so none is verified for another's sake."""
    keyed = zip(index.statement_keys, _lines(), strict=True)
    for duplicates in together(keyed, index.statement_keys):
        if duplicates[0][0] in index.interacting:
            yield [line for _, line in duplicates]
        else:
            yield from ([line] for _, line in duplicates)


def _mathematics(lines: Sequence[_Line]) -> Duplicates:
    return tuple(line.mathematics for line in lines)


def _validate(result: Result) -> None:
    problem = to_json(Problem("any", Place("any", 1), "any"))
    for kept in filter(None, result.kept):
        validate("study", {"problem": problem, "parts": loads(kept)}, "A new study")


def _verified(index: _Index, backlog: Backlog, verify: VerifyParams) -> Iterator[_Verified]:
    for position, lines in enumerate(_jobs(index)):
        passes = 0
        while (result := backlog.result(_mathematics(lines))) is None:
            if (passes := passes + 1) > _PASSES:
                raise CannotRun(f"{CACHE} loses results as they are saved. Check its disk.")
            rest = map(_mathematics, islice(_jobs(index), position, None))
            backlog.clear(rest, partial(_pool, verify))
        # Decoded only where needed, since that is costly.
        lost = (loss.reason for losses in result.losses for loss in losses)
        found = result.parts() if any(r.startswith(_REFUTING) for r in lost) else [()] * len(lines)
        for line, kept, losses, parts in zip(lines, result.kept, result.losses, found, strict=True):
            refuted = (part.claim for part in parts if part.claim.verdict.verdict in _REFUTING)
            yield _Verified(line.problem, kept, losses, tuple(refuted))


def _noting_the_refuted(verified: Iterable[_Verified]) -> Iterator[_Verified]:
    """They go no further, so their certificates are kept here."""
    with replacing(folder_of("verify") / REFUTED) as file:
        for version in verified:
            name, given = version.problem["id"], version.problem["answer"]
            for finding in version.refuted:
                file.write(json_bytes(verdict_line(name, finding, given)) + b"\n")
            yield version


def _results(
    verified: Iterable[_Verified], versions: Mapping[str, list[str | None]]
) -> Iterator[Encoded | SetAside]:
    """A problem's results, once all its versions are in."""
    waiting: dict[str, dict[str | None, _Verified]] = defaultdict(dict)
    for version in verified:
        name = version.problem["id"]
        waiting[name][version.problem["fix"]] = version
        wanted = versions.get(name, [None])
        if len(waiting[name]) == len(wanted):
            done = waiting.pop(name)
            yield from _newest_that_stands([done[fix] for fix in wanted])


def _newest_that_stands(versions: list[_Verified]) -> Iterator[Encoded | SetAside]:
    failures = []
    for version in versions:
        if version.losses:
            problem = from_json(Problem, version.problem)
            losses = [
                SetAside(
                    problem.id, problem.place, "verify", loss.reason, loss.message, loss.witness
                )
                for loss in version.losses
            ]
            if problem.fix:
                failures.append(fixes.failure(problem, losses[0]))
                continue
            yield from losses
        if version.kept:
            line = b'{"problem": %b, "parts": %b}\n' % (json_bytes(version.problem), version.kept)
            yield Encoded(line, (version.problem["id"],))
        break
    yield from failures
