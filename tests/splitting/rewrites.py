"""Seeded ways to write an inequality otherwise, and near misses. Each gives None if it cannot."""

from dataclasses import replace
from fractions import Fraction

from curation.deriving.placement import candidates, with_constant
from curation.reading import Unreadable, read
from curation.statement.expr import (
    MIRRORED,
    ONE,
    WEAK,
    ZERO,
    Expr,
    compare,
    free_variables,
    number,
    product,
    rational_value,
    rewrite,
    sqrt,
    substitute,
    total,
    var,
    walk,
)
from curation.statement.ground import ground
from curation.statement.model import OPTION_RELATIONS, Question, Statement, Variable
from curation.statement.prose import question_text


def as_proof(question, answer):
    """The inequality that a row asserts, if it asserts one."""
    statement, relation = question.statement, question.relation
    if question.constant:
        if not isinstance(answer, Expr):
            return None
        statement = with_constant(question, answer)
    relation = relation or OPTION_RELATIONS.get(answer)
    return reread(Question("proof", statement, relation)) if relation in WEAK else None


def reread(question):
    try:
        return read(question_text(question))[0]
    except Unreadable:
        return None


def _with(question, **changes):
    return replace(question, statement=replace(question.statement, **changes))


def _everywhere(question, change):
    s = question.statement
    return _with(
        question,
        left=change(s.left),
        right=change(s.right),
        hypotheses=tuple(map(change, s.hypotheses)),
        definitions=tuple(replace(d, value=change(d.value)) for d in s.definitions),
    )


def _simple(question):
    """With sums written out, if it has only named variables."""
    s = question.statement
    if s.sequences or s.triangle or not s.variables or any(v.integer for v in s.variables):
        return None
    plain = ground(s)
    return _with(
        question, left=plain.left, right=plain.right, hypotheses=plain.hypotheses, definitions=()
    )


def _all_positive(question):
    s = question.statement
    return all(
        {compare(var(v.name), ">", 0), compare(var(v.name), ">=", 0)} & set(s.hypotheses)
        for v in s.variables
    )


def _terms(expr):
    return list(expr.args) if expr.op == "add" else [] if expr == ZERO else [expr]


def _negated(term):
    return term.args[0] if term.op == "neg" else -term


def renamed(question, draw):
    s = question.statement
    old = [v.name for v in s.variables if not v.integer] + [q.name for q in s.sequences]
    formulas = [s.left, s.right, *s.hypotheses, *(d.value for d in s.definitions)]
    taken = {node.name for f in formulas for node in walk(f)} - set(old)
    free = [letter for letter in "abcdpqtuvwxyz" if letter not in taken]
    if s.triangle or not 0 < len(old) <= len(free):
        return None
    new = dict(zip(old, draw.sample(free, len(old)), strict=True))

    def rename(node):
        named = node.op in ("var", "entry")
        return replace(node, name=new.get(node.name, node.name)) if named else node

    variables = [replace(v, name=new.get(v.name, v.name)) for v in s.variables]
    return _with(
        _everywhere(question, lambda expr: rewrite(expr, rename)),
        variables=tuple(sorted(variables, key=lambda v: v.name)),
        sequences=tuple(replace(q, name=new[q.name]) for q in s.sequences),
    )


def swapped(question, draw):
    s = question.statement
    return replace(
        _with(question, left=s.right, right=s.left), relation=MIRRORED[question.relation]
    )


def reordered(question, draw):
    def shuffle(node):
        unordered = node.op in ("add", "mul") and not node.style
        return node.with_args(draw.sample(node.args, len(node.args))) if unordered else node

    return _everywhere(question, lambda expr: rewrite(expr, shuffle))


def moved(question, draw):
    left, right = _terms(question.statement.left), _terms(question.statement.right)
    source, target = (left, right) if not right or (left and draw.random() < 0.5) else (right, left)
    target.append(_negated(source.pop(draw.randrange(len(source)))))
    return _with(question, left=total(left), right=total(right))


def _times(question, factor):
    s = question.statement
    left, right = (side if side == ZERO else factor * side for side in (s.left, s.right))
    return _with(question, left=left, right=right)


def scaled(question, draw):
    return _times(question, draw.choice([number(2), number(Fraction(3, 7)), number(12), sqrt(2)]))


def multiplied(question, draw):
    if not (question := _simple(question)):
        return None
    letters = [var(v.name) for v in question.statement.variables]
    factors = [ONE + draw.choice(letters) ** 2, total([*(x**2 for x in letters), number(3)])]
    factors += [total(letters), product(letters)] * _all_positive(question)
    return _times(question, draw.choice(factors))


def cleared(question, draw):
    """Each term is multiplied by the other terms' denominators."""
    if not (question := _simple(question)) or not _all_positive(question):
        return None
    sides = [_terms(question.statement.left), _terms(question.statement.right)]
    bottoms = list(dict.fromkeys(t.args[1] for side in sides for t in side if t.op == "div"))
    if not any(map(free_variables, bottoms)) or any(
        node.op in ("neg", "ln", "log", "sin", "cos") for b in bottoms for node in walk(b)
    ):
        return None

    def clear(term):
        top, bottom = term.args if term.op == "div" else (term, None)
        return product(f for f in (top, *(b for b in bottoms if b != bottom)) if f != ONE)

    left, right = (total(map(clear, side)) for side in sides)
    return _with(question, left=left, right=right)


def _degree(expr):
    """None unless it is homogeneous as written."""
    if not free_variables(expr):
        return 0
    if expr.op == "var":
        return 1
    degrees = [_degree(arg) for arg in expr.args]
    if None in degrees:
        return None
    if expr.op in ("pow", "root") and (exponent := rational_value(expr.args[1])):
        return degrees[0] * (exponent if expr.op == "pow" else 1 / exponent)
    if expr.op in ("add", "neg", "abs", "min", "max"):
        return degrees[0] if len(set(degrees)) == 1 else None
    return {"mul": sum(degrees), "div": degrees[0] - degrees[-1]}.get(expr.op)


def _homogeneous(question):
    if not (question := _simple(question)) or not _all_positive(question):
        return None
    s = question.statement
    pairs = [(s.left, s.right), *(h.args for h in s.hypotheses)]
    if len(s.variables) < 2 or any(h.op not in WEAK for h in s.hypotheses):
        return None
    degrees = [{_degree(side) for side in pair if side != ZERO} for pair in pairs]
    return question if all(len(d) == 1 and None not in d for d in degrees) else None


def normalised(question, draw):
    if not (question := _homogeneous(question)):
        return None
    s = question.statement
    letters = [var(v.name) for v in s.variables]
    form = draw.choice([total(letters), product(letters), total(x**2 for x in letters)])
    return _with(question, hypotheses=(*s.hypotheses, compare(form, "=", draw.choice([1, 3]))))


def substituted(question, draw):
    """Normalised, with the sum written as its value and b + c as 1 - a."""
    if not (question := _homogeneous(question)):
        return None
    s, value = question.statement, number(draw.choice([1, 3]))
    letters = [var(v.name) for v in s.variables]

    def shorten(node):
        if node.op != "add" or len(node.args) != len(set(node.args) & set(letters)):
            return node
        return total([value, *(-x for x in letters if x not in node.args)])

    left, right = rewrite(s.left, shorten), rewrite(s.right, shorten)
    if (left, right) == (s.left, s.right):
        left = substitute(left, {letters[0].name: total([value, *(-x for x in letters[1:])])})
    hypotheses = (*s.hypotheses, compare(total(letters), "=", value))
    return _with(question, left=left, right=right, hypotheses=hypotheses)


def constant_changed(question, draw):
    if not (candidate := next(candidates(question, question.relation), None)):
        return None
    bound, value = candidate.question, number(Fraction(draw.choice([11, 13, 17, 19]), 7))
    return Question("proof", with_constant(bound, value), bound.relation)


def hypothesis_rewritten(question, draw):
    def other(h):
        if h.op not in ("=", *WEAK) or "var" in (h.args[0].op, h.args[1].op):
            return h
        return compare(number(2) * h.args[1] - number(2) * h.args[0], MIRRORED[h.op], 0)

    hypotheses = tuple(map(other, question.statement.hypotheses))
    changed = hypotheses != question.statement.hypotheses
    return _with(question, hypotheses=hypotheses[::-1]) if changed else None


def radicals_split(question, draw):
    def split(node):
        if node.op != "root" or node.args[0].op not in ("mul", "div"):
            return node
        if any(inner.op == "neg" for inner in walk(node)):
            return node
        return node.args[0].with_args(node.with_args((a, node.args[1])) for a in node.args[0].args)

    if not (question := _simple(question)) or not _all_positive(question):
        return None
    changed = _everywhere(question, lambda expr: rewrite(expr, split))
    return changed if changed != question else None


def combined(question, draw):
    steps = [constant_changed, draw.choice([normalised, substituted]), cleared, moved, scaled]
    for step in [*(s for s in steps if draw.random() < 0.5), swapped, reordered, renamed]:
        question = step(question, draw) or question
    return question


def _one_changed(question, draw, change):
    """Change one node that lies inside a term, where no placement puts a constant."""
    if not (question := _simple(question)):
        return None
    s = question.statement
    nodes = [(node, new) for node in walk(s.left - s.right) if (new := change(node))]
    if not nodes:
        return None
    old, new = draw.choice(nodes)
    seen = []

    def once(node):
        seen.extend([node] * (node == old))
        return new if node == old and len(seen) == 1 else node

    return _with(question, left=rewrite(s.left, once), right=rewrite(s.right, once))


def inner_coefficient(question, draw):
    def change(node):
        k = {"div": 1, "root": 0, "pow": 0}.get(node.op)
        if k is None or (inner := node.args[k]).op != "add" or not free_variables(inner.args[0]):
            return None
        new = total([number(5) * inner.args[0], *inner.args[1:]])
        return node.with_args(new if j == k else arg for j, arg in enumerate(node.args))

    return _one_changed(question, draw, change)


def other_exponent(question, draw):
    def change(node):
        plain = node.op == "pow" and node.args[0].op == "var" and node.args[1].op == "num"
        return node.args[0] ** number(rational_value(node.args[1]) + 1) if plain else None

    return _one_changed(question, draw, change)


def other_hypothesis(question, draw):
    if not (question := _simple(question)) or len(question.statement.variables) < 2:
        return None
    s = question.statement
    first, second = (var(v.name) for v in draw.sample(s.variables, 2))
    return _with(question, hypotheses=(*s.hypotheses, compare(first, ">=", number(7) * second)))


REWRITES = (
    *(renamed, swapped, reordered, moved, scaled, multiplied, cleared, normalised, substituted),
    *(constant_changed, hypothesis_rewritten, radicals_split, combined),
)
NEAR_MISSES = (inner_coefficient, other_exponent, other_hypothesis)


def _put(question, draw, value):
    """`value` gives each positive variable's formula. Then the letters and sides change too."""
    if not (question := _simple(question)) or not _all_positive(question):
        return None
    letters = [var(v.name) for v in question.statement.variables]
    signs = {compare(x, relation, 0) for x in letters for relation in (">", ">=")}
    values = {x.name: value(x, k) for k, x in enumerate(letters)}
    question = _everywhere(question, lambda e: e if e in signs else substitute(e, values))
    return swapped(renamed(question, draw) or question, draw)


def reciprocals(question, draw):
    return _put(question, draw, lambda x, _: ONE / x)


def powers(question, draw):
    change = draw.choice([lambda x, _: x**2, lambda x, _: x**3, lambda x, _: sqrt(x)])
    return _put(question, draw, change)


def variables_scaled(question, draw):
    return _put(question, draw, lambda x, k: number(k + 2) * x)


def shifted(question, draw):
    if not (question := _simple(question)):
        return None
    values = {v.name: var(v.name) - draw.randint(1, 3) for v in question.statement.variables}
    return _everywhere(question, lambda e: substitute(e, values))


def eliminated(question, draw):
    """The last variable, by a sum or product of them all that is given."""
    if not (question := _simple(question)):
        return None
    s = question.statement
    *rest, last = letters = tuple(var(v.name) for v in s.variables)
    for h in s.hypotheses:
        given = h.op == "=" and rest and not free_variables(h.args[1])
        if given and h.args[0].args == letters and h.args[0].op in ("add", "mul"):
            value = h.args[1] - total(rest) if h.args[0].op == "add" else h.args[1] / product(rest)
            others = tuple(other for other in s.hypotheses if other != h)
            question = _with(question, hypotheses=others, variables=s.variables[:-1])
            return _everywhere(question, lambda e, value=value: substitute(e, {last.name: value}))
    return None


def ravi(question, draw):
    if not (s := question.statement).triangle or not s.triangle.sides or s.variables or s.sequences:
        return None
    plain, (x, y, z) = ground(s), map(var, s.triangle.sides)
    values = dict(zip(s.triangle.sides, (y + z, z + x, x + y), strict=True))
    given = [compare(v, ">", 0) for v in (x, y, z)]
    given += [substitute(h, values) for h in plain.hypotheses[6:]]
    sides = (substitute(side, values) for side in (plain.left, plain.right))
    variables = tuple(map(Variable, s.triangle.sides))
    return replace(question, statement=Statement(*sides, variables, tuple(given)))


def _raised(question, exponent):
    s = question.statement
    if ZERO in (s.left, s.right):
        return None
    return _with(question, left=s.left**exponent, right=s.right**exponent)


def squared(question, draw):
    return _raised(question, 2)


def inverted(question, draw):
    return _raised(question, -1)


def hypothesis_changed(question, draw):
    if not (question := _simple(question)) or len((s := question.statement).variables) < 2:
        return None
    other = compare(total(var(v.name) ** 5 for v in s.variables), "=", len(s.variables))
    return _with(question, hypotheses=(*(h for h in s.hypotheses if h.op != "="), other))


def two_at_once(question, draw):
    first = draw.choice([eliminated, ravi, reciprocals])(question, draw)
    return first and draw.choice([powers, variables_scaled, squared])(first, draw)


# These make relatives. Only the formulas matter: a relation may no longer hold.
SUBSTITUTIONS = (
    *(reciprocals, powers, variables_scaled, shifted, eliminated, ravi),
    *(squared, inverted, hypothesis_changed, two_at_once),
)
