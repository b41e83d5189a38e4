"""Everything that the verifier is asked about one problem. This runs inside a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from curation.items.placement import WEAK, Candidate, candidates, degeneracy, marked, settled
from curation.items.records import Finding, Gap, ItemType, Part, Reading, Study, asked
from curation.statement.expr import Expr, rational_value
from curation.statement.fingerprint import same_formula
from curation.statement.latex import latex
from curation.statement.model import OPTION_RELATIONS, Answer, Question
from curation.verification.verdict import STRONGEST_FIRST, Budget, Verdict
from curation.verification.workers import Stopped

MOST_PLACEMENTS = 6
_WORST_FIRST = ("wrong", "ill_posed", "unreadable", "undecided", "confirmed")


def study(reading: Reading, checkpoint: Callable[[Study], None], budget: Budget) -> Study:
    """Verify each claim, then find its two items. `checkpoint` follows each question."""
    done: tuple[Part, ...] = ()
    for question in reading.questions:
        for part in _progress(question, reading.answer, budget):
            checkpoint(Study(reading.problem, (*done, part)))
        done += (part,)
    return Study(reading.problem, done)


def salvage(reading: Reading, outcome: Study | Stopped[Study]) -> Study:
    """What stands of a study that was stopped: all that it had finished."""
    if isinstance(outcome, Study):
        return outcome
    parts = list(outcome.partial.parts if outcome.partial else ())
    if parts and parts[-1].claim.verdict.verdict == "confirmed":
        last = parts[-1]
        found: dict[ItemType, object] = {"bound": last.bound, "relation": last.relation}
        found |= {gap.type: gap for gap in last.gaps}
        gaps = [Gap(kind, outcome.reason, outcome.message) for kind in found if not found[kind]]
        parts[-1] = replace(last, gaps=(*last.gaps, *gaps))
    verdict = Verdict("undecided", None, outcome.reason, outcome.message)
    parts += [Part(Finding(question, verdict)) for question in reading.questions[len(parts) :]]
    return Study(reading.problem, tuple(parts))


def worst_first(studied: Study) -> list[tuple[int, Part]]:
    """The parts with their numbers from 1. The first one speaks for the problem."""

    def rank(numbered: tuple[int, Part]) -> tuple[int, int]:
        verdict = numbered[1].claim.verdict
        strength = STRONGEST_FIRST.index(verdict.evidence or "numeric")
        return _WORST_FIRST.index(verdict.verdict), -strength

    return sorted(enumerate(studied.parts, 1), key=rank)


def _ask(question: Question, answer: Answer | None, budget: Budget) -> Finding:
    # Imported here, so that only workers pay for the search libraries.
    from curation.verification.verify import verify

    return Finding(question, verify(question, answer, budget))


def _progress(question: Question, answer: Answer | None, budget: Budget) -> Iterator[Part]:
    """The part so far, after each question to the verifier."""
    claim = _ask(question, None if question.kind == "proof" else answer, budget)
    part = Part(claim)
    yield part
    if claim.verdict.verdict != "confirmed":
        return

    places: list[Candidate] = []
    if question.constant:
        assert claim.verdict.constant
        statement = settled(question, claim.verdict.constant)
        twin = Question("relation", statement, assumptions=question.assumptions)
        part = _with_relation(part, _ask(twin, None, budget))
        places = [marked(question)]
    else:
        part = _with_relation(part, claim)
        relation = question.relation
        if option := claim.verdict.relation:
            relation = OPTION_RELATIONS.get(option)
        if relation in WEAK:
            places = list(islice(candidates(question, relation), MOST_PLACEMENTS))
    yield part

    gaps = []
    for place in places:
        same = place.question == question
        outcome = _with_bound(part, place, claim if same else _ask(place.question, None, budget))
        if isinstance(outcome, Part):
            part = _with_reach(outcome, place, budget)
            break
        gaps.append(outcome)
        yield part
    else:
        nowhere = "The sides are equal, not ordered, or without variables: no constant fits in."
        gaps.append(Gap("bound", "no_place_for_constant", nowhere))
        part = replace(part, gaps=(*part.gaps, gaps[0]))
    yield _against_expected(part, answer, budget) if question.kind == "proof" else part


def _with_relation(part: Part, finding: Finding) -> Part:
    verdict = finding.verdict
    if verdict.verdict == "confirmed" and verdict.relation:
        return replace(part, relation=finding)
    gap = Gap("relation", "undecided", f"The strongest relation is not settled. {verdict.message}")
    return replace(part, gaps=(*part.gaps, gap))


def _with_bound(part: Part, place: Candidate, finding: Finding) -> Part | Gap:
    verdict = finding.verdict
    if verdict.verdict != "confirmed" or verdict.constant is None:
        question = place.question
        sides = (question.statement.left, question.statement.right)
        tried = latex(Expr(question.relation or "", sides))
        return Gap("bound", verdict.verdict, f"Tried ${tried}$. {verdict.message}")
    return degeneracy(place, verdict.constant) or replace(
        part, bound=finding, placement=place.placement
    )


def _with_reach(part: Part, place: Candidate, budget: Budget) -> Part:
    """Record whether the source's own constant falls short of the best."""
    assert part.bound
    if place.original is None or _is_best(part.bound, place.original, budget):
        return part
    return replace(part, loose_constant=place.original)


def _is_best(bound: Finding, constant: Expr, budget: Budget) -> bool:
    best = bound.verdict.constant
    assert best
    if same_formula(constant, best):
        return True
    if rational_value(constant) is not None and rational_value(best) is not None:
        return False
    # One irrational number has many spellings.
    return _ask(bound.question, constant, budget).verdict.verdict == "confirmed"


def _against_expected(part: Part, expected: Answer | None, budget: Budget) -> Part:
    """A proof problem may state the answer that its author expects of one of its items."""
    finding = part.bound if isinstance(expected, Expr) else part.relation
    if expected is None or finding is None:
        return part
    verdict = _ask(asked(finding.question), expected, budget).verdict
    if verdict.verdict == "confirmed":
        return part
    message = f"The claim holds, but its stated answer does not fit its item. {verdict.message}"
    mismatch = replace(verdict, reason="answer_mismatch", message=message)
    return Part(Finding(part.claim.question, mismatch))
