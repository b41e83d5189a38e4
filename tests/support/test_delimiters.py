import pytest

from curation.support.delimiters import DOLLARS, formulas_in, replace_formulas


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$a$, $$b$$, \(c\), \[d\]", [("a", False), ("b", True), ("c", False), ("d", True)]),
        ("$a$$b$", [("a", False), ("b", False)]),
        (r"\$5 and $a\$$", [(r"a\$", False)]),
        (r"a \\[2pt] b \]", []),
        (r"\[a \text{ if $b$}\]", [(r"a \text{ if $b$}", True)]),
        (r"\begin{align*}a\end{align*}", [(r"\begin{align*}a\end{align*}", True)]),
        (r"\begin{center}$a$\end{center}", [("a", False)]),
        (r"\( never closed, $$a$", [("a", False)]),
    ],
)
def test_formulas_are_found(text, expected):
    assert [(formula.latex, formula.displayed) for formula in formulas_in(text)] == expected


def test_an_opener_that_nothing_closes_can_be_asked_for():
    found = formulas_in(r"$a$ and \[b", unclosed=True)
    assert [(f.start, f.end, f.closed) for f in found] == [(0, 3, True), (8, 10, False)]


def test_only_the_given_delimiters_count():
    assert replace_formulas(r"$a$ \(b\)", lambda _, f: f.body.upper(), DOLLARS) == r"A \(b\)"
