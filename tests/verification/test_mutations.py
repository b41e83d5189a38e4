"""Spoil true, sharp claims a little. No spoilt one may ever be proved, or even confirmed."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.reading import read
from curation.records.verdicts import Budget
from curation.statement.expr import MIRRORED, number, product, total, var
from curation.statement.model import Question, Statement, Variable
from curation.verification.checker.obligations import goal_for, plain_at
from curation.verification.judging.best_constant import with_constant
from curation.verification.provers import strategy
from curation.verification.verify import verify
from tests.verification.formulas import formula

# The domain, which needs its last condition; the inequality; its largest constant, attained.
SHARP = [
    (r"$a,b,c>0$ with $abc=1$", r"(a+1)(b+1)(c+1) \ge C", "8"),
    (r"$a,b,c \ge 0$ with $a+b+c=3$", r"-a^2b-b^2c-c^2a \ge C", "-4"),
    (r"$x,y$ be real with $x^2+y^2=1$", r"x+2y \ge C", "-sqrt(5)"),
    (
        r"$a,b,c>0$ with $a+b+c=1$",
        r"\frac{1}{\sqrt{a+b}}+\frac{1}{\sqrt{b+c}}+\frac{1}{\sqrt{c+a}} \ge C",
        "3*sqrt(6)/2",
    ),
    (r"$a,b>0$ with $a \ge 2b$", r"a^3+b^3 \ge Cab^2", "9/2"),
    (r"$a,b,c,d>0$ with $a+b+c+d=4$", r"a^3+b^3+c^3+d^3 \ge C", "4"),
]
SHIFT = number(Fraction(1, 10**6))


@pytest.fixture(params=SHARP, ids=lambda row: row[1])
def sharp(request):
    domain, inequality, constant = request.param
    (question,) = read(f"Let {domain}. Find the largest constant $C$ such that ${inequality}$.")
    return question, formula(constant)


def mutants(question, constant):
    statement = with_constant(question, constant)
    needed = max(statement.hypotheses, key=lambda condition: len(repr(condition)))
    others = tuple(h for h in statement.hypotheses if h != needed)
    return {
        "shifted": (with_constant(question, constant + SHIFT), ">="),
        "flipped": (statement, MIRRORED[">="]),
        "strict": (statement, ">"),
        "dropped": (replace(statement, hypotheses=others), ">="),
    }


def test_only_the_true_constant_is_confirmed(sharp):
    question, constant = sharp
    assert verify(question, constant).evidence == "certificate"
    assert verify(question, constant + SHIFT).reason == "counterexample"
    assert verify(question, constant - SHIFT).reason == "not_sharp"


def test_a_spoilt_claim_is_refuted(sharp):
    for name, (statement, relation) in mutants(*sharp).items():
        assert verify(Question("proof", statement, relation)).verdict == "wrong", name


@pytest.mark.slow
def test_no_prover_proves_a_spoilt_claim(sharp):
    """Search usually refutes these first. Here the provers meet them unwarned."""
    for name, (statement, relation) in mutants(*sharp).items():
        goal = goal_for(plain_at(statement, {}), relation)
        assert strategy.prove(goal, [], Budget()).proof is None, name


linear_forms = st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), min_size=2, max_size=3)


@settings(max_examples=12, derandomize=True, deadline=None, database=None)
@given(linear_forms, st.fractions(1, 9, max_denominator=5), st.fractions(1, 9, max_denominator=5))
def test_a_square_sum_that_dips_under_zero_is_never_proved(forms, x0, y0):
    x, y = var("x"), var("y")
    squares = total(
        product([x**k, ((x - number(x0)) * p + (y * y - number(y0)) * q) ** 2])
        for k, (p, q) in enumerate(forms)
    )
    domain = (formula("x > 0"), formula("y > 0"))
    statement = Statement(squares, SHIFT, (Variable("x"), Variable("y")), domain)
    assert (
        strategy.prove(goal_for(plain_at(statement, {}), ">="), [], Budget(), quick=True).proof
        is None
    )
    assert verify(Question("proof", statement, ">=")).verdict == "wrong"
