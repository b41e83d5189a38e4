"""A studied problem -> its items, each in words that read back to what was verified."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from curation.errors import our_fault
from curation.items.placement import settled
from curation.items.records import Credit, Finding, Gap, Item, ItemType, Part, asked
from curation.reading import Unreadable, canonical, read, read_answer
from curation.records import Problem
from curation.statement.codec import to_json
from curation.statement.expr import Expr
from curation.statement.fingerprint import digest, family_key, same_formula, twin_key
from curation.statement.latex import latex, name_latex
from curation.statement.model import OPTION_RELATIONS, OPTION_SPELLINGS, Answer, Question
from curation.statement.prose import question_text


def answer_text(question: Question, answer: Answer) -> str:
    """An answer as IneqMath spells it."""
    if isinstance(answer, Expr):
        letter = question.constant if question.kind == "bound" else None
        return f"${name_latex(letter or 'C')} = {latex(answer)}$"
    return OPTION_SPELLINGS[answer]


def misreading(problem: str, answer: str, question: Question, expected: Answer) -> str | None:
    """How an item's texts fail to read back to `question` and `expected`, if they do."""
    try:
        readings = read(problem)
        if [_meaning(reading) for reading in readings] != [_meaning(question)]:
            return "The text reads as another question than the one that was verified."
        found = read_answer(answer, readings[0])
    except Unreadable as error:
        return f"The text cannot be read back: {error.message}"
    if isinstance(found, Expr) and isinstance(expected, Expr) and same_formula(found, expected):
        return None
    return None if found == expected else "The answer is not the one that was verified."


def _meaning(question: Question) -> Question:
    """How a question came to be read so is no part of what it asks."""
    return replace(canonical(question), assumptions=(), assumed_real=())


def items_of(problem: Problem, part: Part) -> list[Item | Gap]:
    """The bound item, then the relation item, of a confirmed part, or why one is missing."""
    try:
        return list(_items(problem, part))
    except Exception as error:
        return [Gap(kind, "internal_error", our_fault(error)) for kind in get_args(ItemType)]


def _items(problem: Problem, part: Part) -> Iterator[Item | Gap]:
    findings: dict[ItemType, Finding | None] = {"bound": part.bound, "relation": part.relation}
    claim = part.claim
    statements = [claim.question.statement]
    if claim.question.constant and claim.verdict.constant:
        statements = [settled(claim.question, claim.verdict.constant)]
    if part.bound and part.bound.verdict.constant:
        bound = part.bound.question
        statements += [bound.statement, settled(bound, part.bound.verdict.constant)]
    family_keys = tuple(sorted(set(map(family_key, statements))))

    for kind, finding in findings.items():
        if finding is None:
            continue
        question, verdict = asked(finding.question), finding.verdict
        answer = verdict.constant if kind == "bound" else verdict.relation
        assert answer and verdict.evidence
        text, spelled = question_text(question), answer_text(question, answer)
        if fault := misreading(text, spelled, question, answer):
            yield Gap(kind, "does_not_read_back", fault)
            continue
        yield Item(
            id=digest(text)[:16],
            type=kind,
            problem=text,
            answer=spelled,
            value=verdict.value if kind == "bound" else None,
            evidence=verdict.evidence,
            assumptions=verdict.assumptions,
            placement=part.placement if kind == "bound" else None,
            credits=(_credit(problem, _shortfall(kind, part)),),
            key=digest(kind, question.sense, twin_key(question.statement)),
            source_key=twin_key(statements[0]),
            family_keys=family_keys,
            question=to_json(finding.question),
            certificate=verdict.certificate,
            provers=verdict.provers,
            equality=verdict.equality,
            limit=verdict.limit,
        )
    yield from part.gaps


def _shortfall(kind: ItemType, part: Part) -> str | None:
    """What a proof of the source's claim leaves unproved of the item."""
    claim = part.claim.question
    if kind == "bound" and part.bound and part.loose_constant:
        reached = answer_text(part.bound.question, part.loose_constant)
        return f"The source proves the inequality for {reached}, which is not the best constant."
    option = part.relation.verdict.relation if kind == "relation" and part.relation else None
    if option and claim.relation and OPTION_RELATIONS.get(option) != claim.relation:
        stronger = {"C": "the sides are always equal", "D": "it is strict", "E": "it is strict"}
        if option in stronger:
            return f"The source proves a weak inequality, but not that {stronger[option]}."
    return None


def _credit(problem: Problem, shortfall: str | None) -> Credit:
    return Credit(
        problem_id=problem.id,
        place=problem.place,
        title=problem.title,
        author=problem.author,
        source=problem.source,
        license=problem.license,
        solutions=problem.solutions,
        shortfall=shortfall,
        theorems=problem.theorems,
        split=problem.split,
    )
