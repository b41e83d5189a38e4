import pytest

from curation.reading.problems import understand
from curation.records.problems import Place, Problem


def reason(text):
    return understand(Problem("p", Place("p.md", 1), text)).reason


@pytest.mark.parametrize(
    "text",
    [
        "Let $n > 0$ be an integer. Prove that $6$ divides $n^3 - n$.",
        "Find all primes $p$ such that $p + 2$ is a square.",
        "Solve the inequality $x^2 > 3x$.",
        "How many diagonals has a convex decagon?",
        "In a triangle $ABC$, show that the medians are concurrent.",
        r"Compute $\int_0^1 x^2 \, dx$.",
        "Welcome to the second week of the course.",
    ],
)
def test_a_text_that_asks_for_no_inequality_has_a_reason_of_its_own(text):
    assert reason(text) == "not_an_inequality"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $a, b$ form a harmonious pair. Prove that $a + b \ge 2$.",
        r"For a harmonious pair, $a + b \ge 2$. Prove it.",
        "Show that the area of a cyclic kite is at most half the square of its diameter.",
        "Use Jensen to prove AM-GM.",
        "Find the minimum perimeter of a kite of area 1.",
        "Let $M$ be the maximum of a harmonious $xy$. Find $M + 1$.",
        r"Find all $k$ such that $x^2 + 1 \ge kx$ for all harmonious $x$.",
        r"$\frac{a}{b} + \frac{b}{a} \gee 2$",
    ],
)
def test_an_inequality_that_is_not_understood_does_not(text):
    assert reason(text) != "not_an_inequality"
