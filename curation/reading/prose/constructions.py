"""Words that stand for formulas: a permutation, the sides of a polygon, a mean."""

from __future__ import annotations

from curation.reading.errors import RESTATE
from curation.reading.formulas.terms import Terms
from curation.reading.lexing.phrases import Phrase
from curation.reading.prose.conditions import SEPARATOR, starts_list, term_list
from curation.reading.prose.facts import Fact, Item, is_name, related
from curation.reading.prose.nouns import aggregated, aggregated_as, several
from curation.statement.expr import (
    ONE,
    ZERO,
    Expr,
    call,
    free_variables,
    number,
    product,
    sqrt,
    total,
    var,
)
from curation.statement.indices import at_index, shifted
from curation.statement.triangle import rotations

_PERMUTATION = Phrase(
    "[a | an | any | all | every | some | their] [arbitrary] (permutation(s) | rearrangement(s))"
)
_OF = Phrase("of [the [numbers]]")
_SIDES_OF = Phrase(
    "[the] ([lengths of [the]] sides | side lengths) of (a | an) [given | arbitrary] [convex]"
)
_CORNERS = {"quadrilateral": 4, "pentagon": 5, "hexagon": 6}
_POLYGON = Phrase(f"polygon | [-] gon | {' | '.join(_CORNERS)}")
_AREA = Phrase("the area of (a | the) triangle with (sides | side lengths)")
_TOTAL = Phrase(
    """(the | their) ((sum | product) [of [the] (squares | cubes | reciprocals)]
        | (arithmetic | geometric | harmonic) mean | average)"""
)
_OF_THESE = Phrase("of (these | those | the) numbers")


def construction(terms: Terms, fact: Fact, earlier: list[Item]) -> bool:
    """What follows "b_1, ..., b_n is" or "S is". Its conditions are added to the fact."""
    cursor, start = terms.cursor, terms.cursor.position
    if not (fact.subjects and all(map(is_name, fact.subjects))):
        return False
    for rule in (_permutation, _polygon, _area, _total):
        if (conditions := rule(terms, fact.subjects, earlier)) is not None:
            fact.conditions += conditions
            fact.declares = True
            if rule in (_area, _total):
                fact.simple, fact.subjects = False, []
            else:
                fact.typed = fact.real = True
            return True
        cursor.position = start
    return False


def _last_list(earlier: list[Item]) -> list[Expr]:
    """What "their" and "these numbers" point at."""
    facts = (item for item in reversed(earlier) if isinstance(item, Fact) and item.simple)
    return next((f.subjects for f in facts if f.subjects[1:] or f.subjects[0].op == "each"), [])


def _permutation(terms: Terms, subjects: list[Expr], earlier: list[Item]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_PERMUTATION):
        return None
    if cursor.keys[start] == "their":
        return _rearranging(terms, subjects, _last_list(earlier), start)
    if not (cursor.accept(_OF) and starts_list(terms)):
        return None
    return _rearranging(terms, subjects, term_list(terms), start)


def named_permutation(terms: Terms, earlier: list[Item]) -> list[Fact]:
    """As in "any permutation (c_1, ..., c_n) of (b_1, ..., b_n)"."""
    cursor, start = terms.cursor, terms.cursor.position
    if not (cursor.accept(_PERMUTATION) and starts_list(terms)):
        return []
    subjects = term_list(terms)
    if cursor.keys[start] == "their":
        lists = [i.subjects for i in earlier if isinstance(i, Fact) and i.subjects]
        others = lists[-1] if lists else []
    elif cursor.accept(_OF) and starts_list(terms):
        others = term_list(terms)
    else:
        return []
    conditions = _rearranging(terms, subjects, others, start)
    return [Fact(cursor.span(start), conditions, subjects, True, True, real=True, declares=True)]


def _rearranging(terms: Terms, new: list[Expr], old: list[Expr], start: int) -> list[Expr]:
    new, old = several(terms, new, start), several(terms, old, start)
    # n numbers are a permutation of n others exactly if their first n power sums agree.
    if new[0].op == old[0].op == "each" and new[0].args[:2] == old[0].args[:2]:
        power, (first, last) = terms.new_index(), new[0].args[:2]
        sums = [Expr("sum", (first, last, r.args[2] ** power), r.name) for r in (new[0], old[0])]
        size = shifted(last - first, 1)
        return [Expr("all", (ONE, size, call("=", *sums)), power.name, "permutation")]
    if len(new) != len(old) or "each" in (new[0].op, old[0].op):
        raise terms.cursor.refuse("unsupported", start, "needs two lists of one length", RESTATE)
    terms.cursor.assume("A permutation is stated by its equal power sums.")
    return [
        call("=", *(total(x**k if k > 1 else x for x in numbers) for numbers in (new, old)))
        for k in range(1, len(new) + 1)
    ]


def _polygon(terms: Terms, subjects: list[Expr], _: list[Item]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if not cursor.accept(_SIDES_OF):
        return None
    corners = var(cursor.advance().text) if cursor.token.kind == "letter" else None
    if not cursor.accept(_POLYGON):
        return None
    if count := _CORNERS.get(cursor.peek(-1).text):
        corners = number(count)
    run = several(terms, subjects, start)[0]
    size = shifted(run.args[1] - run.args[0], 1) if run.op == "each" else number(len(subjects))
    if corners not in (None, size):
        return None
    positive = [related(subject, ">", ZERO) for subject in subjects]
    if run.op != "each":
        return positive + [related(total(rest), ">", side) for side, *rest in rotations(subjects)]
    index = terms.new_index()
    longest = related(
        number(2) * at_index(run.args[2], run.name, index), "<", aggregated("sum", [run])
    )
    enough = [related(size, ">=", number(3))] if free_variables(size) else []
    return [*positive, *enough, Expr("all", (*run.args[:2], longest), index.name)]


def _area(terms: Terms, subjects: list[Expr], _: list[Item]) -> list[Expr] | None:
    """Of a second triangle, whose sides are formulas in those of the first."""
    if len(subjects) != 1 or not (terms.cursor.accept(_AREA) and terms.starts_term()):
        return None
    sides = [terms.sum()]
    while len(sides) < 3 and terms.cursor.accept(SEPARATOR) and terms.starts_term():
        sides.append(terms.sum())
    if len(sides) != 3 or all(map(is_name, sides)):
        return None
    turns = rotations(sides)
    heron = sqrt(product([total(sides), *(total([b, c, -a]) for a, b, c in turns)])) / 4
    return [related(subjects[0], "=", heron), *(related(b + c, ">", a) for a, b, c in turns)]


def _total(terms: Terms, subjects: list[Expr], earlier: list[Item]) -> list[Expr] | None:
    cursor, start = terms.cursor, terms.cursor.position
    if len(subjects) != 1 or subjects[0].op == "each" or not cursor.accept(_TOTAL):
        return None
    words = cursor.keys[start : cursor.position]
    if words[0] == "their" or cursor.accept(_OF_THESE):
        numbers = _last_list(earlier)
    elif cursor.accept(_OF) and terms.starts_term():
        numbers = term_list(terms)
    else:
        return None
    run = several(terms, numbers, start)[0]
    size = shifted(run.args[1] - run.args[0], 1) if run.op == "each" else number(len(numbers))
    if "geometric" in words:
        value = call("root", aggregated("prod", numbers), size)
    elif "harmonic" in words:
        value = size / aggregated_as(["reciprocals"], numbers)
    else:
        value = aggregated_as(words, numbers)
        value = value / size if {"arithmetic", "average"} & set(words) else value
    return [related(subjects[0], "=", value)]
