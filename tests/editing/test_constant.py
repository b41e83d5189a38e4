import pytest

from curation.editing.constant import NotPlaced, with_mark
from curation.reading.problems import understand
from curation.records.problems import Place, Problem
from curation.statement.latex import latex

SQUARES = r"Let $a,b$ be real. Prove that $a^2+b^2\ge2ab$."


def mark(text, formula):
    return with_mark(understand(Problem("p", Place("p.md", 1), text)), formula).mark


@pytest.mark.parametrize(
    ("text", "formula", "part", "original"),
    [
        (SQUARES, r"a^2 + Cb^2 \ge 2ab", 0, "1"),
        (SQUARES, r"$Cab \le b^2 + a^2$", 0, "2"),
        (SQUARES, "a^2 + b^2 - 2ab >= C", 0, "0"),
        (r"Let $x>0$. Prove that $x^2+1\ge2x>x$.", "Cx > x", 1, "2"),
    ],
)
def test_the_constant_stands_for_a_number_of_the_problem(text, formula, part, original):
    found = mark(text, formula)
    assert (found.part, latex(found.original)) == (part, original)


@pytest.mark.parametrize(
    ("text", "formula", "said"),
    [
        (SQUARES, r"a^2+b^2 \le Cab", "No number of the problem"),
        (SQUARES, r"a^2+b^4 \ge Cab", "No number of the problem"),
        (SQUARES, r"a^2+b^2 \ge kab", "Write the constant as C"),
        (SQUARES, r"C \frac}", "was not read"),
        (r"Prove that $x^4+3\ge4x$.", r"x^4+3+z-z \ge Cx", "never declared"),
        (r"Let $x>0$. Find the minimum of $x+1/x$.", "x+1/x >= C", "restate it"),
    ],
)
def test_another_inequality_is_refused(text, formula, said):
    with pytest.raises(NotPlaced, match=said):
        mark(text, formula)
