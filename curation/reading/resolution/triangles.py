"""Put what a text says of its triangle together, with the usual meaning for unnamed letters."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, cast

from curation.reading.errors import RESTATE, Unreadable
from curation.reading.prose.account import Use
from curation.reading.prose.facts import SHAPES, TriangleNote
from curation.reading.prose.geometry import SIZES
from curation.reading.resolution.draft import Draft
from curation.reading.roles.placing import Placed
from curation.statement.bounds import is_constant
from curation.statement.expr import (
    RELATIONS,
    TRIGONOMETRIC,
    ZERO,
    Expr,
    compare,
    free_variables,
    rational_value,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.model import Measure, Role, Triangle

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


_MOST_RADIANS = 4
_DEFINING = frozenset({"let", "define", "set", "put", "denote", "write", "where", "here"})


def triangle_parts(draft: Draft) -> set[str]:
    """The letters that belong to the triangle, so that an equation cannot define them."""
    notes = [note for fact in draft.facts for note in fact.triangle]
    if not notes:
        return set()
    named = {note.role: note.names for note in notes if note.names}
    angles = named.get("angles") or (*named.get("vertices", "ABC"), "alpha", "beta", "gamma")
    sides = named.get("sides") or tuple(v.lower() for v in named.get("vertices", "ABC"))
    usual = {letter for letter, role in _USUAL_LETTERS.items() if role not in named}
    usual |= {
        f"{s}_{side}" for s, role in _USUAL_STEMS.items() for side in sides if role not in named
    }
    parts = {name for role, names in named.items() if role != "vertices" for name in names}
    # The others are as often the name of a formula, as in S = a^2 + b^2 + c^2.
    parts |= {*sides, *usual} - {"S", "s", "p"}
    for placed in draft.given:
        for head, value in (c.args for c in placed.fact.conditions if c.op == "="):
            if head.op != "var" or head.name in parts or placed.fact.label:
                continue
            if (head.name in angles and _is_angle(value, angles)) or (
                head.name in usual and _restricts(draft, placed, head.name, value, sides)
            ):
                parts.add(head.name)
    return parts


def _is_angle(value: Expr, angles: tuple[str, ...]) -> bool:
    plain = not any(node.op in TRIGONOMETRIC for node in walk(value))
    return plain and free_variables(value) <= set(angles)


def _restricts(
    draft: Draft, placed: Placed, name: str, value: Expr, sides: tuple[str, ...]
) -> bool:
    """Whether S = ... says something of the area, and does not merely name a formula."""
    if is_constant(value):
        return True
    if name != "S" and free_variables(value) == set(sides):
        return False
    others = [fact for fact in draft.facts + draft.claims if fact is not placed.fact]
    if not any(name in free_variables(c) for fact in others for c in fact.conditions):
        return True  # Nobody names a formula that is never used.
    if not _DEFINING.isdisjoint(placed.opening):
        return False
    problem = f"may define {name}, or be a condition on the triangle's {_USUAL_LETTERS[name]}"
    advice = f'Write "Let {name} = ...", or say what {name} is.'
    raise draft.refuse("ambiguous", placed.fact.span, problem, advice)


def resolve_triangle(draft: Draft, defined: set[str]) -> None:
    notes = [note for fact in draft.facts for note in fact.triangle]
    if not notes:
        return
    for fact in draft.facts:
        # "BC = a" has become a = a.
        if naming := [c for c in fact.conditions if c.op == "=" and c.args[0] == c.args[1]]:
            fact.conditions, fact.subjects = [c for c in fact.conditions if c not in naming], []
            draft.spent.append(Use(fact.span, "definition"))
    named: dict[str, tuple[str, ...]] = {}
    for note in notes:
        if note.names and named.setdefault(note.role, note.names) != note.names:
            raise _refuse(draft, "speaks of more than one triangle, or names a part twice")
        if note.names and len(note.names) != SIZES.get(note.role, 1):
            raise _refuse(draft, "does not name all three of a triangle's like parts")
    shapes = {note.role for note in notes if note.role in SHAPES}
    if len(shapes) > 1 or not any(note.role in (*SHAPES, "any") for note in notes):
        raise _refuse(draft, "does not speak of one triangle")
    vertices = named.pop("vertices", ())
    if "hypotenuse" in named or "legs" in named:
        _place_right_angle(draft, named, shapes)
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
    _check_angles_have_units(draft, angles)
    shape = cast(Any, shapes.pop() if shapes else "any")
    draft.triangle = Triangle(sides, angles, tuple(measures), shape)


def _place_right_angle(draft: Draft, named: dict[str, tuple[str, ...]], shapes: set[str]) -> None:
    legs, longest = named.pop("legs", ()), named.pop("hypotenuse", ())
    sides = named.setdefault("sides", tuple(sorted(legs + longest)))
    legs = legs or tuple(side for side in sides if side not in longest)
    longest = longest or tuple(side for side in sides if side not in legs)
    if (
        sorted(legs + longest) != sorted(sides)
        or (len(legs), len(longest)) != (2, 1)
        or shapes - {"right"}
    ):
        raise _refuse(draft, "does not name both legs and the hypotenuse of a right triangle")
    shapes.clear()
    draft.add(compare(total(var(leg) ** 2 for leg in legs), "=", var(longest[0]) ** 2))


def _refuse(draft: Draft, problem: str) -> Unreadable:
    span = [fact.span for fact in draft.facts if fact.triangle][-1]
    return draft.refuse("unsupported", span, problem, RESTATE)


def _check_angles_have_units(draft: Draft, angles: tuple[str, ...]) -> None:
    for fact in draft.facts + draft.claims:
        for sides in (c.args for c in fact.conditions if c.op in RELATIONS):
            large = any((rational_value(side) or 0) > _MOST_RADIANS for side in sides)
            if large and any(side.op == "var" and side.name in angles for side in sides):
                problem = "compares an angle with a number that may be meant as degrees"
                raise draft.refuse("ambiguous", fact.span, problem, r"Write 60^\circ or \pi/3.")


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
    # Nobody says of an inradius that it is positive.
    signed = (
        f for f in draft.facts if [c.args[1:] for c in f.conditions] == [(ZERO,)] and f.simple
    )
    typed |= {subject.name for fact in signed for subject in fact.subjects} & _USUAL_LETTERS.keys()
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
