"""Phrases about a triangle: its shape, and the letters for its sides, angles and measures."""

from __future__ import annotations

from curation.reading.errors import RESTATE
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.conditions import SEPARATOR, formula, term_list
from curation.reading.prose.facts import Fact, TriangleNote, is_name, related
from curation.reading.prose.predicates import bounds_on
from curation.statement.bounds import is_constant
from curation.statement.expr import ONE, Expr, var

_SOME = "[a | an | the | any | every | each | all | this | that | its] [given | arbitrary | such]"
_TRIANGLE = Phrase(
    f"{_SOME} [nondegenerate | non degenerate]"
    " [(acute | obtuse | right | non obtuse | nonobtuse) [angled]] triangle(s) [triangle]"
)
_LENGTHS = "[(length(s) | measure(s)) of [the | its]] [three] [respective | corresponding]"
_ROLES = {
    role: Phrase(f"[the | its | whose] [three] {_LENGTHS} ({words})")
    for role, words in {
        "sides": "[opposite] (side(s) [length(s)] | sidelengths | edges)",
        "legs": "[two] (legs | catheti)",
        "hypotenuse": "hypotenuse",
        "angles": "[opposite | interior | internal] angle(s)",
        "median": "median(s)",
        "altitude": "altitude(s) | height(s)",
        "bisector": "[internal | interior] [angle] bisector(s) [of the [respective] angles]",
        "exradius": "exradius | exradii",
        "semiperimeter": "semiperimeter | (semi | half [the]) perimeter",
        "perimeter": "perimeter",
        "area": "area",
        "circumradius": "circumradius| radius of [the | its] (circumcircle | circumscribed circle)",
        "inradius": "inradius | radius of (the | its) (incircle | inscribed circle)",
    }.items()
}
TRIPLES = ("sides", "angles", "median", "altitude", "bisector", "exradius")
# How many letters each role takes, if not one.
SIZES = {**dict.fromkeys((*TRIPLES, "vertices"), 3), "legs": 2}
_OF = Phrase("of | in")
_FACING = Phrase("(to | opposite [to]) [the] [side(s) | angle(s)]")
_RESPECTIVELY = Phrase("[,] respectively")
_IS = Phrase("are | is | be [severally] | of length(s) | equal(s) [to] | = | of")
_HAVING, _UNIT = Phrase("of"), Phrase("unit")
_FORMS = Phrase("[can] form")


def name_of(subject: Expr) -> str:
    """The plain name of a letter with a subscript that is only a label, as in h_a or x_1."""
    return f"{subject.name}_{subject.args[0].name}" if subject.op == "entry" else subject.name


def _names(terms: Terms, subjects: list[Expr], start: int) -> tuple[str, ...]:
    if not all(is_name(s) and s.op != "each" and not (s.args and s.args[0].args) for s in subjects):
        problem = "names a part of the triangle by more than a letter"
        raise terms.cursor.refuse("unsupported", start, problem, RESTATE)
    return tuple(map(name_of, subjects))


def _vertices(terms: Terms) -> list[TriangleNote]:
    cursor = terms.cursor
    letters = [cursor.peek(k) for k in range(3)]
    if not all(t.kind == "letter" and t.text.isupper() and len(t.text) == 1 for t in letters):
        return []
    cursor.position += 3
    return [TriangleNote("vertices", tuple(token.text for token in letters))]


def triangle(terms: Terms) -> list[TriangleNote]:
    """As in "an acute triangle ABC"."""
    cursor, start = terms.cursor, terms.cursor.position
    if cursor.token.text == "Delta":
        cursor.advance()
        named = _vertices(terms)
        cursor.position = cursor.position if named else start
        return [TriangleNote("any"), *named] if named else []
    if not cursor.accept(_TRIANGLE):
        return []
    words = set(cursor.keys[start : cursor.position])
    shape = next((word for word in ("acute", "obtuse", "right") if word in words), "any")
    if "nonobtuse" in words or (shape == "obtuse" and "non" in words - {"degenerate"}):
        shape = "non_obtuse"
    if cursor.token.text == "Delta":
        cursor.advance()
    return [TriangleNote(shape), *_vertices(terms)]


def _role(terms: Terms) -> str | None:
    cursor = terms.cursor
    ends = {
        role: phrase.match(cursor.keys, cursor.position) or 0 for role, phrase in _ROLES.items()
    }
    role = max(ends, key=lambda role: ends[role])
    cursor.position = ends[role] or cursor.position
    return role if ends[role] else None


def _of_triangle(terms: Terms) -> list[TriangleNote]:
    cursor, mark = terms.cursor, terms.cursor.position
    if cursor.accept(_OF) and (notes := triangle(terms) or _vertices(terms)):
        return notes
    cursor.position = mark
    return []


def named_parts(terms: Terms, subjects: list[Expr]) -> list[TriangleNote]:
    """What follows "a, b, c are": "the sides of a triangle", "its area and inradius"."""
    cursor, start = terms.cursor, terms.cursor.position
    cursor.accept(_FORMS)
    notes = triangle(terms)
    mark = cursor.position
    if notes:
        cursor.take(",")  # Chinese names the triangle first.
    roles = []
    while (role := _role(terms)) is not None:
        roles.append(role)
        mark = cursor.position
        if sum(SIZES.get(r, 1) for r in roles) >= len(subjects):
            break
        cursor.accept(SEPARATOR)
    cursor.position = mark
    if not roles:
        if notes and len(subjects) == 1 and subjects[0].op == "mul":
            return [*notes, TriangleNote("vertices", _names(terms, [*subjects[0].args], start))]
        if notes and cursor.keys[start] in ("form", "can"):
            return [*notes, TriangleNote("sides", _names(terms, subjects, start))]
        cursor.position = start
        return []
    names = _names(terms, subjects, start)
    facing: tuple[str, ...] = ()
    notes += _of_triangle(terms)
    if cursor.accept(_FACING) and terms.starts_term():
        facing = _names(terms, term_list(terms, len(names)), start)
    notes += _of_triangle(terms)
    cursor.accept(_RESPECTIVELY)
    for role in roles:
        size = len(names) if role in TRIPLES and len(roles) == 1 else SIZES.get(role, 1)
        notes.append(TriangleNote(role, names[:size], facing))
        names = names[size:]
    if names:
        problem = "names fewer parts of the triangle than there are letters"
        raise cursor.refuse("garbled", start, problem, "Name one part for each letter.")
    return notes


def triangle_clause(terms: Terms) -> Fact | None:
    """A clause that starts with the triangle or a part: "triangle ABC", "sides a, b, c"."""
    cursor, start = terms.cursor, terms.cursor.position
    if notes := triangle(terms):
        return Fact(cursor.span(start), triangle=notes, declares=True)
    if not terms.about_triangle:
        return None
    having, unit = cursor.accept(_HAVING), cursor.accept(_UNIT)
    if (role := _role(terms)) is None or ((having or unit) and role in TRIPLES):
        return None
    if unit:
        return _measuring(terms, role, ONE, start)
    if both := _two_roles(terms, role, start):
        return both
    notes = _of_triangle(terms)
    facing: tuple[str, ...] = ()
    if role == "sides" and cursor.accept(_FACING) and terms.starts_term():
        facing = _names(terms, term_list(terms, 3), start)
    if role not in SIZES and (bounded := _bounded_measure(terms, role, start)):
        bounded.triangle += notes
        return bounded
    cursor.accept(_IS)
    if not terms.starts_term():
        cursor.position = start
        return None
    said = formula(terms, most=SIZES.get(role, 1))
    subjects = said.subjects
    if role not in SIZES and said.is_bare and is_constant(subjects[0]):
        fact = _measuring(terms, role, subjects[0], start)
    else:
        # "Inradius r = 1" and "sides a <= b <= c" both name and compare.
        subjects = subjects if role in SIZES else subjects[:1]
        note = TriangleNote(role, _names(terms, subjects, start), facing)
        fact = Fact(cursor.span(start), said.conditions, subjects, triangle=[note], declares=True)
    fact.triangle = [*notes, *fact.triangle, *_of_triangle(terms)]
    cursor.accept(_RESPECTIVELY)
    fact.span = cursor.span(start)
    return fact


def _two_roles(terms: Terms, first: str, start: int) -> Fact | None:
    """The rest of "the circumradius and inradius are R and r"."""
    cursor, mark = terms.cursor, terms.cursor.position
    second = _role(terms) if first not in SIZES and cursor.accept(SEPARATOR) else None
    notes = _of_triangle(terms)
    if second and second not in SIZES and cursor.accept(_IS) and terms.starts_term():
        subjects = term_list(terms, 2)
        if len(subjects) == 2:
            names = _names(terms, subjects, start)
            notes += [TriangleNote(first, names[:1]), TriangleNote(second, names[1:])]
            cursor.accept(_RESPECTIVELY)
            return Fact(cursor.span(start), subjects=subjects, triangle=notes, declares=True)
    cursor.position = mark
    return None


def _bounded_measure(terms: Terms, role: str, start: int) -> Fact | None:
    """The rest of "perimeter at most 2"."""
    cursor, mark = terms.cursor, terms.cursor.position
    cursor.accept(_IS)
    if cursor.token.kind == "word" and (conditions := bounds_on(terms, [var(role)], start)):
        fact = _measuring(terms, role, ONE, start)
        fact.conditions = conditions
        return fact
    cursor.position = mark
    return None


def _measuring(terms: Terms, role: str, value: Expr, start: int) -> Fact:
    """As in "with area 1": the measure has a value but no letter."""
    span, notes = terms.cursor.span(start), [TriangleNote(role, (role,))]
    return Fact(span, [related(var(role), "=", value)], [var(role)], triangle=notes, declares=True)
