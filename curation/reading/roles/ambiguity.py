"""Refuse a task in which some fact may as well have another role."""

from __future__ import annotations

from collections.abc import Iterable

from curation.reading.errors import Unreadable
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.facts import GIVING, Fact
from curation.reading.roles.placing import Placed, Task, refusal
from curation.statement.expr import free_variables, walk


def is_inequality(fact: Fact) -> bool:
    return any(condition.op in ("<", "<=", ">", ">=") for condition in fact.conditions)


def letters_of(facts: Iterable[Placed]) -> set[str]:
    return {name for p in facts for c in p.fact.conditions for name in free_variables(c)}


def are_settled(placed: Placed, claim: Placed, task: Task) -> bool:
    """Whether the conditions on its letters were already given before the claim."""
    letters = letters_of([placed])
    return bool(letters) and letters <= letters_of(task.facts[: task.facts.index(claim)])


def _may_be_another_claim(placed: Placed, following: Placed | None, *, after_claim: bool) -> bool:
    """The B of "prove A for x > 0 and B for x < 0", or of "prove that for x > 0, B, and ..."."""
    fact = placed.fact
    if not following or fact.simple or not is_inequality(fact) or placed.joiner in GIVING:
        return False
    indexed = any(node.op == "entry" for c in fact.conditions for node in walk(c))
    bracketed = following.opening == ("(",) and following.clause != placed.clause
    opens = bracketed or following.joiner in ("for", "for all", "if")
    opens &= not (indexed and following.fact.simple)
    return opens and (after_claim or (placed.role == "loose" and placed.after_verb))


def _follows_own_condition(task: Task, place: int, first_claim: int) -> bool:
    """The B of "prove A, and when a + b = 1, B"."""
    placed = task.facts[place]
    clause = [other for other in task.facts if other.clause == placed.clause]
    # "Prove A, given a + b = 1, and B": commas set the one condition apart.
    if placed.set_off and placed.lead == "," and clause.index(placed) == 1:
        substantial = is_inequality(placed.fact) and not (
            placed.fact.simple or placed.fact.declares
        )
        return substantial and are_settled(placed, task.facts[first_claim], task)
    if placed.opener not in ("if", "for", "for all") or placed.joiner not in ("comma", None):
        return False
    if placed.fact.declares or not is_inequality(placed.fact):
        return False
    if placed.lead in ("and", ";", "."):
        return placed.opener == "if" or not placed.fact.simple or placed.lead == "."
    settled = are_settled(placed, task.facts[first_claim], task)
    return placed.lead == "," and settled and not placed.fact.simple


def _is_conditional(placed: Placed, following: Placed) -> bool:
    """The A of "suppose that A whenever B"."""
    attached = following.joiner == "if" and not following.lead and not following.outer
    stated = not (placed.fact.declares or placed.fact.is_bare or placed.opener == "if")
    return attached and stated and following.sentence == placed.sentence


def _is_stranded(placed: Placed, following: Placed | None) -> bool:
    """The x of "let x,, y be positive" or of "for x, x + y > 0, ...", which may share a bound."""
    if not placed.fact.is_bare or not following or following.role == "claim":
        return False
    restated = following.fact.simple and set(placed.fact.subjects) & set(following.fact.subjects)
    same_clause = (following.opener, following.sentence) == (placed.opener, placed.sentence)
    return same_clause and following.joiner in ("comma", None) and not restated


def check_roles(cursor: Cursor, task: Task) -> None:
    claimed = [k for k, placed in enumerate(task.facts) if placed.role == "claim"]
    for k, placed in enumerate(task.facts):
        fact = placed.fact
        introduced = placed.opener in GIVING and placed.joiner in (placed.opener, "and")
        if fact.is_bare and not (fact.simple and (introduced or fact.fixed)):
            problem = "is not compared with anything"
            raise refusal(cursor, "bad_formula", fact.span, problem, "Complete it, or drop it.")
        if placed.role != "claim":
            _check_given(cursor, task, k, claimed)
        elif (
            fact.integer
            or not fact.conditions
            or (not task.ask and not is_inequality(fact) and _is_unasked_equation(placed, task))
        ):
            raise _not_an_inequality(cursor, fact)
        elif placed.joiner == "then" and k - 1 in claimed and _follows_proof(task, k):
            problem = "may be claimed, or be the hypothesis of what follows"
            advice = 'Write "if ..., then ...", or mark the parts (a), (b).'
            raise refusal(cursor, "ambiguous", task.facts[k - 1].fact.span, problem, advice)
        elif placed.joiner == "prove":
            # "We have A. Prove B."
            first = task.facts[claimed[0]]
            if first.opener == "then" and not first.outer:
                problem, advice = "may be given or claimed", 'Start it with "Suppose that".'
                raise refusal(cursor, "ambiguous", first.fact.span, problem, advice)


def _follows_proof(task: Task, place: int) -> bool:
    earlier, placed = task.facts[place - 1 : place + 1]
    concluded = placed.opening[:1] == ("and",) or "equivalent" in placed.opening
    return earlier.opener == "prove" and earlier.sentence == placed.sentence and not concluded


def _is_unasked_equation(placed: Placed, task: Task) -> bool:
    """Beside a claimed inequality, or with no word of proof, an equation may be a condition."""
    if any(condition.op != "=" for condition in placed.fact.conditions):
        return False
    # "Show that x = 1 satisfies ..." claims something else.
    left, earlier = placed.fact.conditions[0].args[0], task.facts[: task.facts.index(placed)]
    known = letters_of(earlier) | {s.name for p in earlier for s in p.fact.subjects}
    if left.op == "var" and left.name not in known:
        return True
    return not task.asks_for_proof or any(map(is_inequality, task.claims))


def _not_an_inequality(cursor: Cursor, fact: Fact) -> Unreadable:
    return refusal(cursor, "no_claim", fact.span, "is not an inequality", "Claim an inequality.")


def _check_given(cursor: Cursor, task: Task, place: int, claimed: list[int]) -> None:
    placed = task.facts[place]
    following = task.facts[place + 1] if place + 1 < len(task.facts) else None
    fact, span = placed.fact, placed.fact.span
    after_claim = bool(claimed) and place > claimed[0]
    in_parts = "Mark the parts (a), (b)."
    if _may_be_another_claim(placed, following, after_claim=after_claim):
        problem = "may be a condition, or another claim with conditions of its own"
        raise refusal(cursor, "ambiguous", span, problem, in_parts)
    if after_claim and _follows_own_condition(task, place, claimed[0]):
        problem = "may be a condition, or another claim under the condition before it"
        raise refusal(cursor, "ambiguous", span, problem, in_parts)
    if after_claim and place < claimed[-1]:
        problem = "stands between two claims, and may be meant for one or for both"
        raise refusal(cursor, "ambiguous", span, problem, in_parts)
    if placed.joiner == "if" and after_claim and len(claimed) > 1 and claimed[0] > 0:
        problem = "may be meant for the last claim or for all of them"
        raise refusal(cursor, "ambiguous", span, problem, in_parts)
    substantial = is_inequality(fact) and not fact.simple
    if following and _is_conditional(placed, following) and not task.ask:
        problem = "is a condition that holds only under another"
        raise refusal(cursor, "unsupported", span, problem, 'Join the two with "and".')
    if placed.premise and following and following.premise and substantial:
        problem = "may be a claim of its own, or part of what implies the next"
        raise refusal(cursor, "ambiguous", span, problem, 'Write "if ..., then ...".')
    if placed.always and letters_of([placed]) - letters_of(task.facts[k] for k in claimed):
        problem = "is a condition that must itself hold for all values of a letter"
        advice = "Only conditions on the variables of the claim can be read."
        raise refusal(cursor, "unsupported", span, problem, advice)
    # "Prove that x is an integer", "prove that x > 0 and y is an integer".
    joined = placed.joiner == placed.opener or (after_claim and placed.joiner == "and")
    if placed.opener in ("prove", "then") and joined and fact.declares and not task.ask:
        raise _not_an_inequality(cursor, fact)
    opens_sentence = placed.role == "loose" and placed.opener is None and not fact.simple
    if opens_sentence and after_claim and placed.sentence > task.facts[claimed[-1]].sentence:
        problem = "may be given or claimed"
        raise refusal(cursor, "ambiguous", span, problem, 'Start it with "where".')
    if _is_stranded(placed, following):
        problem = "may share the condition that follows it"
        raise refusal(cursor, "ambiguous", span, problem, 'Mend the list, or put "with" after it.')
    if placed.opener == "for some" and (placed.after_verb or not fact.integer):
        advice = "Only a claim about all values can be read."
        raise refusal(cursor, "unsupported", span, "is said only of some values", advice)
