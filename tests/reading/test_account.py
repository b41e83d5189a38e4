"""Every word of a text is accounted for, and none can change without the reading changing."""

import re
from pathlib import Path

import pytest

from curation.reading import read_in_full
from curation.sources import load_folder
from curation.statement.prose import question_text
from tests.reading.edits import attempt, outcomes

ROOT = Path(__file__).parents[2]
STARTER = {p.id: p.text for p in load_folder(ROOT / "raw" / "problems" / "starter")}
LINES = Path(__file__).with_name("readings.txt").read_text(encoding="utf-8").splitlines()
WORDINGS = [line.split("  ==>  ")[0] for line in LINES if "  ==>  " in line]


def account(text):
    return [(e.aside or e.role, text[slice(*e.span)]) for e in read_in_full(text).account]


def test_each_clause_has_its_role_and_place():
    text = (
        "[IMO 1964] Let a, b be positive reals with ab = 1, and s = a + b. "
        "Use AM-GM to prove that s >= 2. When does equality hold? Hint: expand a square."
    )
    assert account(text) == [
        ("label", "[IMO 1964]"),
        ("hypothesis", "a, b be positive reals"),
        ("hypothesis", "ab = 1"),
        ("definition", "s = a + b"),
        ("method", "Use AM-GM to"),
        ("claim", "s >= 2"),
        ("equality", "When does equality hold"),
        ("hint", "Hint: expand a square."),
    ]


def test_a_request_is_the_claim_and_its_domain_a_hypothesis():
    assert account("Find the minimum of x + 1/x on (0, 5). (A) 1 (B) 2 (C) 3") == [
        ("claim", "Find the minimum of x + 1/x"),
        ("hypothesis", "on (0, 5)"),
        ("options", ". (A) 1 (B) 2 (C) 3"),
    ]


@pytest.mark.parametrize("text", [*STARTER.values(), *WORDINGS])
def test_entries_do_not_overlap_and_leave_no_formula_out(text):
    reading = read_in_full(text)
    ends = [end for entry in reading.account for end in entry.span]
    assert ends == sorted(ends)
    assert "claim" in {entry.role for entry in reading.account}
    if "%" not in text and "<p>" not in text:
        left = "".join(text[a:b] for a, b in zip([0, *ends[1::2]], [*ends[::2], None], strict=True))
        assert not re.search(r"[<≤≥]|(?<!=)>|=(?!>)|\\[lg]eq?\b", left)


def test_an_items_closing_words_are_in_its_account():
    (question,) = read_in_full("Let x > 0. Consider x () 0.").questions
    assert account(question_text(question))[-1][1].endswith("None of the above")


@pytest.mark.parametrize("text", STARTER.values(), ids=STARTER)
def test_an_added_hypothesis_or_claim_or_a_changed_number_shows_or_is_refused(text):
    assert attempt(text)
    found = list(outcomes(text))
    assert [edited for _, edited, shown in found if shown is False] == []
    assert any(shown for _, _, shown in found)
