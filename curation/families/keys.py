"""The keys by which an inequality finds its family, and the stricter key of equivalence.

A *form* key stands for one inequality, however it is written. A *pencil* key stands for all
that A >= C B becomes as C varies. Statements that share a key of either kind are one family.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from curation.deriving.constants import signed_terms
from curation.deriving.placement import MOST_PLACEMENTS, candidates, with_constant
from curation.families.cross_check import contradicts
from curation.statement.expr import WEAK, ZERO, Expr, free_variables, product, total, var, walk
from curation.statement.fingerprint import SIZES, digest, growth_key, rough_key, spelled_out
from curation.statement.ground import Plain
from curation.statement.labelling import Spelling
from curation.statement.model import Answer, Question, Statement
from curation.statement.normal import Form, normal_form
from curation.statement.ring import used

# No statement can use this name.
_OPEN = "?"
_PLAIN_NUMBER = ("num", "div", "mul", "root")
# A claim about n variables that is this large at one n is not spelled out at the next.
_TERMS_THAT_SUFFICE, _UNKNOWNS_THAT_SUFFICE = 40, 8
# Equivalent statements must also agree on the smallest n that they allow.
_ALL_SIZES = (1, 2, 3, *SIZES)


def family_keys(question: Question, answer: Answer | None = None) -> set[str]:
    """The keys of a question as it was read. A bound without an answer has only its pencil."""
    if not question.constant:
        return statement_keys(question.statement) | _pencil_keys(islice(_placed(question), 1))
    keys = _pencil_keys([question])
    if isinstance(answer, Expr):
        stated = replace(question, statement=with_constant(question, answer), constant=None)
        keys |= family_keys(stated)
    return keys


def statement_keys(statement: Statement) -> set[str]:
    """Its form, and the pencils of a constant that is added or that multiplies a side."""
    left, right, constant = statement.left, statement.right, var(_OPEN)
    terms = signed_parts(left, 1) + signed_parts(right, -1)
    added, taken = (total(t for s, t in terms if s == sign and t != ZERO) for sign in (1, -1))
    opened = dict.fromkeys(
        [(left, right + constant), (left, constant * right), (added, constant * taken)]
    )
    growth = None if statement.sequences else growth_key(statement)
    pencils = (_key(replace(statement, left=a, right=b), _OPEN) for a, b in opened)
    return {_key(statement, None) or rough_key(statement), *filter(None, [*pencils, growth])}


def possible_keys(question: Question, answer: Answer | None = None) -> set[str]:
    """The pencils of every place where a bound item could have its constant."""
    if question.constant:
        if not isinstance(answer, Expr):
            return set()
        question = replace(question, statement=with_constant(question, answer), constant=None)
    return _pencil_keys(islice(_placed(question), MOST_PLACEMENTS))


@dataclass(frozen=True, slots=True)
class Equivalence:
    # Equal if the domains are, boundaries too, and the gaps differ by `sign` and a positive factor.
    key: str
    sign: int
    # Two statements share one of these if that factor is in plain sight: a denominator, a monomial,
    # the scale, or a factor of both sides. To find any other is to solve a different problem.
    numerators: frozenset[str]


def equivalence(statement: Statement) -> Equivalence | None:
    keys, signs, last = [], [], None
    for plain in spelled_out(statement, _ALL_SIZES):
        if (form := _confirmed(plain, None)) is None:
            return None
        if form.telling:
            spelling = Spelling(form, [form.core], boundary=True)
            core, sign = spelling.unsigned(form.core * form.ring.split(form.gap.bottom)[1])
            keys.append((core, spelling.domain()))
            signs.append(sign)
            last = form
    if last is None:
        return None
    key = digest(keys, [sign * signs[-1] for sign in signs])
    return Equivalence(key, signs[-1], frozenset(_numerators(last)))


def _numerators(form: Form) -> Iterator[str]:
    scale = form.scale.top * form.scale.bottom
    for visible in (scale, scale * form.shared):
        numerator = form.core
        for factor, count in form.ring.split(form.gap.top)[0]:
            if len(factor) > 1 and visible.gcd(factor).is_constant():
                numerator *= factor**count
        yield Spelling(form, [numerator]).unsigned(numerator)[0]


def signed_parts(side: Expr, sign: int) -> list[tuple[int, Expr]]:
    """A number that multiplies the whole side goes into each term."""
    factors = side.args if side.op == "mul" else ()
    sums = [factor for factor in factors if factor.op == "add"]
    numbers = [factor for factor in factors if factor.op != "add"]
    if len(sums) == 1 and all(node.op in _PLAIN_NUMBER for n in numbers for node in walk(n)):
        return [(own, product([*numbers, term])) for own, term in signed_parts(sums[0], sign)]
    return [(own * sign, term) for own, term in signed_terms(side)]


def _placed(question: Question) -> Iterator[Question]:
    # Where the constant goes depends on which side is the smaller, so try both if none is said.
    relations = [question.relation] if question.relation in WEAK else [">=", "<="]
    for relation in filter(None, relations):
        yield from (candidate.question for candidate in candidates(question, relation))


def _pencil_keys(bounds: Iterable[Question]) -> set[str]:
    return {_key(b.statement, b.constant) or rough_key(b.statement) for b in bounds}


# A problem's claim, its bound and its duplicates ask for the same keys.
@lru_cache(maxsize=256)
def _key(statement: Statement, constant: str | None) -> str | None:
    spelled = []
    for plain in spelled_out(statement):
        form = _confirmed(plain, constant)
        if form is None:
            break
        spelled.append(_spelled(form))
        if len(form.core) > _TERMS_THAT_SUFFICE or len(plain.variables) > _UNKNOWNS_THAT_SUFFICE:
            break
    return digest(spelled) if spelled else None


def _confirmed(plain: Plain, constant: str | None) -> Form | None:
    formulas = (plain.left, plain.right, *plain.hypotheses)
    # A source's answer may bring letters that its statement never declared.
    if not all(free_variables(f) <= {*plain.variables, constant} for f in formulas):
        return None
    try:
        form = normal_form(plain, constant)
    except ArithmeticError:
        return None
    if constant == _OPEN and not _is_pencil(form):
        return None
    return None if contradicts(form, plain) else form


def _is_pencil(form: Form) -> bool:
    if form.constant is None or not form.telling or form.core.degrees()[form.constant] != 1:
        return False
    inner = [part for a in form.ring.atoms.values() for r in a.args for part in (r.top, r.bottom)]
    if any(form.constant in used(poly) for poly in inner + [c.poly for c in form.conditions]):
        return False
    # If nothing else varies, both sides are multiples of one formula.
    return len(used(form.core)) > 1 and not form.core.subs({form.constant: 0}).is_zero()


def _spelled(form: Form) -> Sequence[str]:
    if _is_pencil(form):
        parts = [form.core.subs({form.constant: 0}), form.core.derivative(form.constant)]
        spelling = Spelling(form, parts)
        return "pencil", spelling.span(), spelling.domain()
    spelling = Spelling(form, [form.core])
    return "form", spelling.unsigned(form.core)[0], spelling.domain()
