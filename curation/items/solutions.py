"""Which of an author's solutions an item gets, and how far each one proves it."""

from __future__ import annotations

from dataclasses import dataclass

from curation.items.endings import bound_ending, relation_ending
from curation.records.items import Part, Solution, Variant
from curation.records.problems import Problem
from curation.solutions.endings import loose_end, names_an_option
from curation.statement.expr import MIRRORED, Expr, free_variables, relation_of, walk
from curation.statement.latex import latex, name_latex
from curation.statement.model import OPTION_RELATIONS


@dataclass(frozen=True, slots=True)
class Solved:
    """The fields of an item that say how it is solved. The ending still lacks the answer."""

    ending: list[str]
    solutions: tuple[Solution, ...] = ()
    unsolved: str | None = None


def solve_bound(problem: Problem, part: Part) -> Solved:
    assert part.bound
    ending, lack = bound_ending(part.bound)
    if part.loose_constant:
        letter = name_latex(str(part.bound.question.constant))
        return Solved(ending, unsolved=_out_of_reach(f"{letter} = {latex(part.loose_constant)}"))
    # An author who asks for the best constant also shows that it is the best.
    lack = None if part.claim.question.constant else lack
    return Solved(ending, _authors(problem, lack, (), same_letter=False))


def solve_relation(problem: Problem, part: Part, variant: Variant) -> Solved:
    option, claim = variant.finding.verdict.relation, part.claim
    ending, faithful = relation_ending(variant.finding), variant.change == "faithful"
    same_letter = faithful and not variant.swapped
    if option == "F":
        authors = _authors(problem, None, (), same_letter) if faithful else ()
        return Solved(ending, (Solution(None, None, "complete"), *authors))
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
    if bridge or variant.swapped:
        shown = latex(Expr(proved, (statement.left, statement.right)))
        link.append(f"{'Hence' if bridge else 'So we have'}\n$$\n{shown}.\n$$")
    lack = None
    if proved != wanted:
        missing = "always equal" if option == "C" else "never equal"
        lack = f"That the sides are {missing} is not shown."
        if proved == "!=":
            lack = "Which side is the larger is not shown."
    return Solved(ending, _authors(problem, lack, tuple(link), same_letter))


def solve_unverified(problem: Problem) -> Solved:
    lack = "The verifier could not confirm the answer."
    return Solved([], _authors(problem, lack, (), same_letter=True))


def _is_numerical(condition: Expr) -> bool:
    return not free_variables(condition) and all(node.op != "entry" for node in walk(condition))


def _out_of_reach(constant: str) -> str:
    return f"The source has ${constant}$, which is not the best constant. Its proof falls short."


def _authors(
    problem: Problem, lack: str | None, link: tuple[str, ...], same_letter: bool
) -> tuple[Solution, ...]:
    solutions = []
    for text in problem.solutions:
        if same_letter or not names_an_option(text):
            end = loose_end(text)
            elsewhere = end and f"It relies on something that it does not contain: `{end}`."
            note = " ".join(filter(None, (elsewhere, lack))) or None
            solutions.append(
                Solution(problem.id, text, "partial" if note else "complete", note, link)
            )
    return tuple(sorted(solutions, key=lambda solution: solution.status != "complete"))
