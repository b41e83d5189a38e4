"""Put what a text says of its triangle together, with the usual meaning for unnamed letters."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, cast

from curation.reading.draft import Draft
from curation.reading.errors import RESTATE, Unreadable
from curation.reading.facts import TriangleNote
from curation.reading.geometry import TRIPLES
from curation.statement.expr import TRIGONOMETRIC, Expr, free_variables, substitute, total, var
from curation.statement.model import Measure, Role, Triangle

_SHAPES = ("acute", "right", "obtuse", "non_obtuse")
_USUAL_LETTERS: dict[str, Role] = {
    "R": "circumradius",
    "r": "inradius",
    "s": "semiperimeter",
    "p": "semiperimeter",
    "S": "area",
    "Delta": "area",
}
_USUAL_STEMS: dict[str, Role] = {
    "m": "median",
    "h": "altitude",
    "r": "exradius",
    "l": "bisector",
    "w": "bisector",
}


def settle_triangle(draft: Draft, defined: set[str]) -> None:
    notes = [note for fact in draft.facts for note in fact.triangle]
    if not notes:
        return
    named: dict[str, tuple[str, ...]] = {}
    for note in notes:
        if note.names and named.setdefault(note.role, note.names) != note.names:
            raise _refuse(draft, "speaks of more than one triangle, or names a part twice")
        if note.names and len(note.names) != (3 if note.role in (*TRIPLES, "vertices") else 1):
            raise _refuse(draft, "does not name all three of a triangle's like parts")
    shapes = {note.role for note in notes if note.role in _SHAPES}
    if len(shapes) > 1 or not any(note.role in (*_SHAPES, "any") for note in notes):
        raise _refuse(draft, "does not speak of one triangle")
    vertices = named.pop("vertices", ())
    _free_the_constant(
        draft, named.get("angles", vertices or ("A", "B", "C")), named="angles" in named
    )
    if "angles" not in named:
        _refuse_segments(draft, set(vertices or "ABC") - {draft.constant or ""})
    _add_usual_letters(draft, named, vertices or ("A", "B", "C"), defined)
    sides, angles = named.pop("sides", ()), named.pop("angles", ())
    if not sides and (named or not angles):
        sides = ("a", "b", "c")
        if set(sides) & (draft.letters() | defined):
            raise _refuse(draft, "does not name the sides of its triangle")
    _check_facing(draft, notes, sides, angles)
    _letter_valued_measures(draft, named, sides)
    measures = [
        Measure(name, cast(Role, role), side)
        for role, names in sorted(named.items())
        for side, name in enumerate(names)
    ]
    letters = [*sides, *angles, *(measure.name for measure in measures)]
    if len(set(letters)) != len(letters) or draft.constant in letters:
        raise _refuse(draft, "uses one letter for two things")
    shape = cast(Any, shapes.pop() if shapes else "any")
    draft.triangle = Triangle(sides, angles, tuple(measures), shape)


def _refuse(draft: Draft, problem: str) -> Unreadable:
    span = [fact.span for fact in draft.facts if fact.triangle][-1]
    return draft.refuse("unsupported", span, problem, RESTATE)


def _refuse_segments(draft: Draft, vertices: set[str]) -> None:
    def is_segment(node: Expr) -> bool:
        bases = [factor.args[0] if factor.op == "pow" else factor for factor in node.args]
        ends = [base.op == "var" and base.name in vertices for base in bases]
        return node.op == "mul" and (True, True) in pairwise(ends)

    if any(map(is_segment, draft.nodes())):
        problem = "may hold the length of a segment or a product of angles"
        advice = 'Call the sides a, b, c, or say "Let A, B, C be the angles".'
        raise draft.refuse("ambiguous", draft.span_of(is_segment), problem, advice)


def _add_usual_letters(
    draft: Draft, named: dict[str, tuple[str, ...]], vertices: tuple[str, ...], defined: set[str]
) -> None:
    typed = {s.name for fact in draft.facts if fact.typed for s in fact.subjects}
    taken = {name for names in named.values() for name in names} | typed | defined
    free = draft.letters() - taken - {draft.constant}

    def adopt(role: str, names: tuple[str, ...]) -> None:
        if role not in named and free & set(names) and not taken & set(names):
            named[role] = names
            meaning = role if role[-1] == "s" or len(names) == 1 else f"{role}s"
            draft.assume(f"The triangle's {meaning}: {', '.join(names)}, as usual.")

    adopt("angles", vertices)
    adopt("angles", ("alpha", "beta", "gamma"))
    sides = tuple(vertex.lower() for vertex in vertices)
    adopt("sides", sides)
    for letter, role in _USUAL_LETTERS.items():
        adopt(role, (letter,))
    for letter, role in _USUAL_STEMS.items():
        adopt(role, tuple(f"{letter}_{side}" for side in named.get("sides", sides)))


def _check_facing(
    draft: Draft, notes: list[TriangleNote], sides: tuple[str, ...], angles: tuple[str, ...]
) -> None:
    for note in notes:
        labels = tuple(name.partition("_")[2] for name in note.names)
        shuffled = set(labels) == set(sides) and labels != sides
        if shuffled or (note.facing and note.facing not in (sides, angles, ("A", "B", "C"))):
            raise _refuse(draft, "lists the parts of the triangle in another order than its sides")
    usual = tuple(map(str.upper, sides))
    if sorted(angles) == sorted(usual) and angles != usual:
        raise _refuse(draft, "lists the angles of the triangle in another order than its sides")


def _letter_valued_measures(
    draft: Draft, named: dict[str, tuple[str, ...]], sides: tuple[str, ...]
) -> None:
    """A measure with a value but no letter ("with area 1") is named after its role until now."""
    for role in [role for role, names in named.items() if names == (role,)]:
        if role == "perimeter":
            del named[role]
            value = total(map(var, sides))
        else:
            usual = [letter for letter, meant in _USUAL_LETTERS.items() if meant == role]
            if usual[0] in draft.letters():
                raise _refuse(draft, "gives a measure a value in one place and a letter in another")
            named[role], value = (usual[0],), var(usual[0])
        draft.edit(lambda formula: substitute(formula, {role: value}))  # noqa: B023


def _free_the_constant(draft: Draft, angles: tuple[str, ...], *, named: bool) -> None:
    """Where C is both an angle and the constant, the angle is the one inside sin or cos."""
    old = draft.constant
    inside = {name for n in draft.nodes() if n.op in TRIGONOMETRIC for name in free_variables(n)}
    angles_occur = named or old in inside or draft.letters() & set(angles) - {old}
    if old is None or old not in angles or not angles_occur:
        return
    new = next(name for name in ("K", "M", "lambda", "mu") if name not in draft.letters())
    outside = 0

    def renamed(node: Expr) -> Expr:
        nonlocal outside
        if node.op in TRIGONOMETRIC:
            return node
        outside += node == var(old)
        return var(new) if node == var(old) else node.with_args(map(renamed, node.args))

    for fact in draft.claims:
        fact.conditions = list(map(renamed, fact.conditions))
    if outside != 1:
        raise _refuse(draft, f"uses {old} both for an angle and for the constant")
    for placed in draft.given:
        if placed.sentence == -1:  # What the request says about the constant.
            placed.fact.conditions = list(map(renamed, placed.fact.conditions))
            placed.fact.subjects = list(map(renamed, placed.fact.subjects))
    draft.constant = new
    draft.assume(f"{old} names an angle, so the constant is called {new}.")
