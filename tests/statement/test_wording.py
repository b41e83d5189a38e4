import pytest

from curation.reading import read
from curation.statement.expr import call, number, var
from curation.statement.latex import latex
from curation.statement.prose import question_text

a, b, c = map(var, "abc")


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (a - (b + c), "a - (b + c)"),
        (number(1) * a * (b * c), "abc"),
        (number(2) * (number(1) / 2), r"2 \cdot \frac{1}{2}"),
        (a * 2, r"a \cdot 2"),
        (a * -b, "a(-b)"),
        ((a**2) ** 3, "(a^2)^3"),
        ((a / b) ** 10, r"\left(\frac{a}{b}\right)^{10}"),
        (call("sin", a) ** 2, r"\sin^2 a"),
        (call("sin", a) * b, r"\sin a \cdot b"),
        (var("alpha") * var("x_10"), r"\alpha x_{10}"),
        (var("l") * var("n"), "l n"),
    ],
)
def test_latex(expr, text):
    assert latex(expr) == text


@pytest.mark.parametrize(
    ("problem", "text"),
    [
        (
            "a,b>0, ab=1. Find the largest constant C such that a+b >= C",
            "Let $a, b$ be positive real numbers such that $ab = 1$. Find the largest constant $C$"
            " such that the following inequality holds for all $a, b$ satisfying the given"
            r" conditions: $$ a + b \geq C. $$",
        ),
        (
            "x_1, ..., x_n > 0. Prove x_1/x_2 + ... + x_n/x_1 >= n",
            r"Let $n \geq 2$ be an integer. Let $x_1, x_2, \ldots, x_n$ be positive real numbers."
            r" Indices are taken modulo $n$. Prove that $$ \frac{x_1}{x_2} + \frac{x_2}{x_3}"
            r" + \cdots + \frac{x_n}{x_1} \geq n. $$",
        ),
    ],
)
def test_question_text(problem, text):
    assert " ".join(question_text(read(problem)[0]).split()) == text


def test_the_constants_own_range_is_no_condition_on_the_variables():
    (question,) = read("Find the least k such that x^2 + k >= k*x for all real x, where k >= 1.")
    assert question_text(question).startswith(
        r"Let $x$ be a real number. Find the smallest constant $k \geq 1$ such that"
    )
