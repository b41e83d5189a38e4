"""What a screen offers to decide on, under the names that it shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curation.ledger.hashes import solution_hash
from curation.ledger.policy import Source
from curation.records.items import Item
from curation.records.repairs import Repair
from curation.records.reviews import ADDED, Case, SolutionTarget, Target, Ticket


def ticket_of(seen: str, sources: Sequence[Source], items: Sequence[Item]) -> Ticket:
    targets = [
        Target(
            f"Source {number}",
            source.original.id,
            source.original.statement_hash,
            # A further fix builds on the one in force.
            restated=source.in_force.formal if source.in_force.fix else None,
            answer=source.in_force.answer if source.in_force.fix else None,
            stated=source.in_force.formal or source.in_force.text,
        )
        for number, source in enumerate(sources, 1)
    ]
    hashes = {target.problem: target.source for target in targets}
    for number, item in enumerate(items, 1):
        problem = item.credits[0].problem_id
        targets.append(
            Target(f"Item {number}", problem, hashes[problem], item.problem, item.answer)
        )
    written = {p.written_hash for source in sources for p in (source.original, source.in_force)}
    ticket = Ticket(seen, tuple(targets), tuple(sorted(written)))
    if not items:
        return ticket
    ticket = replace(ticket, solutions=tuple(_solutions(sources)))
    if items[0].split == "train":
        return ticket
    shown = next((item.key for item in items if not item.held_back), None)
    return replace(ticket, split=items[0].split, shown=shown)


def solution_label(number: int | None, source: int, sources: int) -> str:
    """Both count from 0. Without a number, it is one that a reviewer may add."""
    name = "A new solution" if number is None else f"Solution {number + 1}"
    return f"{name} of Source {source + 1}" if sources > 1 else name


def _solutions(sources: Sequence[Source]) -> Iterator[SolutionTarget]:
    for position, source in enumerate(sources):
        problem = source.in_force
        name, proves = problem.id, problem.statement_hash
        for number, (slot, text) in enumerate(zip(source.slots, problem.solutions, strict=False)):
            label = solution_label(number, position, len(sources))
            yield SolutionTarget(label, name, slot, proves, solution_hash(text))
        if ADDED not in source.slots:
            yield SolutionTarget(solution_label(None, position, len(sources)), name, ADDED, proves)


def offering(case: Case, repairs: Sequence[Repair]) -> Case:
    """The case with these repairs on its screen, to be chosen as ordinary fixes."""
    sources = {target.problem: target for target in case.ticket.targets if not target.item}
    offers = []
    for number, repair in enumerate(repairs, 1):
        source = sources[repair.problem or case.problems[0].id]
        restates = repair.statement.split() != (source.stated or "").split()
        restated = repair.statement if restates else source.restated
        answer = repair.answer or source.answer
        offers.append(
            Target(f"Repair {number}", source.problem, source.source, None, answer, restated)
        )
    ticket = replace(case.ticket, repairs=tuple(offers))
    return replace(case, ticket=ticket, repairs=tuple(repairs))
