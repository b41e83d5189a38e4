"""A studied problem -> its items, each in words that read back to what was verified."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from curation.deriving.placement import with_constant
from curation.deriving.worth import dullness
from curation.families.keys import family_keys
from curation.items.assumed import spelled_out
from curation.items.difficulty import difficulty_of
from curation.items.read_back import misreading
from curation.items.solutions import Source, solve_bound, solve_relation, solve_unverified
from curation.records.items import Credit, Gap, Item, ItemType, Part, Variant
from curation.records.problems import COMPOSER, Problem
from curation.records.solutions import Authored
from curation.records.tags import Difficulty
from curation.solutions.authored import proofread
from curation.statement.codec import to_json
from curation.statement.expr import ZERO
from curation.statement.fingerprint import digest, statement_key
from curation.statement.latex import latex
from curation.statement.model import Statement
from curation.statement.prose import WHERE_DEFINED, answer_text, question_text
from curation.support.errors import our_fault
from curation.support.typesetting import typesetting_fault


def items_of(
    problem: Problem,
    part: Part,
    solutions: Sequence[Authored] | None = None,
    *,
    read_variants: bool = True,
) -> list[Item | Gap]:
    """A part's bound item, faithful relation item and variants, or why one is missing.

    Without `read_variants`, the caller must read back any variant that it publishes.
    Without the problem's checked `solutions`, only their text is judged.
    """
    solutions = list(map(proofread, problem.solutions)) if solutions is None else solutions
    writer = None if problem.author == COMPOSER else problem.id
    theirs = {proofread(text).text: problem.id for text in problem.by_reviewers}
    source = Source(writer, solutions, part.claim.question, theirs)
    credit = _credit(problem, solutions)
    wanted: list[tuple[ItemType, Variant]] = []
    wanted += [("bound", Variant(part.bound))] if part.bound else []
    wanted += [("relation", Variant(part.relation))] if part.relation else []
    wanted += [("relation", variant) for variant in part.variants]
    made: list[Item | Gap] = []
    shared = None
    for kind, variant in wanted:
        varied = variant.swapped or variant.change != "faithful"
        try:
            shared = shared or (*_source_keys(part), difficulty_of(part))
            result = _item(
                source, credit, part, kind, variant, *shared, read=read_variants or not varied
            )
        except Exception as error:
            result = Gap(kind, "internal_error", our_fault(error))
        if isinstance(result, Gap) and varied:
            result = replace(result, type="variant")
        made.append(result)
        if isinstance(result, Gap) and result.type == "relation":
            break  # The variants would fail alike.
    return [*made, *part.gaps]


def _source_keys(part: Part) -> tuple[str, tuple[str, ...]]:
    """The key of the source's statement, and the family keys that all its items share."""
    question, constant = part.claim.question, part.claim.verdict.constant
    stated = (
        with_constant(question, constant) if question.constant and constant else question.statement
    )
    keys = family_keys(question, constant)
    if part.bound and part.bound.question != question:
        keys |= family_keys(part.bound.question, part.bound.verdict.constant)
    return statement_key(stated), tuple(sorted(keys))


def _item(
    source: Source,
    credit: Credit,
    part: Part,
    kind: ItemType,
    variant: Variant,
    source_key: str,
    keys: tuple[str, ...],
    difficulty: Difficulty,
    *,
    read: bool,
) -> Item | Gap:
    question, verdict = spelled_out(variant.finding.question), variant.finding.verdict
    answer = verdict.constant if kind == "bound" else verdict.relation
    assert answer
    text = question_text(question, where_defined=WHERE_DEFINED in verdict.assumptions)
    spelled = answer_text(question, answer)
    if read and (fault := misreading(text, spelled, question, answer)):
        return Gap(kind, "does_not_read_back", fault)
    if verdict.evidence is None:
        solved = solve_unverified(source)
    elif kind == "bound":
        solved = solve_bound(source, part)
    else:
        solved = solve_relation(source, part, variant)
    ending = (*solved.ending, f"The answer is {spelled}.")
    links = (
        step for solution in solved.solutions for step in (solution.opening or "", *solution.link)
    )
    if fault := typesetting_fault(" ".join((text, *links, *ending))):
        return Gap(kind, "does_not_typeset", fault)
    return Item(
        id=digest(text)[:16],
        type=kind,
        problem=text,
        answer=spelled,
        value=verdict.value if kind == "bound" else None,
        evidence=verdict.evidence or "unverified",
        assumptions=verdict.assumptions,
        placement=part.placement if kind == "bound" else None,
        credits=(credit,),
        key=digest(
            kind, question.sense or _left_key(question.statement), statement_key(question.statement)
        ),
        source_key=source_key,
        family_keys=keys,
        question=to_json(variant.finding.question),
        certificate=verdict.certificate,
        change=variant.change,
        swapped=variant.swapped,
        variant_note=_how_made(variant),
        solutions=solved.solutions,
        unsolved=solved.unsolved,
        ending=ending,
        doubt=None if verdict.evidence else verdict.message,
        provers=verdict.provers,
        equality=verdict.equality,
        limit=verdict.limit,
        difficulty=difficulty,
        dull=variant.dull if variant.change != "faithful" else dullness(variant.finding),
    )


def _left_key(statement: Statement) -> str:
    """A statement key does not tell the sides apart, and a relation item's answer does."""
    return statement_key(replace(statement, right=ZERO))


def _how_made(variant: Variant) -> str | None:
    sentences = []
    if variant.old and variant.new:
        how = {"sharpened": "the best one,", "loosened": "a looser one,"}
        sentences.append(
            f"The source's constant ${latex(variant.old)}$ is replaced by "
            f"{how.get(variant.change, 'one that does not always work,')} ${latex(variant.new)}$."
        )
    return " ".join(sentences + ["The sides are swapped."] * variant.swapped) or None


def _credit(problem: Problem, solutions: Sequence[Authored]) -> Credit:
    return Credit(
        problem_id=problem.id,
        place=problem.place,
        title=problem.title,
        author=problem.author,
        source=problem.source,
        license=problem.license,
        solutions=tuple("" if s.status == "flawed" else s.text for s in solutions),
        theorems=problem.theorems,
        split=problem.split,
        written=problem.written_hash,
    )
