"""Which of an author's solutions an item gets, and how far each one proves it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from curation.deriving.placement import with_constant
from curation.items.endings import bound_ending, relation_ending
from curation.records.items import Finding, Part, Solution, SolutionStatus, Variant, best_first
from curation.records.solutions import Authored
from curation.solutions.endings import may_be_strict, names_an_option, needs_positive_numbers
from curation.statement.expr import MIRRORED, Expr, RelationOp, free_variables, relation_of, walk
from curation.statement.latex import latex, name_latex
from curation.statement.model import OPTION_RELATIONS, Question, Statement

_NOT_STRICT = "That the sides are never equal is not shown."
_ALL_FLAWED = "Its source's solution has a false step, and is left out."


@dataclass(frozen=True, slots=True)
class Solved:
    """The fields of an item that say how it is solved. The ending still lacks the answer."""

    ending: list[str]
    solutions: tuple[Solution, ...] = ()
    unsolved: str | None = None


@dataclass(frozen=True, slots=True)
class Source:
    """A problem's id, its solutions, and the question that they answer."""

    # None if the program composed the problem, and so wrote its solution.
    id: str | None
    solutions: Sequence[Authored]
    question: Question
    # The cleaned texts of those that a reviewer wrote, each with the problem's id.
    by_reviewers: Mapping[str, str] = field(default_factory=dict)


def solve_bound(source: Source, part: Part) -> Solved:
    assert part.bound
    ending, lack = bound_ending(part.bound)
    if part.loose_constant:
        letter = name_latex(str(part.bound.question.constant))
        return Solved(ending, unsolved=_out_of_reach(f"{letter} = {latex(part.loose_constant)}"))
    # An author who asks for the best constant also shows that it is the best.
    if part.claim.question.constant:
        return _by_authors(source, ending, None, same_letter=False)
    question, best = part.bound.question, part.bound.verdict.constant
    assert question.constant and question.relation and best
    reached = _shown(with_constant(question, best), question.relation)
    link = f"So the inequality holds for ${name_latex(question.constant)} = {latex(best)}$"
    link += "." if reached == _claimed(part.claim) else f":\n$$\n{reached}.\n$$"
    return _by_authors(source, ending, lack, (link,), _opening(part.claim), same_letter=False)


def solve_relation(source: Source, part: Part, variant: Variant) -> Solved:
    option, claim = variant.finding.verdict.relation, part.claim
    ending, faithful = relation_ending(variant.finding), variant.change == "faithful"
    same_letter = faithful and not variant.swapped
    if option == "F":
        authors = _by_authors(source, ending, None, same_letter=same_letter).solutions
        return Solved(ending, best_first([*authors * faithful, Solution(None, None, "complete")]))
    if variant.change == "sharpened":
        assert variant.old
        return Solved(ending, unsolved=_out_of_reach(latex(variant.old)))

    assert option
    proved = claim.question.relation or OPTION_RELATIONS[claim.verdict.relation or option]
    wanted, statement = OPTION_RELATIONS[option], variant.finding.question.statement
    link = []
    if bridge := variant.bridge:
        step = latex(bridge.step)
        also = f"For all admissible values, we also have\n$$\n{step}.\n$$"
        link = [
            f"So far we have\n$$\n{latex(bridge.start)}.\n$$",
            f"Also, ${step}$." if _is_numerical(bridge.step) else also,
        ]
        # Its constant was placed in the source's terms, which may have changed sides.
        proved = relation_of(bridge.step)
    proved = MIRRORED[proved] if variant.swapped else proved
    if bridge or variant.swapped or claim.question.constant:
        shown = _shown(statement, proved)
        link.append(f"{'Hence' if bridge else 'So we have'}\n$$\n{shown}.\n$$")
    lack = None
    if proved != wanted:
        missing = "always equal" if option == "C" else "never equal"
        lack = f"That the sides are {missing} is not shown."
        if proved == "!=":
            lack = "Which side is the larger is not shown."
    # The source of a relation item may have asked this very question.
    opening = None if same_letter and claim.question.kind == "relation" else _opening(claim)
    strict = not lack and not bridge and option in ("D", "E")
    return _by_authors(
        source, ending, lack, tuple(link), opening, same_letter=same_letter, strict=strict
    )


def solve_unverified(source: Source) -> Solved:
    lack = "The verifier could not confirm the answer."
    return _by_authors(source, [], lack, same_letter=True)


def _is_numerical(condition: Expr) -> bool:
    return not free_variables(condition) and all(node.op != "entry" for node in walk(condition))


def _out_of_reach(constant: str) -> str:
    return f"The source has ${constant}$, which is not the best constant. Its proof falls short."


def _shown(statement: Statement, relation: RelationOp) -> str:
    return latex(Expr(relation, (statement.left, statement.right)))


def _claimed(claim: Finding) -> str | None:
    """What the source's solution is to prove. An (F) has nothing."""
    question, option = claim.question, claim.verdict.relation
    relation = question.relation or (option and OPTION_RELATIONS.get(option))
    return _shown(question.statement, relation) if relation else None


def _opening(claim: Finding) -> str | None:
    """An author writes of "the given inequality", which the item does not give."""
    question, shown = claim.question, _claimed(claim)
    if question.kind == "extremum":
        extreme = "least" if question.sense == "largest" else "greatest"
        return f"We first find the {extreme} value of\n$$\n{latex(question.statement.left)}.\n$$"
    if question.constant:
        sought = f"the {question.sense} constant ${name_latex(question.constant)}$"
        return f"We first find {sought} for which we always have\n$$\n{shown}.\n$$"
    return shown and f"We first prove that\n$$\n{shown}.\n$$"


def _narrower_domain(question: Question, authored: Authored) -> str | None:
    """A handout often says once that all its letters are positive, and its proofs rely on that."""
    bounds = (h for h in question.statement.hypotheses if h.op not in ("=", "!="))
    bounded = {node.name for bound in bounds for node in walk(bound)}
    if set(question.assumed_real) <= bounded or not needs_positive_numbers(authored.text):
        return None
    return "It argues as for positive numbers, but its source gives no domain, so all are real."


def _by_authors(
    source: Source,
    ending: list[str],
    lack: str | None,
    link: tuple[str, ...] = (),
    opening: str | None = None,
    *,
    same_letter: bool,
    strict: bool = False,
) -> Solved:
    """With `strict`, the item needs the author's text to show that the sides are never equal."""
    sound = [authored for authored in source.solutions if authored.status != "flawed"]
    solutions = []
    for authored in sound:
        if authored.text and (same_letter or not names_an_option(authored.text)):
            weak = _NOT_STRICT if strict and not may_be_strict(authored.text) else None
            lacks = (*authored.faults, lack, weak, _narrower_domain(source.question, authored))
            note = " ".join(filter(None, lacks)) or None
            status: SolutionStatus = "partial" if note else "complete"
            made = Solution(
                source.id, authored.text, status, note, link, opening, authored.language
            )
            if name := source.by_reviewers.get(authored.text):
                made = replace(made, problem_id=name, by_reviewer=True)
            solutions.append(made)
    unsolved = _ALL_FLAWED if source.solutions and not sound else None
    if unsolved and not any(authored.refuted for authored in source.solutions):
        unsolved = "Its source's solution is for a former statement, and is left out."
    if not solutions and any(not authored.text for authored in sound):
        unsolved = "Its source's solution has no text that can be published."
    return Solved(ending, best_first(solutions), unsolved)
