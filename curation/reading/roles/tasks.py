"""Which facts are given and which are claimed, going by the cues between them."""

from __future__ import annotations

from itertools import pairwise

from curation.reading import limits
from curation.reading.errors import Unreadable
from curation.reading.lexing.tokens import Cursor
from curation.reading.prose.facts import BLANK, GIVING, Ask, Cue, CueKind, Item, Remarks
from curation.reading.roles.ambiguity import are_settled, check_roles, is_inequality
from curation.reading.roles.placing import Placed, Task, place_facts, refusal
from curation.reading.roles.ranges import join_ranges
from curation.statement.bounds import is_constant
from curation.statement.expr import Expr, free_variables, walk

_KINDRED_LETTERS = (frozenset("abcd"), frozenset("xyz"))


def tasks(cursor: Cursor, items: list[Item], remarks: Remarks) -> list[Task]:
    parts: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Cue) and item.kind == "part":
            parts.append([])
        else:
            parts[-1].append(item)
    preamble, *rest = parts
    rest = [part for part in rest if any(not isinstance(item, Cue) for item in part)]
    if len(rest) > limits.MOST_CLAIMS:
        raise limits.too_large("number of parts", limits.MOST_CLAIMS, (0, len(cursor.text)))
    _check_no_choice(cursor, items)
    comma = Cue("comma", (0, 0))
    # Markers before any verb number the conditions or the formulas, not parts of the problem.
    while len(rest) > 1 and not _has_verb(preamble + rest[0]) and any(map(_has_verb, rest[1:])):
        preamble = [*preamble, comma, *rest.pop(0)]
    if len(rest) < 2 or _is_complete(preamble):
        _check_no_cases(cursor, preamble, rest)
        joined = [item for part in parts for item in (*part, comma)]
        return [_task(cursor, joined, remarks)]
    found = [_task(cursor, preamble + part, remarks) for part in rest]
    _share_closing_conditions(found)
    return found


def _check_no_choice(cursor: Cursor, items: list[Item]) -> None:
    """With no word of proof, (A), (B), (C) are offered as answers, and most of them are false."""
    spans = [item.span for item in items if _is_cue(item, "part")]
    capitals = [span for span in spans if cursor.text[slice(*span)].strip("()") in ("A", "B", "C")]
    if len(capitals) > 2 and not any(_is_cue(item, "prove") for item in items):
        problem, advice = "offers statements to choose from", "State the one that is true."
        raise refusal(cursor, "unsupported", (capitals[0][0], spans[-1][1]), problem, advice)


def _check_no_cases(cursor: Cursor, preamble: list[Item], parts: list[list[Item]]) -> None:
    """In "prove A if (i) B; (ii) C", the claim may be made under each condition in turn."""
    last = next((i for i in reversed(preamble) if not _is_cue(i, "comma")), None)
    if (
        len(parts) > 1
        and _is_cue(last, "if", "for", "for all")
        and not _is_cue(parts[-2][-1], "and")
    ):
        span = parts[0][0].span[0], parts[-1][-1].span[1]
        problem = "may be separate cases, or conditions that hold together"
        raise refusal(cursor, "ambiguous", span, problem, 'Join them with "and", or with "or".')


def _is_cue(item: Item | None, *kinds: CueKind) -> bool:
    return isinstance(item, Cue) and item.kind in kinds


def _has_verb(items: list[Item]) -> bool:
    return any(isinstance(i, Ask) or (isinstance(i, Cue) and i.kind == "prove") for i in items)


def _is_complete(items: list[Item]) -> bool:
    return any(placed.role == "claim" for placed in place_facts(items))


def _share_closing_conditions(found: list[Task]) -> None:
    """In "(a) ..., (b) ..., where x > 0", the condition is for every part."""

    def closing(task: Task) -> list[Placed]:
        last = max((k for k, p in enumerate(task.facts) if p.role == "claim"), default=None)
        return [] if last is None else task.facts[last + 1 :]

    shared = closing(found[-1])
    # With no comma before it, "if" belongs to its own claim, once all parts have their domain.
    has_domain = any(placed.role != "claim" for placed in found[0].facts)
    own = shared and has_domain and shared[0].opener != "where" and not shared[0].lead
    if shared and not own and not any(map(closing, found[:-1])):
        for task in found[:-1]:
            task.facts += shared
            task.assumptions.append("The conditions after the last part apply to every part.")


def _task(cursor: Cursor, items: list[Item], remarks: Remarks) -> Task:
    task = Task(place_facts(items))
    for arrow in [item for item in items if isinstance(item, Cue) and item.kind == "implies"][1:]:
        advice = "State one implication, or mark the parts (a), (b)."
        raise refusal(cursor, "unsupported", arrow.span, "is a second implication", advice)
    asks = [item for item in items if isinstance(item, Ask)]
    for other in asks[1:]:
        if (other.target, other.senses) != (asks[0].target, asks[0].senses):
            advice = "Mark the parts (a), (b), or make them separate problems."
            raise refusal(cursor, "unsupported", other.span, "is a second request", advice)
    task.ask = asks[0] if asks else None
    task.repeated = asks[1:]
    task.asks_for_proof = any(isinstance(item, Cue) and item.kind == "prove" for item in items)
    for fact in remarks.constants:
        if task.ask is None or [task.ask.target] != fact.subjects:
            advice = "Ask for the best constant, or give its value."
            raise refusal(cursor, "unsupported", fact.span, "claims that something exists", advice)
    blanks = [p for p in task.facts if any(c.op == BLANK for c in p.fact.conditions)]
    if task.ask:
        _resolve_request(cursor, task, task.ask, remarks)
    elif blanks:
        for placed in blanks:
            placed.role = "claim"
    else:
        _resolve_proof(cursor, task)
    join_ranges(cursor, task)
    check_roles(cursor, task)
    return task


def _mentions(condition: Expr, letter: str) -> bool:
    """Whether it compares the letter with more than a number."""
    if letter not in free_variables(condition):
        return False
    return not (
        any(a.op == "var" for a in condition.args) and any(map(is_constant, condition.args))
    )


def _resolve_request(cursor: Cursor, task: Task, ask: Ask, remarks: Remarks) -> None:
    """Is it the best constant of an inequality, or the extreme value of a formula?"""
    letter = ask.target.name if ask.target.op == "var" else ""
    uses = [p for p in task.facts if any(_mentions(c, letter) for c in p.fact.conditions)]
    compared = [p for p in uses if any(c.op != "=" for c in p.fact.conditions)]
    declared = any(
        ask.target in p.fact.subjects and p.fact.simple and len(p.fact.subjects) > 1
        for p in task.facts
        if p not in uses
    )
    others = {
        node
        for p in uses
        for c in p.fact.conditions
        for node in walk(c)
        if node.op in ("var", "entry")
    }
    universal = ask.called_constant or bool(remarks.constants)
    universal |= any(p.holds or p.role == "claim" for p in uses)
    universal |= any(
        p.opener == "for all" and (p.after_ask or p.outer or not declared) for p in task.facts
    )
    # With no "for all", x beside y is one more variable, and k beside y is a constant.
    names = {node.name for node in others}
    kindred = any(letter in kin and len(names & kin) > 1 for kin in _KINDRED_LETTERS)
    bounded = {s.name for p in task.facts if p.fact.simple for s in p.fact.subjects}
    kindred &= not (letter == "c" and names - {"c"} <= bounded)
    implied = bool(compared) and compared[-1].after_ask and not declared and not kindred
    # "Such that" says what the constant must achieve. "Subject to" and "if" only constrain it.
    constrained = ask.command or any({"subject", "under"} & set(p.opening) for p in compared)
    implied &= not constrained and all(p.opener not in ("if", "let") for p in compared)
    if compared and len(others) > 1 and (universal or implied):
        task.constant = letter
        claimed = compared if not declared or not ask.called_constant else compared[-1:]
        _check_constant_is_claimed(cursor, task, claimed, listed=bool(remarks.at_least))
        for placed in claimed:
            placed.role = "claim"
        if not universal:
            task.assumptions.append("The inequality must hold for all values of the variables.")
        return
    if (
        compared
        and len(others) > 1
        and not constrained
        and not any(ask.target in p.fact.subjects and p.fact.simple for p in task.facts)
    ):
        problem = "does not say whether the inequality must hold for all values or for some"
        raise refusal(cursor, "ambiguous", ask.span, problem, 'Add "for all ...".')
    for placed in task.facts:
        if placed.role == "claim":
            if not placed.after_ask and placed.opener == "prove":
                advice = "Mark the parts (a), (b), or make them separate problems."
                raise refusal(cursor, "unsupported", ask.span, "is a second request", advice)
            if task.facts[0].opener == "if" and placed.sentence == task.facts[0].sentence:
                problem = "may be given, or only said to follow"
                raise refusal(cursor, "ambiguous", placed.fact.span, problem, 'Use "and".')
            placed.role = "given"


def _check_constant_is_claimed(
    cursor: Cursor, task: Task, compared: list[Placed], *, listed: bool
) -> None:
    """In "the least k such that A for all x > k", the constant is in a hypothesis."""
    first, place = compared[0], task.facts.index(compared[0])
    rivals = [p for p in task.facts if p not in compared and not p.fact.simple]
    rivals = [p for p in rivals if is_inequality(p.fact) and p.sentence == first.sentence]
    in_condition = first.role != "claim" and any(
        p.role == "claim" or (p.joiner == "where" and first.role == "given" and p.after_ask)
        if task.facts.index(p) < place
        else p.joiner == "then" or (p.role == "loose" and first.opener in ("for", "for all", "if"))
        for p in rivals
    )
    in_condition |= first.fact.simple and first.joiner in ("for", "for all")
    joiners = ("and", None, "comma") if listed else ("and", None)
    apart = any(
        later.joiner not in joiners or later.opener != earlier.opener
        for earlier, later in pairwise(compared)
    )
    if in_condition or apart:
        problem = "has the constant in what may be a condition, and not the claim"
        advice = "Only the best constant of a claimed inequality can be asked for."
        raise refusal(cursor, "unsupported", first.fact.span, problem, advice)


def _without_earlier_givens(task: Task, claims: list[Placed]) -> list[Placed]:
    """In "for some numbers we have a + b = 1. Prove that ...", the equation is given."""
    asked = next((placed for placed in claims if placed.opener == "prove"), None)
    for placed in claims if asked else ():
        told = placed.opening[:2] in (("we", "have"), ("it", "holds")) and not placed.outer
        premised = any(p.opener == "if" and p.sentence == placed.sentence for p in task.facts)
        if asked and told and placed.sentence < asked.sentence and not premised:
            placed.role = "claim" if is_inequality(placed.fact) else "given"
    return [placed for placed in claims if placed.role == "claim"]


def _resolve_proof(cursor: Cursor, task: Task) -> None:
    claims = [placed for placed in task.facts if placed.role == "claim"]
    claims = _without_earlier_givens(task, claims)
    if claims and not claims[0].fact.simple:
        for placed in claims[1:]:
            # "Prove that f(x) > 0, x > 1."
            earlier = task.facts[task.facts.index(placed) - 1]
            condition = placed.fact.simple or not is_inequality(placed.fact)
            if placed.joiner in ("prove", "then"):
                continue
            goes_on = earlier.role == "given" and (condition or earlier.clause == placed.clause)
            if (condition and placed.joiner in ("comma", None)) or goes_on:
                alike = not (is_inequality(placed.fact) or is_inequality(claims[0].fact))
                if earlier.role == "claim" and (alike or are_settled(placed, claims[0], task)):
                    problem = "may be a condition or a second claim"
                    advice = 'Put "where" or "and" before it.'
                    raise refusal(cursor, "ambiguous", placed.fact.span, problem, advice)
                placed.role = "given"
                quoted = cursor.quote(placed.fact.span)
                task.assumptions.append(f"{quoted} is a condition, not a second claim.")
    if claims:
        return
    clause = [placed for placed in task.facts if placed.after_verb]
    if _is_said_of_every(cursor, clause):
        clause[0].opener = clause[0].joiner = "for all"
        clause[-1].role = "claim"
        return
    has_verb = any(placed.after_verb for placed in task.facts)
    loose = [p for p in task.facts if p.role == "loose" and p.after_verb == has_verb]
    loose = [p for p in loose if is_inequality(p.fact) and not p.fact.typed]
    candidates = [p for p in loose if not p.fact.simple] or (loose if has_verb else [])
    if not has_verb:
        # "Let a > 0, ab > 1." is a problem that was cut short, unless the formula stands apart.
        candidates = [p for p in candidates if p.opener not in ("let", "where") or not p.joiner]
    if not candidates:
        advice = 'Say what to do, as in "Prove that ..." or "Find the minimum of ...".'
        raise Unreadable("no_claim", "No inequality is claimed.", (0, len(cursor.text)), advice)
    leads = candidates[0] is task.facts[0] and any(p.opener in GIVING for p in task.facts)
    first = last = task.facts.index(candidates[0] if leads else candidates[-1])
    # Formulas side by side, or joined by "and", are claimed together.
    while (
        first and task.facts[first].joiner in (None, "and") and task.facts[first - 1] in candidates
    ):
        first -= 1
    for later in task.facts[last + 1 :]:
        if later.joiner not in (None, "and") or later not in candidates:
            break
        last += 1
    for placed in task.facts[first : last + 1]:
        placed.role = "claim"
    for placed in candidates:
        if placed.role != "claim" and not leads:
            task.assumptions.append(
                f"{cursor.quote(placed.fact.span)} is a condition, not a claim."
            )


def _is_said_of_every(cursor: Cursor, clause: list[Placed]) -> bool:
    """As in "prove that every real x with x > 1 satisfies A"."""
    if len(clause) < 2 or {"some", "one"} & set(cursor.keys):
        return False
    subject, *between, last = clause
    return (
        (subject.opener, subject.sentence) == ("prove", last.sentence)
        and all(p.opener == "where" and p.role == "given" and not p.satisfied for p in between)
        and last.satisfied
        and is_inequality(last.fact)
    )
