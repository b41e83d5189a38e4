"""A hint names `default_domain` exactly where that setting is the cure."""

import pytest

from curation.reading import Unreadable, read
from curation.verification.verify import verify


@pytest.mark.parametrize(
    ("text", "outcome"),
    [(r"Prove that $x + 1/x \ge 2$.", "wrong"), ("Find the minimum of $x + 1/x$.", "ill_posed")],
)
def test_the_setting_that_a_verdict_names_cures_it(text, outcome):
    verdict = verify(*read(text))
    assert verdict.verdict == outcome
    assert "`default_domain: positive`" in verdict.message
    assert verify(*read(text, default_domain="positive")).verdict == "confirmed"


@pytest.mark.parametrize("claim", [r"|a + b| \ge |a| + |b|", r"a^2 + 1 \ge -3a", r"a^2 \ge a"])
def test_no_hint_where_positive_numbers_leave_it_empty_or_false(claim):
    verdict = verify(*read(f"Prove that ${claim}$."))
    assert verdict.verdict == "wrong"
    assert "positive" not in verdict.message


def test_a_refusal_names_the_setting_only_if_it_cures_it():
    cured = r"Prove that $x^3 + y^3 \ge 3xy - 1$, where $x > 0$."
    with pytest.raises(Unreadable) as refusal:
        read(cured)
    assert "default_domain" in refusal.value.suggestion
    assert read(cured, default_domain="positive")
    with pytest.raises(Unreadable) as refusal:
        read(r"Let $x$ be a positive number. Prove that $x^3 + y^3 \ge 3xy - 1$.")
    assert "default_domain" not in refusal.value.suggestion
