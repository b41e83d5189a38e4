"""Which guesses give a bound item's answer."""

import pytest

from curation.items.shortcuts import shortcuts
from curation.reading import read
from curation.records.items import Finding
from curation.verification.verify import verify

EQUAL, END = "equal_variables", "end_of_range"
SMALL, COMMON = "small_whole_numbers", "common_constant"


@pytest.mark.parametrize(
    ("domain", "sense", "claim", "found"),
    [
        ("$a,b>0$", "largest", r"a+b\ge C\sqrt{ab}", (EQUAL, SMALL, COMMON)),
        ("$a,b>0$ with $a+b=5$", "smallest", r"ab\le C", (EQUAL,)),
        (r"$a,b\ge0$ with $a+b=5/2$", "smallest", r"a^2+b^2\le C", (END, SMALL)),
        # Ends that are only approached: 0, infinity, and a flat triangle.
        ("$a,b>0$ with $a+b=5/2$", "smallest", r"a^2+b^2\le C", (END,)),
        ("$x>0$", "smallest", r"\frac{7x}{x+1}\le C", (END,)),
        ("$a,b,c$ be the sides of a triangle", "smallest", r"7a\le C(b+c)", (END,)),
        ("$x>0$", "largest", r"x+\frac9x\ge C", (SMALL,)),
        # b = 1, and the equation gives a.
        ("$a,b>0$ with $a+b=3/2$", "largest", r"\frac1a+\frac4b\ge C", (SMALL,)),
        ("$a,b>0$ with $a+b=1$", "largest", r"\frac1a+\frac4b\ge C", ()),
        ("$x>0$", "largest", r"7x+\frac1{7x}\ge C", (COMMON,)),
        # The sides meet where a = b, but there the constant drops out.
        ("$a,b>0$", "largest", r"(a-b)^2(a^2+2b^2)\ge Cab(a-b)^2", ()),
        # The sides would meet at x = 2, which is outside.
        (r"$x\ge5/2$", "largest", r"x+\frac4x\ge C", (EQUAL, END)),
    ],
)
def test_the_guesses_that_give_the_constant(domain, sense, claim, found):
    (question,) = read(f"Let {domain}. Find the {sense} constant $C$ such that ${claim}$.")
    verdict = verify(question)
    assert verdict.verdict == "confirmed"
    assert shortcuts(Finding(question, verdict)) == found
