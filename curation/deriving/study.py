"""Everything that the verifier is asked about one problem. This runs inside a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from curation.deriving.caching_verifier import CachingVerifier
from curation.deriving.placement import (
    MOST_PLACEMENTS,
    Candidate,
    candidates,
    curated,
    degeneracy,
    marked,
    with_constant,
)
from curation.records.items import Finding, Gap, ItemType, Part, Reading, Study, asked
from curation.records.verdicts import STRONGEST_FIRST, Budget, Verdict
from curation.runtime.workers import Stopped
from curation.statement.expr import WEAK, Expr, free_variables, number, substitute
from curation.statement.fingerprint import same_formula, statement_key
from curation.statement.ground import size_parameters
from curation.statement.latex import latex
from curation.statement.model import OPTION_RELATIONS, Answer, Question

Studies = tuple[Study, ...]
_WORST_FIRST = ("wrong", "ill_posed", "unreadable", "undecided", "confirmed")


def study(
    duplicates: Sequence[Reading],
    checkpoint: Callable[[Studies], None],
    budget: Budget,
    with_variants: bool = True,
    proved: Iterable[Finding] = (),
) -> Studies:
    """Verify each claim and find its two items, then the variants. One study for each reading.

    Readings that are studied together share their verdicts. `checkpoint` follows each question.
    """
    ask = CachingVerifier(budget, proved)
    found: list[list[Part]] = [[] for _ in duplicates]
    # By statement key, where an author has marked the constant. That overrules our own choice.
    marks: dict[str, Candidate] = {}

    def so_far() -> Studies:
        pairs = zip(duplicates, found, strict=True)
        return tuple(Study(reading.problem, tuple(parts)) for reading, parts in pairs)

    for reading, parts in zip(duplicates, found, strict=True):
        for k, question in enumerate(reading.questions):
            wanted = curated(reading.mark) if reading.mark and reading.mark.part == k else []
            for part in _progress(question, reading.answer, ask, marks, wanted):
                parts[k:] = [part]
                checkpoint(so_far())
    if with_variants:
        # Imported here, so that only workers pay for the search libraries.
        from curation.deriving.variants import variants

        for parts in found:
            for k, part in enumerate(parts):
                for variant in variants(part, ask):
                    parts[k] = replace(parts[k], variants=(*parts[k].variants, variant))
                    checkpoint(so_far())
    return so_far()


def salvage(duplicates: Sequence[Reading], outcome: Studies | Stopped[Studies]) -> Studies:
    """What stands of studies that were stopped: all that they had finished."""
    if not isinstance(outcome, Stopped):
        return outcome
    begun = outcome.partial or [Study(reading.problem, ()) for reading in duplicates]
    return tuple(_salvaged(*pair, outcome) for pair in zip(duplicates, begun, strict=True))


def _salvaged(reading: Reading, begun: Study, outcome: Stopped[Studies]) -> Study:
    parts = list(begun.parts)
    if parts and parts[-1].claim.verdict.verdict == "confirmed":
        last = parts[-1]
        found: dict[ItemType, object] = {"bound": last.bound, "relation": last.relation}
        explained = {gap.type for gap in last.gaps}
        gaps = [
            Gap(kind, outcome.reason, outcome.message)
            for kind in found
            if not found[kind] and kind not in explained
        ] or [Gap("variant", outcome.reason, outcome.message)]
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


def _progress(
    question: Question,
    answer: Answer | None,
    ask: CachingVerifier,
    marks: dict[str, Candidate],
    wanted: list[Candidate],
) -> Iterator[Part]:
    """The part so far, after each question to the verifier."""
    claim = ask(question, None if question.kind == "proof" else answer)
    part = Part(claim)
    yield part
    if claim.verdict.verdict != "confirmed":
        return

    places: list[Candidate] = []
    if question.constant:
        assert claim.verdict.constant
        statement = with_constant(question, claim.verdict.constant)
        at_best = Question("relation", statement, assumptions=question.assumptions)
        part = _with_relation(part, ask(at_best))
        places = [marked(question)]
        marks.setdefault(statement_key(statement), places[0])
    else:
        part = _with_relation(part, claim)
        relation = question.relation
        if option := claim.verdict.relation:
            relation = OPTION_RELATIONS.get(option)
        if marks and (mark := marks.get(statement_key(question.statement))):
            places = [mark]
        elif relation in WEAK:
            places = list(islice(candidates(question, relation), MOST_PLACEMENTS))
    yield part

    gaps = []
    for place in [*wanted, *places]:
        outcome = _with_bound(part, place, _best_constant(place, ask))
        if isinstance(outcome, Part):
            part = _with_reach(outcome, place, ask)
            break
        gaps.append(outcome)
        yield part
    else:
        nowhere = "The sides are equal, not ordered, or without variables: no constant fits in."
        gaps.append(Gap("bound", "no_place_for_constant", nowhere))
        part = replace(part, gaps=(*part.gaps, gaps[0]))
    yield _against_expected(part, answer, ask) if question.kind == "proof" else part


def _best_constant(place: Candidate, ask: CachingVerifier) -> Finding:
    """With n variables, search finds the constant for a few n, and a formula must fit them."""
    original, statement = place.original, place.question.statement
    if original is not None and free_variables(original):
        finding = ask(place.question, original)
        if finding.verdict.verdict == "confirmed":
            return finding
    finding = ask(place.question)
    numerical = original is not None and not free_variables(original)
    if finding.verdict.verdict == "undecided" and numerical and size_parameters(statement):
        # None fits, but the source's number may be the best for all n together.
        variables = tuple(replace(v, given=False) for v in statement.variables)
        for_all = ask(
            replace(place.question, statement=replace(statement, variables=variables)), original
        )
        if for_all.verdict.verdict == "confirmed":
            return for_all
    return finding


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
        assert question.relation
        tried = latex(Expr(question.relation, sides))
        return Gap("bound", verdict.verdict, f"Tried ${tried}$. {verdict.message}")
    return degeneracy(place, verdict.constant) or replace(
        part, bound=finding, placement=place.placement
    )


def _with_reach(part: Part, place: Candidate, ask: CachingVerifier) -> Part:
    """Record whether the source's own constant falls short of the best."""
    assert part.bound
    if place.original is None or _is_best(part.bound, place.original, ask):
        return part
    return replace(part, loose_constant=place.original)


def _is_best(bound: Finding, constant: Expr, ask: CachingVerifier) -> bool:
    # Imported here, so that only workers pay for SymPy.
    from curation.verification.checker.errors import Rejected
    from curation.verification.checker.exact import constant_sign

    best = bound.verdict.constant
    assert best
    if same_formula(constant, best):
        return True
    # One irrational number has many spellings, and so has a formula in n.
    names = free_variables(constant - best)
    with suppress(Rejected):
        differs = constant_sign(substitute(constant - best, dict.fromkeys(names, number(5))))
        if differs or not names:
            return not differs
    return ask(bound.question, constant).verdict.verdict == "confirmed"


def _against_expected(part: Part, expected: Answer | None, ask: CachingVerifier) -> Part:
    """A proof problem may state the answer that its author expects of one of its items."""
    finding = part.bound if isinstance(expected, Expr) else part.relation
    if expected is None or finding is None:
        return part
    verdict = ask(asked(finding.question), expected).verdict
    if verdict.verdict == "confirmed":
        return part
    message = f"The claim holds, but its stated answer does not fit its item. {verdict.message}"
    mismatch = replace(verdict, reason="answer_mismatch", message=message)
    return Part(Finding(part.claim.question, mismatch))
