"""Named inequalities and their levels. The levels are model-labelled."""

import pytest

from tests.items.support import by_variant, made, problem

POSITIVE, REAL = "$a,b,c>0$", "$a,b,c$ be real numbers"
UNIT = "$a,b,c>0$ with $abc=1$"
NAMED = {
    "AM-GM": ("easy", "$a,b>0$", r"a+b\ge2\sqrt{ab}"),
    "three squares": ("easy", REAL, r"a^2+b^2+c^2\ge ab+bc+ca"),
    "Nesbitt": ("easy", POSITIVE, r"\frac a{b+c}+\frac b{c+a}+\frac c{a+b}\ge\frac32"),
    # No guess gives these, but they are exercises.
    "an open box": ("medium", r"$0\le x\le1$", r"x(1-x)^2\le\frac4{27}"),
    "a line and a circle": ("medium", "$x,y$ be reals with $x^2+y^2=1$", r"3x+4y\le5"),
    "Engel's form": ("medium", "$x,y>0$ with $x+y=1$", r"\frac1x+\frac4y\ge9"),
    # Equal variables give these, but not their proofs.
    "Iran 1996": (
        "medium",
        POSITIVE,
        r"(ab+bc+ca)\left(\frac1{(a+b)^2}+\frac1{(b+c)^2}+\frac1{(c+a)^2}\right)\ge\frac94",
    ),
    "Vasc": ("medium", REAL, r"(a^2+b^2+c^2)^2\ge3(a^3b+b^3c+c^3a)"),
    "IMO 1995": ("medium", UNIT, r"\frac1{a^3(b+c)}+\frac1{b^3(c+a)}+\frac1{c^3(a+b)}\ge\frac32"),
    "IMO 2000": ("medium", UNIT, r"(a-1+\frac1b)(b-1+\frac1c)(c-1+\frac1a)\le1"),
    "IMO 2001": ("medium", POSITIVE, r"\sum_{cyc}\frac a{\sqrt{a^2+8bc}}\ge1"),
    "APMO 2004": ("medium", POSITIVE, r"(a^2+2)(b^2+2)(c^2+2)\ge9(ab+bc+ca)"),
    "IMO 2006": (
        "hard",
        REAL,
        r"|ab(a^2-b^2)+bc(b^2-c^2)+ca(c^2-a^2)|\le\frac{9\sqrt2}{32}(a^2+b^2+c^2)^2",
    ),
    "Garfunkel": ("hard", POSITIVE, r"\sum_{cyc}\frac a{\sqrt{a+b}}\le\frac54\sqrt{a+b+c}"),
    "least perimeter": ("hard", r"$a,b>0$ with $\frac1a+\frac2b=1$", r"a+b+\sqrt{a^2+b^2}\ge10"),
    "uneven Nesbitt": (
        "hard",
        POSITIVE,
        r"\frac a{b+3c}+\frac b{8c+4a}+\frac{9c}{3a+2b}\ge\frac{47}{48}",
    ),
    "two humps": (
        "hard",
        "$a,b$ be reals with $a+b=4$",
        r"\frac1{a^2+1}+\frac1{b^2+1}\le\frac{2+\sqrt5}4",
    ),
    "weighted Weitzenböck": (
        "hard",
        "$a,b,c$ be the sides of a triangle with area $S$",
        r"a^2+2b^2+3c^2\ge4\sqrt{11}S",
    ),
    "Hölder on a sphere": (
        "hard",
        r"$a,b,c>0$ with $a^2+b^2+c^2=\frac72$",
        r"\frac1a+\frac8b+\frac{27}c\ge28",
    ),
}
QUICK = ("AM-GM", "Nesbitt", "an open box", "a line and a circle", "Iran 1996", "two humps")


@pytest.mark.parametrize(
    "name",
    [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in NAMED],
)
def test_a_named_inequality_has_its_level(name):
    level, domain, claim = NAMED[name]
    items = made(problem(f"Let {domain}. Prove that ${claim}$."))
    assert [(item.type, item.difficulty.level) for item in items] == [
        ("bound", level),
        ("relation", level),
    ]


def test_twins_share_a_level_and_only_the_bound_item_has_shortcuts():
    items = by_variant(problem(r"Let $x>0$. Prove that $x+\frac9x\ge6$."))
    assert len(items) > 4 and {item.difficulty.level for item in items.values()} == {"easy"}
    assert {name: item.shortcuts for name, item in items.items() if item.shortcuts} == {
        "bound": ("small_whole_numbers",)
    }


def test_a_loose_claim_that_is_evident_is_not_hard():
    text = r"Let $a,b$ be reals with $a+b=4$. Prove that $\frac1{a^2+1}+\frac1{b^2+1}<3$."
    assert {item.difficulty.level for item in made(problem(text))} == {"medium"}
