from dataclasses import astuple

import pytest

from curation.reading import read
from curation.tagging.structure import structure_of
from curation.verification.verify import verify


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            r"Let $a, b > 0$. Prove that $a + b \geq 2\sqrt{ab}$.",
            (2, "radical", "symmetric", True, ("sign",), "all_equal"),
        ),
        (
            r"Let $a, b, c \geq 0$ and $a+b+c = 3$. Prove that $a^2b+b^2c+c^2a \leq 4$.",
            (3, "polynomial", "cyclic", False, ("sign", "sum"), "boundary"),
        ),
        (
            r"Let $x, y > 0$ and $xy = 1$. Prove that $x + \frac{8y}{2} \geq \sqrt{16}$.",
            (2, "polynomial", "none", False, ("sign", "product"), "unequal"),
        ),
        (
            r"Let $x > 1$. Find the smallest $C$ such that $\frac{x}{x+1} \leq C$.",
            (1, "rational", "none", False, ("interval",), "limit"),
        ),
        (
            r"Let $a, b, c$ be the sides of a triangle. "
            r"Prove that $abc \geq (a+b-c)(b+c-a)(c+a-b)$.",
            (3, "polynomial", "symmetric", True, ("triangle",), "all_equal"),
        ),
        (
            r"Let $a \geq b$ be real numbers. Prove that $|a| + |b| + 1 > 0$.",
            (2, "piecewise", "none", False, ("order",), "none"),
        ),
        (
            r"Let $x_1, \ldots, x_n > 0$. Prove that "
            r"$\sum_{i=1}^n x_i^2 \geq \frac1n (\sum_{i=1}^n x_i)^2$.",
            (None, "polynomial", "symmetric", True, ("sign",), "all_equal"),
        ),
    ],
)
def test_structure(text, expected):
    (question,) = read(text)
    verdict = verify(question)
    assert astuple(structure_of(question, verdict.equality, verdict.limit)) == expected
