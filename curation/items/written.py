"""The program's own solutions: proofs written from a finding."""

from __future__ import annotations

from curation.items.endings import bound_ending
from curation.records.items import Finding, Item, Part, Solution
from curation.records.verdicts import Budget
from curation.solutions.writing import written_proofs
from curation.statement.codec import to_json
from curation.support.typesetting import typesetting_fault


def finding_of(item: Item, part: Part) -> Finding:
    findings = (part.bound, part.relation, *(variant.finding for variant in part.variants))
    return next(f for f in findings if f and to_json(f.question) == item.question)


def written_solutions(finding: Finding, budget: Budget) -> tuple[Solution, ...]:
    """Best first. The item's ending follows each."""
    texts = [text for text in written_proofs(finding, budget) if not typesetting_fault(text)]
    lack = bound_ending(finding)[1] if texts and finding.question.constant else None
    return tuple(Solution(None, text, "partial" if lack else "complete", lack) for text in texts)


def derived_solution(item: Item, finding: Finding, budget: Budget) -> tuple[str, ...]:
    """The best proof and the ending's steps, or nothing. For (F), the ending is the proof."""
    if item.option == "F":
        return item.ending
    best = written_solutions(finding, budget)[:1] if item.is_proved else ()
    return tuple(step for solution in best for step in (str(solution.text), *item.ending))
