"""Sequences that never end. A claim speaks of their first entries, so they are cut off there.

That keeps the meaning only if every such beginning can be continued for ever. It can where each
entry has conditions of its own, or where one recurrence gives the next entry, or bounds it on the
only side on which it is bounded.
"""

from __future__ import annotations

from curation.reading.errors import RESTATE, Unreadable
from curation.reading.formulas.operators import LAST
from curation.reading.prose.facts import Fact, stem
from curation.reading.resolution.draft import Draft
from curation.reading.resolution.sequences import entries
from curation.statement.bounds import is_constant
from curation.statement.expr import (
    BINDERS,
    MIRRORED,
    Expr,
    free_variables,
    substitute,
    var,
    walk,
)
from curation.statement.indices import Affine, affine, combine, from_affine
from curation.statement.model import Sequence

_INDEX = "i'"


def cut_endless_sequences(draft: Draft, *, asks_value: bool) -> None:
    if not any(node.op == "entry" for node in draft.nodes()):
        return
    runs = [s for fact in draft.facts for s in fact.subjects if s.op == "each"]
    names = {stem(run) for run in runs if run.args[1] == LAST}
    bounded = {e.name for n in draft.nodes() if n.op in BINDERS | {"each"} for e in entries(n)}
    names |= {name for name in _recurrent(draft) if name not in bounded}
    if not names:
        return
    name = min(names)
    if len(names) > 1 or asks_value:
        raise _refuse(draft, name, "can only be the one sequence of a claim")
    general = [fact for fact in draft.facts if _indices(fact, name)]
    _check_continues(draft, name, general)
    for fact in general:
        _rename_index(draft, fact, name)
    given = (
        e for fact in draft.facts for c in fact.conditions for e in entries(c) if e.name == name
    )
    starts = [int(entry.args[0].name) for entry in given if entry.args[0].name.isdigit()]
    firsts = [
        int(run.args[0].name) for run in runs if stem(run) == name and run.args[0].op == "num"
    ]
    first = min(starts + firsts, default=1)
    last = _last_claimed(draft, name)
    # Every entry that has a condition of its own must be there, however small n is.
    if last.keys() <= {""}:
        last = {"": max([last.get("", 0), *starts])}
    else:
        last = combine(last, {"": max(max(starts, default=1) - 1 - last.get("", 0), 0)}, 1)
    draft.sequences[name] = Sequence(name, first, from_affine(last))
    draft.endless = name
    draft.assume(f"The sequence {name} is cut off after the entries that the claim needs.")


def _refuse(draft: Draft, name: str, problem: str) -> Unreadable:
    span = draft.span_of_letter(name)
    return draft.refuse(
        "unsupported", span, f"is a sequence without an end, which {problem}", RESTATE
    )


def _moving(formula: Expr, name: str) -> list[Expr]:
    """The entries whose index is a letter that the formula does not bind."""
    free = free_variables(formula)
    return [e for e in entries(formula) if e.name == name and free_variables(e) & free]


def _indices(fact: Fact, name: str) -> set[str]:
    return {i for c in fact.conditions for e in _moving(c, name) for i in free_variables(e)}


def _recurrent(draft: Draft) -> set[str]:
    conditions = [c for fact in draft.facts for c in fact.conditions if c.op == "="]
    names = {entry.name for condition in conditions for entry in entries(condition)}
    return {name for name in names for c in conditions if len(set(_moving(c, name))) > 1}


def _check_continues(draft: Draft, name: str, general: list[Fact]) -> None:
    conditions = [c for fact in general for c in fact.conditions if _moving(c, name)]
    steps = [c for c in conditions if len({e for e in entries(c) if e.name == name}) > 1]
    if not steps:
        return
    everywhere = [c.args[2] for f in draft.facts for c in f.conditions if c.op == "all"]
    others = [c for c in conditions + everywhere if c not in steps]
    relation = _relation_of_newest(steps[0], name) if len(steps) == 1 else None
    if relation == "=":
        # Where the first entries are given, conditions on the others only describe the sequence.
        equations = [c for f in draft.facts for c in f.conditions if c.op == "="]
        known = {c.args[0] for c in equations if c.args[0].name == name and is_constant(c.args[1])}
        shifts = [(affine(e.args[0]) or {}).get("", 0) for e in _moving(steps[0], name)]
        continues = not others or len(known) >= max(shifts) - min(shifts)
    else:
        sides = {(_relation_of_newest(c, name) or "=")[0] for c in others}
        continues = relation is not None and relation != "!=" and sides <= {relation[0]}
    if not continues or any(
        fact.integer and name in map(stem, fact.subjects) for fact in draft.facts
    ):
        raise _refuse(draft, name, "has conditions that no first few entries can show")


def _relation_of_newest(condition: Expr, name: str) -> str | None:
    """How the entry with the highest index, alone on its side, compares with the other side."""
    if condition.op not in MIRRORED:
        return None
    left, right = condition.args
    for side, other, relation in (
        (left, right, condition.op),
        (right, left, MIRRORED[condition.op]),
    ):
        if side.op == "entry" and side.name == name:
            gaps = [affine(side.args[0] - e.args[0]) for e in entries(other) if e.name == name]
            if all(gap and gap.keys() == {""} and gap[""] > 0 for gap in gaps):
                return relation
    return None


def _rename_index(draft: Draft, fact: Fact, name: str) -> None:
    """The n of "a_{n+1} = 2a_n for n >= 1" is not the n of the claim."""
    indices = _indices(fact, name)
    if len(indices) != 1:
        raise _refuse(draft, name, "has a condition with two indices")
    letter, place = var(indices.pop()), next(k for k, f in enumerate(draft.facts) if f is fact)
    own, renamed = draft.given[place], [fact]
    for placed in draft.given[max(place - 1, 0) : place] + draft.given[place + 1 : place + 3]:
        beside = (placed.sentence, placed.after_verb) == (own.sentence, own.after_verb)
        if beside and placed.fact.simple and placed.fact.subjects == [letter]:
            if own.after_verb and letter.name in draft.claimed_letters():
                raise _refuse(draft, name, "shares the range of its index with the claim")
            renamed.append(placed.fact)
    for each in renamed:
        values = {letter.name: var(_INDEX)}
        each.conditions = [substitute(condition, values) for condition in each.conditions]
        each.subjects = [substitute(subject, values) for subject in each.subjects]


def _last_claimed(draft: Draft, name: str) -> Affine:
    def highest(expr: Expr) -> list[Expr]:
        if expr.op == "entry" and expr.name == name:
            return [expr.args[0]]
        inner = [index for arg in expr.args for index in highest(arg)]
        if expr.op in BINDERS:
            return [substitute(i, {expr.name: end}) for i in inner for end in expr.args[:2]]
        return inner

    formulas = [c for fact in draft.claims for c in fact.conditions]
    formulas += [c for f in draft.facts for c in f.conditions if LAST not in walk(c)]
    forms = [affine(index) for formula in formulas for index in highest(formula)]
    known = [form for form in forms if form is not None and _INDEX not in form]
    letters = {letter for form in known for letter in form if letter}
    if None in forms or not known or len(letters) > 1:
        raise _refuse(draft, name, "is not used up to one last entry")
    letter = letters.pop() if letters else ""
    if letter and any(form.get(letter, 0) < 0 for form in known):
        raise _refuse(draft, name, "is not used up to one last entry")
    return max(known, key=lambda form: (form.get(letter, 0), form.get("", 0)))
