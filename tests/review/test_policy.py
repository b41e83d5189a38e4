from dataclasses import replace

import pytest

from curation.ledger.hashes import seen_hash
from curation.ledger.people import is_among
from curation.ledger.policy import Source
from curation.records.params import Approvals
from curation.records.problems import Place, Problem, SetAside
from curation.records.reviews import Decision
from curation.review.cases import Reviewer
from curation.review.status import cohens_kappa
from curation.tagging.catalogue import load_catalogue
from tests.pipeline.support import history, item

PROBLEM = Problem("p", Place("p.md", 1), "Prove it.", ("Proof.",), author="The Author & Other")
KINDS = {"+": "accept", "-": "reject", "0": "void"}


def words(votes, seen, start=0):
    """`+a` accepts, `-a` rejects, `0a` is void, and `!` after it settles."""
    return [
        Decision(
            1,
            "p",
            seen,
            vote[1:].rstrip("!"),
            KINDS[vote[0]],
            f"2026-01-02T03:04:{second:02}Z",
            "Why.",
            settles=vote.endswith("!"),
        )
        for second, vote in enumerate(votes.split(), start)
    ]


def reviewed(family, decisions):
    ledger = history(*decisions, Pen=["x@a", "y@a"], Other=["alias@a"])
    reviewer = Reviewer(ledger, Approvals(), load_catalogue())
    case, outcomes = reviewer.family(family, [Source(PROBLEM, PROBLEM)], [])
    return case, [o.reason if isinstance(o, SetAside) else o.review_status for o in outcomes]


@pytest.mark.parametrize(
    ("split", "evidence", "votes", "status", "state"),
    [
        ("train", "certificate", "", "not_required", "optional"),
        ("train", "numeric", "", "awaiting_review", "open"),
        ("train", "numeric", "+a", "approved", "approved"),
        ("train", "numeric", "0a", "awaiting_review", "open"),
        ("train", "numeric", "+a 0a", "approved", "approved"),
        ("train", "unverified", "+a", "undecided/awaiting_approval", "open"),
        ("train", "unverified", "+a +b", "approved_unverified", "approved"),
        ("test", "certificate", "+a", "awaiting_review", "open"),
        ("test", "certificate", "+a +A", "awaiting_review", "open"),
        ("test", "certificate", "+x@a +Y@a", "awaiting_review", "open"),
        ("test", "certificate", "+a +the.author@a", "awaiting_review", "open"),
        ("test", "certificate", "+a +alias@a", "awaiting_review", "open"),
        ("dev", "certificate", "+a +b", "approved", "approved"),
        ("dev", "certificate", "+a +Deleted", "awaiting_review", "open"),
        ("dev", "certificate", "+a +b -c", "disputed", "disputed"),
        ("dev", "certificate", "-a +b +a", "approved", "approved"),
        ("train", "certificate", "+a -a", "rejected", "rejected"),
        ("train", "certificate", "-alias@a", "rejected", "rejected"),
        ("dev", "certificate", "+a -b +curator!", "approved", "approved"),
        ("dev", "certificate", "-b +curator!", "awaiting_review", "open"),
        ("dev", "certificate", "+a -b -curator!", "rejected", "rejected"),
        ("dev", "certificate", "+a -b +curator! -c", "disputed", "disputed"),
    ],
)
def test_the_policy_in_any_order_of_lines(split, evidence, votes, status, state):
    family = [item("p", split=split, evidence=evidence)]
    decisions = words(votes, seen_hash(family))
    for order in (decisions, decisions[::-1]):
        case, outcomes = reviewed(family, order)
        assert (outcomes, case.state) == ([status], state)


def test_a_rejected_family_that_was_edited_needs_an_approval():
    family = [item("p", split="train")]
    rejection = words("-a", "earlier")
    case, outcomes = reviewed(family, rejection)
    assert (outcomes, case.needed) == (["awaiting_review", "stale_decision"], 1)
    assert case.alerts == ("An earlier version was rejected: Why.",)
    assert reviewed(family, rejection + words("+b", seen_hash(family), 5))[1] == ["approved"]


def test_stale_approvals_do_not_count():
    case, outcomes = reviewed([item("p", split="test")], words("+a +b", "earlier"))
    assert (case.state, case.approvals, outcomes[0]) == ("open", 0, "awaiting_review")


def test_the_hash_follows_what_was_seen_and_nothing_else():
    def family(problem=PROBLEM, **changes):
        one = item("p", **changes)
        return [replace(one, credits=(replace(one.credits[0], written=problem.written_hash),))]

    changed = [
        family(answer="$C = 2$"),
        family(assumptions=("Reals.",)),
        [replace(family()[0], problem="Other.")],
        family(replace(PROBLEM, solutions=("Another.",))),
        family(replace(PROBLEM, text="Disprove it.")),
    ]
    assert len({seen_hash(version) for version in (family(), *changed)}) == 6
    resaved = replace(PROBLEM, id="q", text="Prove\r\nit. ", license="MIT")
    moved = family(resaved, id="x", split="dev", evidence="solver")
    # Stored decisions rest on this value: it must outlive every upgrade.
    assert seen_hash(family()) == seen_hash(moved) == "bf837d43689fd22050714942752686e8"


@pytest.mark.parametrize(
    ("name", "authors", "found"),
    [
        ("ann.lee", "Ann Lee", True),
        ("annlee", "Bo and Ann Lee", True),
        ("Ann Lee", "Lee, Ann", True),
        ("Zoe Lee", "Zoë LEE", True),
        ("al@example.org", "Ann <al@example.org>", True),
        ("Ann", "Ann Lee", False),
        ("", "", False),
    ],
)
def test_an_author_is_known_however_the_name_is_spelled(name, authors, found):
    assert is_among(name, authors) is found


def test_agreement_beyond_chance():
    table = [("y", "y")] * 20 + [("y", "n")] * 5 + [("n", "y")] * 10 + [("n", "n")] * 15
    assert cohens_kappa(table) == pytest.approx(0.4)
    assert cohens_kappa([("y", "y")]) is None
