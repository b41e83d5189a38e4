from dataclasses import replace
from pathlib import Path

import pytest

from curation.reading import Unreadable, limits, read, read_answer, reads_back
from curation.statement.expr import Expr, compare, number, sqrt, var
from curation.statement.model import Question, Statement, Variable
from curation.statement.prose import question_text

a, b, c, n = map(var, "abcn")


def table(name):
    lines = (Path(__file__).parent / name).read_text(encoding="utf-8").splitlines()
    return [line.split("  ==>  ") for line in lines if "  ==>  " in line]


def meanings(text):
    return [replace(question, assumptions=(), assumed_real=()) for question in read(text)]


def test_plain_notation_gives_the_tree_as_written():
    statement = Statement(
        a + b / c,
        number(2) * sqrt(a * b),
        tuple(map(Variable, "abc")),
        (compare(a, ">", 0), compare(b, ">", 0), compare(c, "<=", 1), compare(a * b, "=", c + 1)),
    )
    text = "Let a, b > 0 and 1 >= c with a*b = c+1. Prove that a + b/c >= 2*sqrt(a*b)."
    assert read(text) == (Question("proof", statement, ">="),)


@pytest.mark.parametrize(("text", "plain"), table("readings.txt"))
def test_reading(text, plain):
    assert meanings(text) == [q for part in plain.split("  &&  ") for q in meanings(part)]
    assert all(map(reads_back, read(text)))


@pytest.mark.parametrize(("text", "expected"), table("refusals.txt"))
def test_refusal(text, expected):
    reason, piece = expected.split()
    with pytest.raises(Unreadable) as caught:
        read(text)
    assert caught.value.reason == reason
    assert piece in text[slice(*caught.value.span)]
    assert caught.value.suggestion


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        ("Let a, b > 0. Prove a+b ≥ √ab", r"\sqrt{ab}"),
        (r"Let $a,b,c>0$. Prove $\sum a>0$.", "a, b, c"),
        (r"Prove $\log x<x$ for $x>0$.", "natural logarithm"),
        (r"Prove $2^n>n$ for $n\in\mathbb N$.", "start at 1"),
        (r"Let $a_1,\dots,a_n>0$. Prove $\sum_{i=1}^n a_i/a_{i+1}\ge n$.", "wrap"),
        (r"Let $a_1,\dots,a_n>0$. Prove $\sum_{i=1}^n \frac{a_i}{n-1}>0$.", "at least 2"),
        ("Prove e^x > x", "Euler"),
        ("Let $x>0$. Prove that $x^2>0$. Forename Surname", '"Forename Surname" is a name'),
    ],
)
def test_conventions_are_recorded(text, piece):
    assert piece in " ".join(read(text)[0].assumptions)


def test_default_domain_is_only_for_letters_without_one():
    text = "Let x be a real number. Prove that x^2 + y > 0, where y^2 = 4."
    assert read(text)[0].assumed_real == ("y",)
    (question,) = read(text, default_domain="positive")
    assert question.assumed_real == ()
    assert [h for h in question.statement.hypotheses if h.op == ">"] == [compare(var("y"), ">", 0)]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Let a, k > 0. Find the largest constant C such that a + k/a >= C for all a.", "k"),
        ("Let a, k > 0. Find the largest constant C such that a + k/a >= C.", ""),
        ("Let x_1, ..., x_n > 0. Find the least constant C such that x_1 < C sum x_i.", "n"),
        ("Find the least constant C with x_1 < C sum x_i for all n and all x_1, ..., x_n > 0.", ""),
        ("Let a, b, c be the sides of a triangle. Find the least constant C with a < C(b+c).", ""),
    ],
)
def test_what_the_constant_may_depend_on(text, given):
    (question,) = read(text)
    assert (question.kind, question.constant) == ("bound", "C")
    assert "".join(v.name for v in question.statement.variables if v.given) == given
    assert "C" not in [variable.name for variable in question.statement.variables]
    assert reads_back(question)


def test_chain_with_a_positive_constant():
    proof, bound = read(
        "Let a > 0. Find the least positive number C with 0 < a/(a+1) <= C for all a."
    )
    assert (proof.kind, proof.statement.hypotheses) == ("proof", (compare(a, ">", 0),))
    assert (bound.kind, bound.sense) == ("bound", "smallest")
    assert compare(var("C"), ">", 0) in bound.statement.hypotheses


BOUND, RELATION = "Find the minimum of x^2.", r"Let $x>0$. Consider $x \quad () \quad 0$."


@pytest.mark.parametrize(
    ("problem", "text", "answer"),
    [
        (BOUND, "$$C = 3$$", number(3)),
        (BOUND, r"3+2\sqrt2", number(3) + number(2) * sqrt(2)),
        (BOUND, r"$\boxed{\dfrac{n}{2}}$.", n / 2),
        (BOUND, "C = -e", -Expr("e")),
        (RELATION, r"(B) $\geq$", "B"),
        (RELATION, "(F) None of the above", "F"),
        (RELATION, "$<$", "D"),
        (RELATION, "E", "E"),
    ],
)
def test_answer(problem, text, answer):
    assert read_answer(text, read(problem)[0]) == answer


@pytest.mark.parametrize(
    ("problem", "text"),
    [(BOUND, "(25,10)"), (BOUND, "3 or 4"), (BOUND, ""), (RELATION, r"(A) $\geq$"), (RELATION, "")],
)
def test_bad_answer(problem, text):
    with pytest.raises(Unreadable):
        read_answer(text, read(problem)[0])


@pytest.mark.parametrize(
    "side",
    [
        "x+" * limits.MOST_CHARACTERS + "x",
        "(" * 2000 + "x" + ")" * 2000,
        r"\sqrt" * 2000 + "{x}",
        "x" + "/x" * 2000,
        "9" * 5000,
        "x > 0 \\text{ where } " * 400 + "x",
        "x^{100000}",
        "((x^{99})^{99})^{99}",
        "+".join(f"x_{{{k}}}" for k in range(200)),
    ],
    ids=lambda side: side[:12],
)
def test_limits(side):
    with pytest.raises(Unreadable) as caught:
        read(f"Prove that ${side} > 0$.")
    assert caught.value.reason == "too_large"


def test_an_items_closing_words_read_alike_when_they_are_not_verbatim():
    (question,) = read("Let a, b > 0. Prove that a + b >= 2*sqrt(a*b).")
    text = question_text(replace(question, kind="relation", relation=None))
    assert read(text) == read(text.replace("\n\n", "\n")) == read(text + " ")
