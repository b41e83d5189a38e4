"""The program's solutions, for the items that were chosen.

Most variants are never published, so nothing is written before the choice. That also keeps the
choice, and with it every approval, independent of what can be written.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from curation.records.items import MOST_SOLUTIONS, Finding, Solution, best_first
from curation.records.params import VerifyParams
from curation.records.problems import Place, SetAside
from curation.records.tags import Tag
from curation.records.verdicts import Budget
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.index import LineIndex
from curation.runtime.workers import Limits, Stopped
from curation.statement.codec import from_json, to_json
from curation.support.errors import our_fault
from curation.support.jsonl import Row, dumps, loads
from curation.tagging.catalogue import Catalogue

_NOTHING = b"null"


def solved(
    items: Iterable[Row], studies: LineIndex, book: Catalogue, verify: VerifyParams
) -> Iterator[Row | SetAside]:
    """Each item's JSON with at most four solutions and their tags, and notes on what it lost."""
    step = Step(
        "writing",
        partial(_write, book, Budget(verify.effort)),
        __name__,
        "item",
        settings=repr((book, verify.effort)),
        limits=Limits(verify.seconds, verify.memory_mb),
        if_stopped=_stopped,
    )
    inputs = ((row, _finding(row, studies)) for row in items)
    for row, value in results(step, inputs, verify.jobs):
        written, tags, failure = loads(value)
        own = [from_json(Solution, solution) for solution in row["solutions"]]
        kept = _chosen(own, [from_json(Solution, solution) for solution in written])
        # An author's own list of theorems replaces what the program finds.
        listed = any(tag["basis"] == "author" for tag in row["tags"])
        if not row["tags"] or (not listed and any(s.writer == "program" for s in kept)):
            known = {tag["theorem"] for tag in row["tags"]}
            row["tags"] += [tag for tag in tags if tag["theorem"] not in known]
        yield row | {"solutions": to_json(kept)}
        if failure:
            message = f"No solution was written for the {row['type']} item. {failure}"
            yield _note(row, row["credits"][0]["problem_id"], "unwritten_solution", message)
        for name in dict.fromkeys(s.problem_id for s in own if s not in kept):
            message = f"The {row['type']} item has {MOST_SOLUTIONS} solutions, and leaves out more."
            yield from [_note(row, name, "surplus_solution", message)] if name else []


def _chosen(own: list[Solution], written: list[Solution]) -> tuple[Solution, ...]:
    """An author's text gives way only to the one proof that makes the item's solution complete."""
    room = MOST_SOLUTIONS - len(own)
    needed = not any(solution.status == "complete" for solution in own)
    return best_first([*own, *written[: max(room, needed)]])[:MOST_SOLUTIONS]


def _note(row: Row, name: str, reason: str, message: str) -> SetAside:
    place = next(credit["place"] for credit in row["credits"] if credit["problem_id"] == name)
    return SetAside(name, Place(**place), "split", reason, message)


def _finding(row: Row, studies: LineIndex) -> bytes:
    """The one that the item rests on, if it has anything to prove. Its first credit has it."""
    if row["evidence"] not in ("certificate", "solver") or row["answer"].startswith("(F)"):
        return _NOTHING
    findings = (
        finding
        for study in studies.rows(row["credits"][0]["problem_id"])
        for part in study["parts"]
        for finding in (part["bound"], part["relation"], *(v["finding"] for v in part["variants"]))
    )
    return dumps(next(f for f in findings if f and f["question"] == row["question"]))


def _write(book: Catalogue, budget: Budget, given: bytes) -> Computed:
    """The solutions, their tags, and why the writer failed if it did."""
    if given == _NOTHING:
        return Computed(dumps([[], [], None]))
    # A run that finds everything in the cache needs no mathematics.
    from curation.items.written import written_solutions
    from curation.tagging.certificates import proof_tags

    finding, failure = from_json(Finding, loads(given)), None
    try:
        written = written_solutions(finding, budget)
    except Exception as error:  # The item stands without it.
        written, failure = (), our_fault(error)
    texts = [str(solution.text) for solution in written]
    tags: tuple[Tag, ...] = proof_tags(texts, finding.verdict.certificate, book)
    return Computed(dumps(to_json([written, tags, failure])), lasting=not failure)


def _stopped(given: bytes, stopped: Stopped[None]) -> bytes:
    return dumps([[], [], stopped.message])
