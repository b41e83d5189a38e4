import json
import shutil
from dataclasses import replace

import pytest

from curation.errors import CannotRun
from curation.params import Approvals
from curation.records import SetAside
from curation.review.ledger import Decision, read_ledger, seen_hash
from curation.review.policy import review
from tests.pipeline.support import item, lines, run_stages

LINE = {
    "format": 1,
    "problem": "means",
    "seen": "0" * 32,
    "reviewer": "first",
    "decision": "reject",
    "time": "2026-01-02T03:04:05Z",
    "reason": "Too easy.",
}


@pytest.mark.parametrize(
    ("split", "evidence", "votes", "status"),
    [
        ("train", "certificate", "", "not_required"),
        ("train", "numeric", "", "awaiting_review"),
        ("train", "numeric", "+a", "approved"),
        ("test", "certificate", "+a", "awaiting_review"),
        ("test", "certificate", "+a +A", "awaiting_review"),
        ("test", "certificate", "+a +author", "awaiting_review"),
        ("dev", "certificate", "+a +b", "approved"),
        ("dev", "certificate", "+a +b -c", "rejected"),
        ("dev", "certificate", "-a +b +a", "approved"),
        ("train", "certificate", "+a -a", "rejected"),
    ],
)
def test_the_policy_in_any_order_of_lines(split, evidence, votes, status):
    family = [item("p", split=split, evidence=evidence, author="Author")]
    seen = seen_hash(family)
    decisions = [
        Decision(1, "p", seen, vote[1:], "accept" if vote[0] == "+" else "reject", str(time))
        for time, vote in enumerate(votes.split())
    ]
    for order in (decisions, decisions[::-1]):
        (result,) = review([family], order, Approvals())
        assert (result.reason if isinstance(result, SetAside) else result.review_status) == status


def test_a_rejected_family_that_was_edited_needs_an_approval():
    family = [item("p", split="train")]
    rejection = Decision(1, "p", "earlier", "a", "reject", "1")
    note, waiting = review([family], [rejection], Approvals())
    assert (note.reason, waiting.review_status) == ("stale_decision", "awaiting_review")
    approval = Decision(1, "p", seen_hash(family), "b", "accept", "2")
    (approved,) = review([family], [rejection, approval], Approvals())
    assert approved.review_status == "approved"


def test_the_hash_follows_what_was_seen_and_nothing_else():
    one = item("p")
    solved = replace(one, credits=(replace(one.credits[0], solutions=("Proof.",)),))
    changed = [replace(one, answer="$C = 2$"), replace(one, problem="Other."), solved]
    assert len({seen_hash([version]) for version in (one, *changed)}) == 4
    # Stored decisions rest on this value: it must outlive every upgrade.
    moved = replace(one, id="x", split="dev", evidence="solver")
    assert seen_hash([one]) == seen_hash([moved]) == "ebd5729157916e1347c8a807eb527dec"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<<<<<<< HEAD", "ledger.jsonl:2 is not valid JSON"),
        (json.dumps(LINE | {"decision": "maybe"}), "ledger.jsonl:2: decision"),
        (json.dumps(LINE | {"reason": ""}), "ledger.jsonl:2: reason"),
        (json.dumps(LINE | {"format": 2}), "has format 2"),
    ],
)
def test_a_damaged_ledger_is_never_skipped(tmp_path, line, message):
    (tmp_path / "ledger.jsonl").write_text(f"{json.dumps(LINE)}\n{line}\n")
    with pytest.raises(CannotRun, match=message):
        list(read_ledger(tmp_path))


def test_the_ledger_changes_the_release_and_a_stale_decision_does_not(built, tmp_path):
    workspace = shutil.copytree(built, tmp_path / "copy")
    listed = lines(workspace / "processed/stages/review/families.jsonl")
    seen = next(family["seen"] for family in listed if "means" in family["problems"])
    ledger = [LINE | {"seen": seen}, LINE | {"problem": "square"}]
    (workspace / "raw/reviews/ledger.jsonl").write_text("\n".join(map(json.dumps, ledger)))
    run_stages(workspace, "review")
    metrics = json.loads((workspace / "processed/funnel.json").read_text())
    assert metrics["stages"]["review"]["reasons"] == {"rejected": 2}
    assert metrics["items"] == {"train": 2, "dev": 1, "test": 1}
    (note,) = lines(workspace / "processed/stages/review/notes.jsonl")
    assert (note["id"], note["reason"]) == ("square", "stale_decision")
