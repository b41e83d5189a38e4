"""Each rule, with a certificate that it must accept and tampered ones that it must not."""

import pytest

from curation.verification.checker.errors import Rejected
from curation.verification.checker.proofs import check_proof
from curation.verification.checker.rules import RULES
from tests.verification.formulas import data, goal

EVIDENT = {"rule": "evident"}
LINE = {"rule": "line", "degree": 100}
# Stands in for the proofs after a tampered step, so that only that step can be at fault.
ANYTHING = {"rule": "z3"}
POSITIVE = "a > 0; b > 0; c > 0"
TESTED_WITH_THEOREMS = {"theorem", "letters", "sort"}


def step(rule, *then, **fields):
    return {"rule": rule, "then": list(then), **fields}


def cones(*cuts, conditions=False, symmetric=False):
    return step("cones", cuts=list(cuts), conditions=conditions, sorted=symmetric)


def cells(*order):
    return step("cells", order=list(order), degree=500)


def holder(*then, terms=("sqrt(a)", "sqrt(b)"), weights=("1", "1"), rest="2", below=False):
    return step(
        "holder",
        *then,
        terms=[data(term) for term in terms],
        weights=[data(weight) for weight in weights],
        rest=data(rest),
        exponent=2,
        from_below=below,
    )


def zeros(then):
    return step("zeros", then, order=["x", "y"], degree=500)


def uvw(*then, free):
    return step("uvw", *then, variables=["a", "b", "c"], free=free)


def multiply(*then, by, dense):
    return step("multiply", *then, by=data(by), dense=dense)


SOUND = [
    ("x > 0 => x**2 + x > 0", EVIDENT),
    ("x > 1; x < 0 => -1 >= 0", EVIDENT),
    ("abs(x) - x >= 0", step("cases", EVIDENT, EVIDENT, on="x", relations=[">=", "<"])),
    ("x > 1 or x < -1 => x**2 > 1", step("either", EVIDENT, EVIDENT)),
    (
        "x**3 > 1 => (x - 1) * (1 + y**2) > 0",
        step("lemma", EVIDENT, EVIDENT, formula=data("x - 1"), strict=True),
    ),
    (
        "x**4 + y**2 + 2 >= 2*x**2 + 2*y",
        step("parts", EVIDENT, EVIDENT, parts=[data("(y - 1)**2")]),
    ),
    ("x**2 + 2 > 2*x", step("margin", EVIDENT, EVIDENT, margin="1")),
    ("x > 0; y > x => x**3 - x + 1 > 0", step("keep", LINE, positions=[0])),
    ("x > 1 => x > 0", step("define", EVIDENT, name="t", value=data("x - 1"))),
    ("x >= 0 => x + 1 >= 2*sqrt(x)", step("unroot", EVIDENT, variable="x", name="t", index=2)),
    ("x + y == 2 => 1 >= x*y", step("solve", EVIDENT, equation=data("x + y - 2"), variable="y")),
    (
        "x + y == 2 => x**2 + y**2 >= 2",
        step("homogenise", EVIDENT, unit=data("(x + y)/2"), index=1),
    ),
    ("x > 0; y > 0 => x**3 + y**3 > x**2*y", step("normalise", LINE, variable="y")),
    ("x >= 0 => x + 1 > 0", step("orderings", EVIDENT, EVIDENT, variables=["x"], ratios=["s"])),
    ("x > 0 => x + 1/x >= 2", step("clear", EVIDENT)),
    ("x**2 + y**2 >= 2*x*y", multiply(EVIDENT, EVIDENT, by="x**2", dense=True)),
    (
        "a >= 0; b >= 0 => a + b >= 2*sqrt(a*b)",
        step("power", EVIDENT, EVIDENT, larger=data("a + b"), exponent=2),
    ),
    (
        "a > 0; b > 0 => sqrt(2*a + 2*b) >= sqrt(a) + sqrt(b)",
        holder(EVIDENT, rest="sqrt(2*a + 2*b)"),
    ),
    (
        "A > 0; B > 0; C > 0; A + B + C == pi => sin(A) >= 0",
        step("triangle", step("arccosines", EVIDENT), angles=list("ABC"), sides=list("abc")),
    ),
    ("cos(2*arccos(x)) + 1 >= 0", step("arccosines", EVIDENT)),
    (
        "x > 0; x < pi => sin(x) > 0",
        step("circle", EVIDENT, variable="x", divisor=1, cosine="c", sine="s"),
    ),
    ("x >= 0 => x**3 + 2 >= 3*x", step("interior", cells("x"), point={"x": "1"})),
    (f"{POSITIVE} => a**3 + b**3 + c**3 >= 3*a*b*c", uvw(EVIDENT, EVIDENT, free=[3])),
    (f"{POSITIVE} => a*b*c >= (a + b - c)*(b + c - a)*(c + a - b)", cones(0, symmetric=True)),
    ("a > 0; b > 0 => a**3 + b**3 > a**2*b", cones([1, 1], 0, 0)),
    ("x >= 0 => x**3 - x + 1 > 0", step("sturm")),
    ("x >= 0 => x + 1 > sqrt(x)", LINE),
    ("x > 0; y > 0 => x**4 + y**4 + 2 >= 4*x*y", cells("x", "y")),
    ("x > 0; y > 0 => x**4 + y**4 + 3 > 4*x*y", zeros(cells("x", "y"))),
    ("x >= 0; x <= 1 => exp(x) > x + 1/4", step("boxes", cuts="0..")),
]

TAMPERED = [
    ("x >= 0 => x**2 + x > 0", EVIDENT),
    ("x >= 0; y >= 0; y <= 1 => x + 1 - y > 0", EVIDENT),
    ("x*y > 0 => x >= 0", EVIDENT),
    ("x**2*y >= 0 => y >= 0", EVIDENT),
    ("x >= 0; sqrt(x*y) >= 0 => y >= 0", EVIDENT),
    ("sqrt(x**2) - x <= 0 => -x >= 0", EVIDENT),
    ("x**2 > 0", step("cases", ANYTHING, ANYTHING, on="x", relations=[">", "<"])),
    ("x**2 > 0", step("cases", ANYTHING, ANYTHING, on=data("1/x"), relations=[">=", "<="])),
    ("x > 1 or x < -1 => x > 0", step("either", EVIDENT, EVIDENT)),
    ("x > 1 or x < -1 => x > 0", step("either", EVIDENT)),
    ("x >= 0", step("lemma", ANYTHING, ANYTHING, formula=data("sqrt(x)"), strict=False)),
    ("x >= 0", step("lemma", EVIDENT, EVIDENT, formula="x", strict=False)),
    ("x >= 0", step("parts", EVIDENT, EVIDENT, parts=[data("x**2")])),
    ("x**2 > 0", step("margin", EVIDENT, EVIDENT, margin=data("x**2"))),
    ("x > 0; y > x => y > 0", step("keep", EVIDENT, positions=[0])),
    ("x > 0 => -x > 0", step("define", ANYTHING, name="x", value=data("x + 1"))),
    ("x >= 0", step("unroot", ANYTHING, variable="x", name="t", index=2)),
    ("x >= y", step("solve", ANYTHING, equation=data("x - y"), variable="y")),
    ("x*y == 0 => -y**2 >= 0", step("solve", ANYTHING, equation=data("x*y"), variable="y")),
    ("x**2 == 2 => x > 0", step("solve", ANYTHING, equation=data("x**2 - 2"), variable="x")),
    ("x > 0 => x >= 1", step("homogenise", ANYTHING, unit="x", index=1)),
    ("x > 0 => x >= 1", step("normalise", ANYTHING, variable="x")),
    ("x >= 0", step("normalise", ANYTHING, variable="x")),
    ("x > 0; y > 1 => y > x", step("normalise", EVIDENT, variable="x")),
    ("x >= 0", step("orderings", ANYTHING, ANYTHING, variables=["x"], ratios=["s"])),
    ("x**2 / y >= 0", step("clear", EVIDENT)),
    ("-1 - x**2 >= 0", multiply(ANYTHING, ANYTHING, by="x - x", dense=True)),
    ("x == 0 => x - 1 >= 0", multiply(ANYTHING, ANYTHING, by="x**2", dense=True)),
    ("x >= 0", multiply(ANYTHING, ANYTHING, by="abs(x) + x", dense=True)),
    ("x > 0 => -2*x >= x", step("power", EVIDENT, EVIDENT, larger=data("-2*x"), exponent=2)),
    ("a > 0; b > 0 => 2 >= sqrt(a) + sqrt(b) + 1", holder(ANYTHING)),
    ("a > 0; b > 0 => 2 >= sqrt(a) + sqrt(b)", holder(ANYTHING, weights=("1", "-1"))),
    ("a >= 0; b >= 0 => 2 >= sqrt(a) + sqrt(b)", holder(ANYTHING, weights=("b", "a"))),
    ("x > 0 => 1 >= x", holder(LINE, terms=["x"], weights=["0"], rest="1") | {"exponent": 1}),
    (
        "A > 0; B > 0; C > 0 => sin(A) >= 0",
        step("triangle", ANYTHING, angles=list("ABC"), sides=list("abc")),
    ),
    ("cos(arccos(x)) >= 0", step("arccosines", EVIDENT)),
    (
        "x > 0; x < 4 => sin(x) > 0",
        step("circle", EVIDENT, variable="x", divisor=1, cosine="c", sine="s"),
    ),
    ("x >= 0 => x > 0", step("interior", ANYTHING, point={"x": "1"})),
    ("x >= y; y >= 0; x <= 0 => -1 >= 0", step("interior", ANYTHING, point={"x": "1", "y": "1"})),
    ("sqrt(x**2*(x - 1)) + x >= 1", step("interior", ANYTHING, point={"x": "2"})),
    ("x >= 0 => ceil(x) >= 1", step("interior", ANYTHING, point={"x": "1"})),
    (
        f"{POSITIVE} => a**2*b + b**2*c + c**2*a >= a*b**2 + b*c**2 + c*a**2",
        uvw(ANYTHING, ANYTHING, free=[3]),
    ),
    (
        f"{POSITIVE} => -((a - b)*(b - c)*(c - a))**2 > 0",
        uvw(EVIDENT, ANYTHING, ANYTHING, free=[2]),
    ),
    ("a + b + c >= 0", uvw(ANYTHING, free=[1])),
    ("a > 0; b > 0 => a >= b", cones(0, symmetric=True)),
    ("a > 0; b > 0 => a >= b", cones([1, 1], 0)),
    ("a > 0; b > 0 => a >= b", cones([1, 1], 0, 0)),
    ("a > 0; b > 0 => a**2 + b**2 > 2*a*b", cones([1, 1], 0, 0)),
    ("a > 0; b > 0 => a >= b", cones([1, -1], 0, 0)),
    ("a > 0; a <= 1 => 1 - a > 0", cones(0)),
    ("x >= 0 => x**3 - 2*x + 1 >= 0", step("sturm")),
    ("x >= 0 => x**3 + x > 0", step("sturm")),
    ("x >= 0 => -1 - x >= 0", step("sturm")),
    ("x**4 - 4*x**2 + 4 > 0", LINE),
    ("x**2 == 2 => x >= 0", LINE),
    ("x**0 >= 2", LINE),
    ("x**0 >= 2", cells("x")),
    ("x > 0; y > 0 => (x**2 - 2)**2 + (y**2 - 3)**2 >= 1/10**12", cells("x", "y")),
    ("x > 0; y > 0 => (x - 1)**2 + (y - 1)**2 > 0", cells("x", "y")),
    ("x**2 + y**2 <= 0 => -1 >= 0", cells("x", "y")),
    ("sqrt(-x**2 - y**2) >= 1", cells("x", "y")),
    ("x > 0; y > 0 => x**4 + y**4 + 2 > 4*x*y", zeros(ANYTHING)),
    ("x > 0; y > 0 => (x**2 - 2)**2 + (y**3 - 3)**2 > 0", zeros(ANYTHING)),
    ("x > 0; y > 0 => x + y > 2*sqrt(x*y)", zeros(ANYTHING)),
    ("x > 0; y > 0 => (x - 1)**2 * (y + 1) > 0", zeros(ANYTHING)),
    ("x > 0; y > 0 => (y - 1)**2 * (x + 1) > 0", zeros(ANYTHING)),
    ("x > 0; y > 0 => abs(x - 1) + abs(y - 1) > 0", zeros(ANYTHING)),
    ("x >= 0; y > 0 => x + x*y > 0", zeros(ANYTHING)),
    ("x >= 0; x <= 1 => exp(x) > x + 1", step("boxes", cuts="0..")),
    ("x >= 0; x <= 2 => 3/2 > x", step("boxes", cuts="0.")),
]


@pytest.mark.parametrize(("text", "proof"), SOUND)
def test_a_sound_certificate_is_accepted(text, proof):
    assert check_proof(goal(text), proof) == "certificate"


@pytest.mark.parametrize(("text", "proof"), TAMPERED)
def test_a_tampered_certificate_is_rejected(text, proof):
    with pytest.raises(Rejected) as rejection:
        check_proof(goal(text), proof)
    assert "malformed" not in str(rejection.value)


@pytest.mark.parametrize("table", [SOUND, TAMPERED])
def test_every_rule_is_in_the_table(table):
    assert {proof["rule"] for _, proof in table} == set(RULES) - TESTED_WITH_THEOREMS


@pytest.mark.parametrize(
    "proof",
    [
        {},
        {"rule": "trust me"},
        step("cases", on=["__import__", "x"], relations=[">", "<="]),
        step("parts", parts=[["div", "1"]]),
        step("margin", margin=["num:-1"]),
        step("cones", cuts="no", conditions=False),
        {"rule": "evident", "then": 3},
    ],
)
def test_a_malformed_certificate_is_rejected(proof):
    with pytest.raises(Rejected):
        check_proof(goal("x**2 >= 0"), proof)


def test_a_step_left_to_the_solver_weakens_the_evidence():
    proof = step("cases", EVIDENT, ANYTHING, on="x", relations=[">=", "<"])
    assert check_proof(goal("abs(x) >= x"), proof) == "solver"
    assert check_proof(goal("abs(x) >= x"), None) == "numeric"
