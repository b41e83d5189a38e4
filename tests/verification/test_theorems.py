"""Each theorem, written out at random points for several n: it holds, and needs each condition."""

import random

import numpy as np
import pytest

from curation.statement.expr import walk
from curation.verification.checker.errors import Rejected
from curation.verification.checker.goal import Goal
from curation.verification.checker.proofs import apply_rule, check_proof
from curation.verification.checker.theorems import THEOREMS
from curation.verification.checker.theorems.use import Use
from curation.verification.search.samples import Samples
from tests.verification.formulas import data, general

OVER = {"over": ["i", "1", "n"]}
X, Y = data("x[i]"), data("y[i]")
ABC = ["a", "b", "c"]
EVIDENT = {"rule": "evident"}
GOAL = general("n >= 1 => a + b + c >= 0")
CUBE = {"function": ["t", data("t**3")], "interval": [[">=", "a"]]}

# With each, how many of its side conditions must be seen to matter. The others say that a range is
# not empty, or that what is under a root or a logarithm has a value, or repeat another.
USES = [
    ("squares", {"terms": X, "weights": Y, **OVER}, 1),
    ("am_gm", {"terms": X, **OVER}, 1),
    ("am_gm", {"terms": data("x[i]**2"), "weights": Y, **OVER}, 1),
    ("am_gm", {"terms": ABC}, 3),
    (
        "power_mean",
        {"terms": data("x[i]**2 + 1"), "exponents": [data("a + 1/7"), data("b + 1/7")], **OVER},
        1,
    ),
    ("power_mean", {"terms": X, "exponents": ["3", "1"], **OVER}, 1),
    ("cauchy_schwarz", {"terms": X, "others": Y, **OVER}, 0),
    ("engel", {"terms": X, "others": Y, **OVER}, 1),
    ("holder", {"columns": [X, Y], "exponents": ["2", "1"], **OVER}, 2),
    (
        "holder",
        {
            "columns": [data("x[i]**2"), data("y[i]**2")],
            "exponents": ["a", "b"],
            "solved": True,
            **OVER,
        },
        2,
    ),
    ("minkowski", {"columns": [X, Y], "exponent": "a", **OVER}, 1),
    ("triangle_inequality", {"terms": X, **OVER}, 0),
    ("comparison", {"larger": "a", "smaller": "b"}, 1),
    ("chebyshev", {"terms": X, "others": Y, **OVER}, 1),
    ("rearrangement", {"terms": X, "others": Y, "shift": 1, **OVER}, 1),
    ("rearrangement", {"terms": ABC, "others": [data("x[1]"), "1", "0"], "order": [2, 0, 1]}, 2),
    ("schur", {"terms": ABC, "exponent": "1"}, 3),
    ("muirhead", {"terms": ABC, "exponents": [["3", "0", "0"], ["1", "1", "1"]]}, 3),
    ("jensen", {"terms": X, **CUBE, **OVER}, 2),
    ("tangent_line", {"term": "b", "point": "c", **CUBE}, 3),
    ("increasing", {"function": ["t", data("t**2")], "ends": ["a", "b"]}, 2),
    ("logarithms", {"larger": "a", "smaller": "b"}, 1),
    ("bernoulli", {"term": "a", "exponent": "b"}, 2),
    ("bernoulli", {"term": "a", "exponent": "b", "reversed": True}, 1),
    *(
        ("standard_bound", {"form": form, "term": "a"}, 0)
        for form in ("exp", "cos_below", "ln_above", "ln_below")
    ),
    *(
        ("standard_bound", {"form": form, "term": "a"}, 1)
        for form in ("ln_above_past_1", "ln_below_past_1", "sin_above", "sin_below")
    ),
    *(("standard_bound", {"form": form, "term": "a"}, 2) for form in ("jordan", "tan_below")),
    ("termwise", {"terms": X, "others": Y, **OVER}, 1),
    ("factorwise", {"terms": X, "others": Y, **OVER}, 2),
    ("telescoping", {"terms": X, "carry": Y, **OVER}, 1),
    ("induction", {"formula": X, **OVER}, 2),
]
IDS = [f"{name} {fields.get('form', '')}" for name, fields, _ in USES]
COUNT = 6000


@pytest.fixture(scope="module")
def points():
    """Of lengths 1 to 5, and of both signs. Values repeat, so that cases of equality occur."""
    draw, values = random.Random(0), (-3, -1, -0.5, 0, 0.25, 0.5, 1, 1, 2, 3)

    def column():
        return np.array([draw.choice(values) for _ in range(COUNT)], dtype=float)

    sizes = np.array([draw.randint(1, 5) for _ in range(COUNT)], dtype=float)
    sequences = {name: (1, sizes, np.array([column() for _ in range(5)])) for name in "xy"}
    return Samples({"n": sizes, **{name: column() for name in ABC}}, sequences, COUNT)


def met(need, points):
    """Where a side condition holds, for every value of the variables that it brings in."""
    goal = need if isinstance(need, Goal) else GOAL.needing(need)
    new = sorted(goal.variables - GOAL.variables)
    grid = range(1, 6) if new and new[0] in goal.scope.whole else np.arange(-3.1, 3.2, 0.2)
    holds = np.ones(COUNT, dtype=bool)
    for values in (
        np.array(np.meshgrid(*[grid] * len(new))).reshape(len(new), -1).T if new else [()]
    ):
        added = {
            name: np.full(COUNT, float(value)) for name, value in zip(new, values, strict=True)
        }
        there = Samples({**points.variables, **added}, points.sequences, COUNT)
        inside = np.all([there.holds(h) for h in goal.hypotheses], axis=0)
        target = there.values(goal.target)
        holds &= ~inside | (target > 1e-12 if goal.strict else target >= -1e-12)
    return holds


def inequality_of(name, fields, points):
    inequality = THEOREMS[name](Use(GOAL, fields))
    gap, size = points.values_and_sizes(inequality.larger - inequality.smaller)
    conditions = [met(need, points) for need in inequality.needs]
    return inequality, gap / (size + 1e-9), np.array([np.isfinite(gap), *conditions])


def test_every_theorem_is_in_the_table():
    assert {name for name, _, _ in USES} == set(THEOREMS)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "fields", "needed"), USES, ids=IDS)
def test_a_theorem_holds_at_each_size_and_fails_without_a_condition(name, fields, needed, points):
    _, gap, conditions = inequality_of(name, fields, points)
    inside = conditions.all(axis=0)
    assert {1, 2, 3} <= set(points.variables["n"][inside])
    assert (gap[inside] > -1e-9).all()
    without = (np.delete(conditions, k, 0).all(axis=0) for k in range(1, len(conditions)))
    assert sum((gap[wider] < -1e-6).any() for wider in without) >= needed


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("name", "fields", "_"), USES, ids=IDS)
def test_a_theorem_is_strict_where_its_equality_condition_fails(name, fields, _, points):
    rows = ["1", "n"] if "over" in fields else [0, 1]
    chosen = rows[:1] if name in ("squares", "termwise", "factorwise") else rows
    inequality, gap, conditions = inequality_of(
        name, fields | {"strict": True, "at": chosen}, points
    )
    inside = conditions.all(axis=0)
    if inequality.equality is not None:
        inside &= np.abs(points.values(inequality.equality)) > 1e-9
    assert inside.any()
    assert (gap[inside] > 1e-12).all()


HARMONIC = "n >= 1; all(i, 1, n, x[i] > 0) => sum(i, 1, n, x[i]) * sum(i, 1, n, 1 / x[i]) >= n**2"
ENGEL = {
    "rule": "theorem",
    "name": "engel",
    "terms": "1",
    "others": X,
    **OVER,
    "in": data("sum(i, 1, n, x[i]) * _"),
    "rest": "0",
}


def test_a_step_leaves_its_side_conditions_and_its_rest():
    left = apply_rule(general(HARMONIC), ENGEL)
    assert any(node.op == "entry" for goal in left for node in walk(goal.target))
    assert check_proof(general(HARMONIC), ENGEL | {"then": [EVIDENT] * len(left)}) == "certificate"


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"rest": "1"}, "not what remains"),
        ({"others": data("x[i] + 1")}, "not what remains"),
        ({"in": data("(1 - n) * _")}, "may not rise"),
        ({"in": data("(_ - 1)**2")}, "may not rise"),
        ({"in": data("1 / (_ - 1)")}, "undefined"),
        (
            {"in": data("(n - 1) * _"), "strict": True, "at": ["1", "n"], "apart": ">"},
            "may not rise",
        ),
        ({"strict": True, "at": ["1", "n"], "apart": ">="}, "rule out equality"),
        ({"strict": True, "at": ["1", "2"], "apart": ">"}, "chosen index"),
        ({"over": ["n", "1", "n"]}, "already in use"),
        ({"over": ["i", "1", data("n / 2")]}, "not whole"),
        ({"terms": "z"}, "not a variable"),
        ({"cycle": ["n", "z"]}, "unknown"),
        ({"name": "muirhead", "terms": X, "exponents": [["1"], ["1"]]}, "each term"),
        ({"name": "rearrangement", "others": data("i * x[i]"), "shift": 1}, "wrap around"),
        (
            {"name": "jensen", "terms": X, "function": ["t", data("abs(t)")], "interval": []},
            "derivative",
        ),
        (
            {"name": "jensen", "terms": X, "function": ["t", data("1 / t**2")], "interval": []},
            "undefined",
        ),
    ],
)
def test_a_tampered_step_is_rejected(change, complaint):
    with pytest.raises(Rejected, match=complaint):
        apply_rule(general(HARMONIC), ENGEL | change)


@pytest.mark.parametrize(
    "exponents", [[["2", "1", "0"], ["3", "0", "0"]], [["3", "1", "0"], ["1", "1", "1"]]]
)
def test_muirhead_needs_exponents_that_majorise(exponents):
    with pytest.raises(Rejected, match="majorise"):
        THEOREMS["muirhead"](Use(GOAL, {"terms": ABC, "exponents": exponents}))
