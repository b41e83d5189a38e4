"""Exact signs at points and along paths, roots, and intervals."""

import math
from fractions import Fraction

import pytest
from flint import fmpq, fmpq_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.statement.expr import number
from curation.verification.checker import roots
from curation.verification.checker.errors import Undefined
from curation.verification.checker.exact import Valuation, constant_sign
from curation.verification.checker.intervals import compile_intervals
from curation.verification.checker.paths import Path
from tests.verification.formulas import formula, point

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2)", 0),
        ("root(2 + sqrt(5), 3) + root(2 - sqrt(5), 3) - 1", 0),
        ("sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2) - 1/10**900", -1),
        ("algebraic(2, 1, -3, 0, 1)**3 - 3*algebraic(2, 1, -3, 0, 1) + 1", 0),
        ("sqrt(10**40 + 1) - 10**20", 1),
        ("root(-8, 3) + 2", 0),
        ("0**0 - 1", 0),
        ("cos(pi/3) - 1/2", 0),
        ("exp(1) - e", 0),
        ("22/7 - pi", 1),
        ("floor(sqrt(2)*sqrt(2)) - 2", 0),
        ("max(1, sqrt(2)) - min(2, sqrt(2))", 0),
    ],
)
def test_the_sign_of_a_number(text, sign):
    assert constant_sign(formula(text)) == sign


@pytest.mark.parametrize(
    "text",
    ["1/(sqrt(3 + 2*sqrt(2)) - 1 - sqrt(2))", "sqrt(1 - sqrt(2))", "tan(pi/2)", "ln(0)", "0*(1/0)"],
)
def test_an_undefined_value_is_never_given_a_sign(text):
    with pytest.raises(Undefined):
        constant_sign(formula(text))


def test_a_point_must_satisfy_an_equation_exactly():
    on_circle = formula("x**2 + y**2 == 1")
    assert Valuation(point(x="1/2", y="sqrt(3)/2")).holds(on_circle)
    assert not Valuation(point(x="1/2", y="8660254037844386/10**16")).holds(on_circle)


@pytest.mark.parametrize(
    ("text", "sign", "vanishes"),
    [
        ("x - 10**50 * x**2", 1, True),
        ("sqrt(1 + x) - 1 - x/2", -1, True),
        ("1/x - 10**50", 1, False),
        ("(sqrt(1 + x) - 1)/x", 1, False),
        ("(1 + x)**2 - 1 - 2*x - x**2", 0, True),
    ],
)
def test_signs_and_limits_along_a_path(text, sign, vanishes):
    path = Path(point(x="epsilon"))
    assert (path.sign(formula(text)), path.tends_to_zero(formula(text))) == (sign, vanishes)


@seeded
@given(
    st.lists(st.fractions(-9, 9, max_denominator=8), max_size=4),
    st.sets(st.sampled_from([2, 3, 50])),
)
def test_roots_are_counted_and_separated(rationals, squares):
    poly = fmpq_poly([1, 0, 1])
    for root in rationals:
        poly *= fmpq_poly([-root.numerator, root.denominator])
    for square in squares:
        poly *= fmpq_poly([-square, 0, 1])
    every = {*map(float, rationals), *(s * math.sqrt(q) for q in squares for s in (1, -1))}
    inside = sorted(root for root in every if root > -2)
    samples = [float(x) for x in roots.separating_points([poly], fmpq(-2), None)]
    assert roots.sturm_count(poly, fmpq(-2), None) == len(inside) == len(samples) - 1
    assert all(a < root < b for a, root, b in zip(samples, inside, samples[1:], strict=False))


@seeded
@given(
    st.sampled_from(
        [
            "x*(1 - x)/3",
            "1/x - x**2",
            "x**x",
            "sqrt(x) - root(x, 3)",
            "abs(x)**3 - x**-2",
            "exp(x)*sin(x) - ln(x)",
        ]
    ),
    st.lists(st.integers(-40, 40), min_size=3, max_size=3).map(sorted),
)
def test_an_interval_holds_every_value(text, eighths):
    low, x, high = (Fraction(k, 8) for k in eighths)
    least, most = compile_intervals(formula(text), ["x"])([(float(low), float(high))])
    at = Valuation({"x": number(x)})
    try:
        at.value(formula(text))
    except Undefined:
        return
    assert least == -math.inf or at.sign(formula(text) - number(Fraction(least))) >= 0
    assert most == math.inf or at.sign(formula(text) - number(Fraction(most))) <= 0
