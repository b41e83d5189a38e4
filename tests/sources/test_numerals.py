"""Answers that are one number, as spreadsheets and other countries write it."""

import pytest

from curation.reading import Unreadable, read, read_answer


def answer(text):
    return read_answer(text, read("Find the minimum of $x^2 + 1$ for real $x$.")[0])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("0,25", "0.25"),
        ("$C = -0{,}25$.", "-0.25"),
        (r"\boxed{1,5}", "1.5"),
        ("0,125", "0.125"),
        ("10,0", "10"),
        ("1234,567", "1234.567"),
        ("2.5E-01", "0.25"),
        ("2,5E-01", "0.25"),
        ("C = 2.5e-1", "0.25"),
        ("1E+03", "1000"),
        ("1e-3", "0.001"),
        ("5e-05", "0.00005"),
        ("1,000,000", "1000000"),
        ("1,000.5", "1000.5"),
        ("1.000,5", "1000.5"),
        (r"1\,000", "1000"),
        (r"1,\!000", "1000"),
        ("004", "4"),
        ("$2e-1$", r"2 \cdot e - 1"),
    ],
)
def test_one_reading(typed, meant):
    assert answer(typed) == answer(f"$({meant})$")


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("1,000", "1000 or 1"),
        ("$-12{,}125$", "-12125 or -12.125"),
        ("2e-1", "0.2 or 2*e - 1"),
    ],
)
def test_two_readings_are_named(typed, named):
    with pytest.raises(Unreadable) as refusal:
        answer(typed)
    assert refusal.value.reason == "ambiguous"
    assert f"may be {named}." in refusal.value.message


@pytest.mark.parametrize("typed", ["1, 5", "1,2,3", "1 5", "1,5 + x", "1E+999999", r"2\frac12"])
def test_what_is_not_one_number_is_refused(typed):
    with pytest.raises(Unreadable):
        answer(typed)


@pytest.mark.parametrize("typed", ["1/2/2024", "2024-11-12", "2-Jan", "Mar-04"])
def test_a_fraction_that_a_spreadsheet_made_a_date_is_named(typed):
    with pytest.raises(Unreadable, match="is a date"):
        answer(typed)
