from fractions import Fraction

import pytest

from curation.statement.expr import Expr, number, rational_value, substitute, var, written_out

a, b, c, k = map(var, "abck")
CYCLE = Expr("cyc_sum", (k * a / b, a, b, c))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"a": number(1)}, 7 * (Fraction(1, 3) + Fraction(3, 5) + 5)),
        ({"k": a}, 2 * (Fraction(2, 3) + Fraction(3, 5) + Fraction(5, 2))),
        ({"b": a}, 7 * (1 + Fraction(2, 5) + Fraction(5, 2))),
    ],
)
def test_a_cycle_is_written_out_before_a_letter_is_fixed_or_merged(values, expected):
    point = {"a": number(2), "b": number(3), "c": number(5), "k": number(7)}
    assert rational_value(substitute(substitute(CYCLE, values), point)) == expected


def test_a_cycle_stays_when_its_letters_are_only_renamed():
    names = {"a": var("x"), "b": a, "k": number(2)}
    renamed = substitute(CYCLE, names)
    assert renamed.op == "cyc_sum"
    assert written_out(renamed) == substitute(written_out(CYCLE), names)
