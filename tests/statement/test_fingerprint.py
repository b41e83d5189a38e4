import pytest

from curation.families.keys import family_keys
from curation.reading import read, read_answer
from curation.statement.fingerprint import same_formula, statement_key

PRIME = 2**127 - 1
NESBITT = r"Let $a,b,c>0$. Prove that $\frac{a}{b+c}+\frac{b}{c+a}+\frac{c}{a+b}\ge\frac32$."
UNEVEN = r"Let $a,b>0$ with $a+2b=1$. Prove that $\frac1a+\frac3b\ge 4$."
MEANS = r"Let $a,b\ge0$. Prove that $a+b\ge2\sqrt{ab}$."
SQUARES = r"Let $x_1,\dots,x_n$ be real. Prove that $n\sum_{i=1}^n x_i^2\ge(\sum_{i=1}^n x_i)^2$."


@pytest.mark.parametrize(
    ("first", "second", "kinship"),
    [
        (NESBITT, r"For $a,b,c>0$, prove that $1.5\le\sum_{cyc}\frac{a}{c+b}$.", "twins"),
        (MEANS, r"Let $b,a\ge0$. Prove that $b+a\ge2(ba)^{1/2}$.", "twins"),
        (UNEVEN, UNEVEN.replace("a+2b=1", "1=2b+a"), "twins"),
        (SQUARES, SQUARES.replace("_i", "_k").replace("i=", "k="), "twins"),
        (NESBITT, r"For $x,y,z>0$, prove that $\sum_{cyc}\frac{x}{y+z}\ge\frac32$.", "family"),
        (NESBITT, r"For $a,b,c>0$, prove that $\sum_{cyc}\frac{a}{b+c}>1$.", "family"),
        (MEANS, r"Let $x,y>0$. Prove that $\sqrt{xy}\le\frac{x+y}{2}$.", "family"),
        (MEANS, r"Let $a,b\ge0$. Prove that $a-2\sqrt{ab}+b\ge0$.", "family"),
        (UNEVEN, r"Let $a,b>0$ with $b+2a=1$. Prove that $\frac1b+\frac3a\ge 4$.", "family"),
        (SQUARES, SQUARES.replace("x_", "y_"), "family"),
        (UNEVEN, UNEVEN.replace("a+2b", "2a+b"), "apart"),
        (UNEVEN, UNEVEN.replace("=1", r"\le1"), "apart"),
        (NESBITT, NESBITT.replace("{b+c}", "{b+2c}"), "apart"),
        (MEANS, MEANS.replace(r"\sqrt", r"\sqrt[3]"), "apart"),
        (MEANS, r"Let $a,b$ be non-negative integers. Prove that $a+b\ge2\sqrt{ab}$.", "apart"),
    ],
)
def test_kinship(first, second, kinship):
    one, other = (read(text)[0] for text in (first, second))
    assert (statement_key(one.statement) == statement_key(other.statement)) == (kinship == "twins")
    assert bool(family_keys(one) & family_keys(other)) == (kinship != "apart")


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("2", f"{2 + PRIME}", False),
        ("2", "2^{128}", False),
        (r"\frac12", rf"\frac{{1}}{{{2 + PRIME}}}", False),
        (r"\sqrt2", rf"\sqrt{{{2 + PRIME}}}", False),
        (r"\ln 3", rf"\ln({3 + PRIME})", False),
        ("n", f"{1 + PRIME}n", False),
        (r"\max(1, n)", rf"\max({1 + PRIME}, n)", False),
        (r"\frac12", "0.5", True),
        ("2^{128}", f"{2**128}", True),
        (r"2\sqrt2 - 2", r"2(2^{1/2} - 1)", True),
        (r"\frac{n^2-1}{n+1}", "n - 1", True),
        (r"\max(1, n)", r"\max(n, 1)", True),
        (r"\frac{\pi}{2^{n+1}}", r"\pi \cdot \frac{1}{2^{1+n}}", True),
    ],
)
def test_formulas_are_compared_exactly(first, second, same):
    (question,) = read(r"Let $x>0$. Find the minimum of $x+\frac1x$.")
    assert same_formula(*(read_answer(text, question) for text in (first, second))) == same
