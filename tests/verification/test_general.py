"""What is evident in a general goal, what is not, and the rules that only such goals have."""

import random
from fractions import Fraction

import pytest

from curation.statement.codec import to_json
from curation.statement.expr import number
from curation.statement.ground import ground
from curation.statement.model import Statement, Variable
from curation.verification.checker.errors import Rejected
from curation.verification.checker.exact import Valuation
from curation.verification.checker.proofs import apply_rule, check_proof
from tests.verification.formulas import data, formula, general

EVIDENT = {"rule": "evident"}
ANY_N = "n >= 1"
POSITIVE = "n >= 1; all(i, 1, n, x[i] > 0)"
RISING = "n >= 1; k >= 1; k <= n; all(i, 1, n - 1, x[i] < x[i + 1])"
DISTINCT = "n >= 1; all(i, 1, n - 1, all(j, i + 1, n, x[i] != x[j]))"
PERMUTED = f"{POSITIVE}; all(i, 1, n, sum(j, 1, n, y[j]**i) == sum(j, 1, n, x[j]**i))"

IDENTITIES = [
    ("sum(i, 1, n, 2 * x[i] - 3)", "2 * sum(j, 1, n, x[j]) - 3 * n"),
    ("sum(i, 1, n, x[i + 1] / x[i + 2])", "sum(i, 1, n, x[i] / x[i + 1])"),
    ("sum(i, 2, n + 1, x[i]**2)", "sum(i, 1, n, x[i]**2)"),
    ("sum(i, 1, n, i**3)", "(n * (n + 1) / 2)**2"),
    ("sum(i, 1, n, 1 / i - 1 / (i + 1))", "n / (n + 1)"),
    ("sum(i, 1, n, sum(j, 1, n, x[i] * x[j]))", "sum(i, 1, n, x[i])**2"),
    (
        "2 * sum(i, 1, n - 1, sum(j, i + 1, n, x[i] * x[j]))",
        "sum(i, 1, n, x[i])**2 - sum(i, 1, n, x[i]**2)",
    ),
    ("sum(i, 1, n, 1 / sqrt(x[i]))", "sum(i, 1, n, sqrt(x[i]) / x[i])"),
    ("prod(i, 1, n, x[i] / x[i + 1])", "1"),
    ("prod(i, 1, n, 2 * x[i])", "2**n * prod(i, 1, n, x[i])"),
    ("factorial(n + 1)", "(n + 1) * factorial(n)"),
    ("root(x[1]**n * 3**(2 * n), n)", "9 * x[n + 1]"),
    ("ln(4 * x[1]**x[2])", "2 * ln(2) + x[2] * ln(x[1])"),
]
EVIDENT_GOALS = [
    f"{POSITIVE}; n >= 2; k >= 1; k <= n; sum(i, 1, n, x[i]) == 1 => 1 - x[k] > 0",
    f"{POSITIVE}; prod(i, 1, n, x[i]) == 1 => sum(i, 1, n, ln(x[i])) >= 0",
    "k > n => k - n - 1 >= 0",
    "a >= b; b > 0; c > 0 => a**c - b**c >= 0",
    f"{RISING} => x[n] - x[k] >= 0",
    f"{PERMUTED} => sum(i, 1, n, 1 / y[i]) - sum(i, 1, n, 1 / x[i]) >= 0",
    "n == 2; x[1] > 0; x[2] > 0 => sum(i, 1, n, x[i]) > 0",
]
FALSE_GOALS = [
    "n >= 0 => sum(i, 1, n, 1) > 0",
    "n >= -3 => n - sum(i, 1, n, 1) >= 0",
    f"{POSITIVE} => sum(i, 1, n - 1, x[i]) > 0",
    f"{POSITIVE}; k >= 1; k <= n => sum(i, 1, n, x[i]) - x[k] > 0",
    "n >= 2; all(i, 2, n, x[i] > 0) => sum(i, 1, n, x[i]) > 0",
    f"{POSITIVE} => sum(i, 1, n, i * x[i + 1]) - sum(i, 1, n, (i - 1) * x[i]) - 2 * n * x[1] >= 0",
    f"{POSITIVE} => sum(i, 1, n, i * x[i + 1]) - sum(i, 1, n, i * x[i]) >= 0",
    f"{POSITIVE} => sum(i, 1, n, sum(j, 1, i, x[j])) - n * sum(i, 1, n, x[i]) >= 0",
    f"{ANY_N} => prod(i, 1, n, x[i]) >= 0",
    f"{RISING} => x[k + 1] - x[k] >= 0",
    f"{RISING} => x[n] - x[k] - n + k >= 0",
    f"{PERMUTED} => sum(i, 1, n, i * y[i]) - sum(i, 1, n, i * x[i]) >= 0",
    f"{PERMUTED} => sum(i, 1, n, x[i] * y[i]) - sum(i, 1, n, x[i]**2) >= 0",
    "a > b => a - b - 1 >= 0",
    "a >= b; b > 0 => a**c - b**c >= 0",
    "n >= 1 => root(a**n, n) - a >= 0",
]


def at_random(text, size, draw):
    goal = general(f"{POSITIVE} => {text} >= 0")
    statement = Statement(goal.target, number(0), (Variable("n", True),), (), goal.scope.sequences)
    plain = ground(statement, {"n": size})
    point = {
        name: number(Fraction(draw.randint(1, 9), draw.randint(1, 4))) for name in plain.variables
    }
    return Valuation(point).value(plain.left).evalf(40)


@pytest.mark.parametrize(("one", "other"), IDENTITIES)
def test_an_identity_is_evident_and_holds_when_written_out(one, other):
    for difference in (f"({one}) - ({other})", f"({other}) - ({one})"):
        assert check_proof(general(f"{POSITIVE} => {difference} >= 0"), EVIDENT) == "certificate"
    for size in (1, 2, 3, 5):
        assert abs(at_random(f"({one}) - ({other})", size, random.Random(size))) < 1e-25


@pytest.mark.parametrize("text", EVIDENT_GOALS)
def test_what_follows_at_a_glance_is_evident(text):
    assert check_proof(general(text), EVIDENT) == "certificate"


@pytest.mark.parametrize("text", FALSE_GOALS)
def test_what_is_false_is_not_evident(text):
    with pytest.raises(Rejected):
        check_proof(general(text), EVIDENT)


def test_distinct_whole_numbers_in_order_are_as_far_apart_as_their_indices():
    goal = general(f"{RISING} => x[n] - x[k] - n + k >= 0", integers=True)
    assert check_proof(goal, EVIDENT) == "certificate"


def test_a_target_must_be_shown_to_be_defined():
    goal = general("n >= 1 => 1 >= 0").showing(formula("1 / (n - 1)**2"), False)
    with pytest.raises(Rejected, match="undefined"):
        check_proof(goal, EVIDENT)


@pytest.mark.parametrize("rule", ["clear", "normalise", "z3", "sturm"])
def test_the_rules_for_real_variables_are_refused(rule):
    with pytest.raises(Rejected, match="plain goal"):
        apply_rule(general("n >= 1 => n >= 0"), {"rule": rule, "variable": "n"})


def letters(target="s - 1 / s", fact="s >= 1"):
    values = {"s": data("sum(i, 1, n, x[i])")}
    return {"rule": "letters", "letters": values, "target": data(target), "facts": [data(fact)]}


def test_letters_lead_to_a_plain_goal_with_only_evident_facts():
    goal = general(
        "n >= 1; sum(i, 1, n, x[i]) >= 1 => sum(i, 1, n, x[i]) - 1 / sum(j, 1, n, x[j]) >= 0"
    )
    (plain,) = apply_rule(goal, letters())
    assert (plain.scope, to_json(plain.hypotheses)) == (None, [data("s >= 1")])
    for tampered, complaint in (
        (letters(target="s"), "another"),
        (letters(fact="s > 1"), "evident"),
    ):
        with pytest.raises(Rejected, match=complaint):
            apply_rule(goal, tampered)


def test_sorting_needs_a_symmetric_target_and_forgets_what_is_not():
    step = {"rule": "sort", "sequence": "x", "index": "m"}
    for hypotheses, relation in ((f"{DISTINCT}; x[1] > 5", "<"), ("n >= 1; x[1] > 5", "<=")):
        (goal,) = apply_rule(general(f"{hypotheses} => sum(i, 1, n, x[i] * y[i]) >= 0"), step)
        assert goal.hypotheses == (
            formula(ANY_N),
            formula(f"all(m, 1, n - 1, x[m] {relation} x[m + 1])"),
        )
    for target in (
        "sum(i, 1, n, i * x[i])",
        "sum(i, 1, n, x[i] * x[i + 1])",
        "sum(i, 2, n, x[i])",
        "y[1]",
    ):
        with pytest.raises(Rejected, match="order"):
            apply_rule(general(f"{DISTINCT} => {target} >= 0"), step)
