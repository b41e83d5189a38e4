"""Reviewers' corrections of solutions, and fixes against rejections, without a build."""

from dataclasses import replace
from itertools import count

import pytest

from curation.ledger import fixes
from curation.ledger.files import append, read_ledger
from curation.ledger.hashes import fix_id
from curation.ledger.policy import Source, state, tally
from curation.ledger.rewrites import rewritten
from curation.records.problems import Place, Problem
from curation.records.reviews import Entry, Fix
from curation.review.decisions import Malformed, decide
from curation.review.tickets import ticket_of
from tests.pipeline.support import history, item

PROBLEM = Problem("p", Place("p.md", 1), "Prove it.", ("One.", "Two."))
_seconds = count()


def source(ledger, problem=PROBLEM):
    """As if every fix stood."""
    past = history(*ledger)
    in_force, slots = rewritten(next(fixes.proposed(problem, past), problem), problem, past)
    return Source(problem, in_force, slots=slots)


def said(ledger, reviewer="a", decision="fix", **filled):
    now = source(ledger)
    ticket = ticket_of(now.in_force.written_hash, [now], [item("p", split="train")])
    time = f"2026-01-02T03:04:05.{next(_seconds):06}Z"
    return decide(ticket, Entry(decision, **filled), reviewer, time)


def after(*entries):
    ledger = []
    for entry in entries:
        ledger.append(said(ledger, **entry))
    return ledger


def fix(target, text):
    return {"target": target, "solution": text}


@pytest.mark.parametrize(
    ("entries", "solutions", "theirs"),
    [
        ([fix("Solution 2", "Mine.")], "One. Mine.", "Mine."),
        ([fix("Solution 1", ""), fix("Solution 1", "Mine.")], "Mine.", "Mine."),
        ([fix("Solution 1", "Mine."), fix("Solution 1", "Better.")], "Better. Two.", "Better."),
        ([fix("A new solution", "Mine.")], "One. Two. Mine.", "Mine."),
        ([{"statement": "Other."}, fix("Solution 1", "Mine.")], "Mine. Two.", "Mine."),
        # It proved another statement, and the author's was found wanting.
        ([fix("Solution 1", "Mine."), {"statement": "Other."}], "Two.", ""),
    ],
)
def test_the_solutions_in_force_and_who_wrote_them(entries, solutions, theirs, tmp_path):
    append(tmp_path, after(*entries))
    problem = source(list(read_ledger(tmp_path))).in_force
    assert (" ".join(problem.solutions), " ".join(problem.by_reviewers)) == (solutions, theirs)


@pytest.mark.parametrize("edit", [{"text": "Other."}, {"solutions": ("New.", "Two.")}])
def test_a_rewrite_lapses_when_its_author_edits(edit):
    edited = replace(PROBLEM, **edit)
    assert source(after(fix("Solution 1", "Mine.")), edited).in_force == edited


@pytest.mark.parametrize(
    "filled",
    [
        fix("Solution 1", " One. "),
        fix("A new solution", ""),
        fix("Solution 3", "Mine."),
        fix(None, "Mine."),
        {"statement": "Prove  it."},
        {"repair": 1},
    ],
)
def test_a_fix_that_changes_nothing_or_names_nothing_is_malformed(filled):
    with pytest.raises(Malformed):
        said([], **filled)


@pytest.mark.parametrize("change", [{"statement": "Other."}, fix("Solution 1", "")])
@pytest.mark.parametrize(("rejecter", "expected"), [("b", "disputed"), ("a", "open")])
def test_a_fix_overrides_only_its_makers_own_rejection(change, rejecter, expected):
    ledger = [said([], rejecter, "reject"), said([], "a", **change)]
    now = source(ledger)
    assert state(tally(now.in_force.written_hash, [now], history(*ledger)), 0) == expected


def test_a_rejection_follows_a_source_that_a_fix_parts_from_its_family():
    ledger = [replace(said([], "b", "reject"), problem="sibling"), said([], statement="Other.")]
    now = source(ledger)
    assert state(tally(now.in_force.written_hash, [now], history(*ledger)), 0) == "disputed"


def test_the_name_of_a_stored_fix_never_changes():
    assert fix_id("p", Fix("source", (), "Other.")) == "f60d79b587ea8a702cca264909a33978"
