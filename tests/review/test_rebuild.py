"""Decisions go into the ledger, and the stages run again, with no server."""

import json
import shutil
from itertools import count
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from curation.ledger.files import LEDGER, append
from curation.records.reviews import Entry
from curation.release.recheck import recheck_release
from curation.review.adjudication import adjudicate
from curation.review.decisions import Malformed, decide
from curation.review.queue import load_queue
from curation.review.screen.page import page_html
from curation.review.status import status_lines
from curation.support.errors import CannotRun
from tests.pipeline.support import lines, run_stages

SOURCES = Path("raw/problems/set.jsonl")
PROBLEMS = [
    {"id": "dev", "problem": r"Let $x>0$. Prove that $x^2+4\ge4x$.", "split": "dev"},
    {"id": "false", "problem": r"Let $x>0$. Prove that $x^4+1\ge3x^2$.", "split": "train"},
    {"id": "riddle", "problem": r"Let $a>0$ be nice. Prove that $a^3+2\ge3a$.", "split": "train"},
    {
        "id": "hard",
        "problem": "Let $x,y$ be positive integers with $x^2-61y^2=1$. Find the minimum of $x$.",
        "answer": "1766319049",
    },
]
_seconds = count()


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rebuild")
    (folder / SOURCES).parent.mkdir(parents=True)
    rows = (json.dumps(problem | {"author": "Ann Lee"}) for problem in PROBLEMS)
    (folder / SOURCES).write_text("\n".join(rows))
    (folder / "params.yaml").write_text("verify: {jobs: 1, effort: 0.2}")
    run_stages(folder)
    return folder


@pytest.fixture(autouse=True)
def workspace(first_build, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_build, tmp_path / "copy"))


def case(name):
    return next(c for c in load_queue() if name in [problem.id for problem in c.problems])


def say(reviewer, name, decision, **filled):
    time = f"2026-01-02T03:04:05.{next(_seconds):06}Z"
    entry = Entry(decision, **filled)
    append(LEDGER, [decide(case(name).ticket, entry, f"{reviewer}@example.org", time)])


def rebuild(first="read"):
    run_stages(Path.cwd(), first)


def rows(name):
    paths = Path("processed/release/data").glob("*.parquet")
    every = [row for path in paths for row in pq.read_table(path).to_pylist()]
    return [row for row in every if row["credits"][0]["problem_id"] == name]


def fates():
    lines = [" ".join(line.split()) for line in status_lines()]
    start = lines.index("Of these decisions accept fix reject") + 1
    return lines[start : lines.index("", start)]


def why_set_aside():
    return {loss["id"]: loss["reason"] for loss in lines(Path("processed/set_aside.jsonl"))}


def test_the_queue_is_in_order_of_need():
    assert [(c.problems[0].id, c.need, c.needed) for c in load_queue()] == [
        ("dev", "dev_and_test", 2),
        ("hard", "weak_evidence", 2),
        ("false", "set_aside", 1),
        ("riddle", "set_aside", 1),
    ]


def test_approvals_let_items_in_and_leave_no_name_in_the_release():
    assert why_set_aside()["hard"] == "undecided/awaiting_approval"
    for reviewer in ("first", "second"):
        say(reviewer, "dev", "accept")
        say(reviewer, "hard", "accept")
    assert status_lines()[-1].startswith("The ledger is newer")
    rebuild("split")
    (dev,), (hard,) = rows("dev"), rows("hard")
    assert dev["review_status"] == "approved"
    assert (hard["evidence"], hard["review_status"]) == ("unverified", "approved_unverified")
    release = Path("processed/release")
    assert not json.loads((release / "manifest.json").read_text())["draft"]
    assert [replay.fault for replay in recheck_release(release)] == [None, None]
    texts = [p.read_text() for p in release.rglob("*.*") if p.suffix != ".parquet"]
    assert "example.org" not in str([dev, hard, texts])
    assert any("agree on 2 of 2 screens" in line for line in status_lines())


def test_fixes_that_stand_change_the_release():
    say("first", "false", "fix", repair=1)
    say("first", "riddle", "fix", statement=r"Let $a>0$. Prove that $a^3+5\ge3a$.")
    say("first", "dev", "fix", tags=("Jensen",))
    repair = case("false").repairs[0]
    rebuild()
    assert case("false").problems[0].formal == repair.statement
    assert "3x^2" in case("false").former_readings["false"][0]
    # Nobody has seen the items that a fix yields, not even its maker.
    for name in ("false", "riddle"):
        assert {row["review_status"] for row in rows(name)} == {"awaiting_review"}
        assert (case(name).state, case(name).approvals, case(name).needed) == ("open", 0, 1)
    assert [tag.basis for tag in case("dev").items[0].tags] == ["reviewer"]
    assert case("dev").approvals == 1
    say("first", "false", "accept")
    rebuild("review")
    assert {row["review_status"] for row in rows("false")} == {"approved"}

    # A new solution keeps the fix but not the approval. A new statement ends the fix.
    text = SOURCES.read_text().replace('"false",', '"false", "solution": "Square.",')
    SOURCES.write_text(text.replace("be nice", "be fine"))
    rebuild("ingest")
    assert {row["review_status"] for row in rows("false")} == {"awaiting_review"}
    assert "riddle" in why_set_aside()
    assert "be nice" in case("riddle").earlier["riddle"]
    assert '<span class="added">fine</span>' in page_html(case("riddle"))


def test_no_word_of_a_reviewer_overrides_a_counterexample():
    before = {name: case(name) for name in ("dev", "false", "riddle")}
    say("first", "dev", "accept")
    say("second", "dev", "accept")
    say("third", "dev", "fix", answer="C = 17")
    say("first", "false", "accept")
    say("first", "riddle", "fix", statement="Still <b>nonsense</b>.")
    rebuild()
    for name, old in before.items():
        now = case(name)
        assert (now.state, now.ticket.seen) == ("open", old.ticket.seen)
        assert now.version != old.version
        assert ("Counterexample: x =" in now.alerts[0]) == (name != "riddle")
    assert [i.answer for i in case("dev").items] == [i.answer for i in before["dev"].items]
    assert rows("dev")[0]["review_status"] == "awaiting_review"
    assert why_set_aside()["false"] == "wrong/counterexample"
    with pytest.raises(CannotRun, match="only a fix brings it back"):
        adjudicate("false", "accept", "curator@example.org", "I like it.")

    say("first", "dev", "accept")
    rebuild("review")
    assert case("dev").state == "disputed"
    adjudicate("dev", "accept", "curator@example.org", "The witness stands.")
    rebuild()
    assert (case("dev").alerts, rows("dev")[0]["review_status"]) == ((), "approved")


def test_a_disagreement_goes_to_the_curator():
    say("first", "dev", "accept")
    say("second", "dev", "reject", reason="Too easy.")
    rebuild("split")
    assert why_set_aside()["dev"] == "disputed"
    assert "    second@example.org reject Too easy." in status_lines()
    assert status_lines("ann lee") == [
        "ann lee: 1 of 4 problems rejected in review.",
        "raw/problems/set.jsonl:1 dev [disputed]",
        "    Too easy.",
    ]
    with pytest.raises(CannotRun, match="Authors: Ann Lee"):
        status_lines("Bo")
    with pytest.raises(CannotRun, match="somebody else must settle"):
        adjudicate("dev", "accept", "ann.lee@example.org", "It is mine.")
    adjudicate(case("dev").id, "accept", "curator@example.org", "Easy ones are wanted.")
    rebuild("split")
    assert rows("dev")[0]["review_status"] == "approved"


def test_what_a_form_means():
    ticket = case("dev").ticket

    def decided(decision, **filled):
        return decide(ticket, Entry(decision, **filled), "first", "2026-01-02T03:04:05Z")

    bound = next(target for target in ticket.targets if "C =" in (target.answer or ""))
    assert decided("fix", answer=r"\frac{8}{2}").decision == "accept"
    assert decided("fix", answer="C = 5").fix.item == bound.item
    assert decided("accept", tags=()).fix.tags == ()
    for decision, filled in (
        ("fix", {"statement": " "}),
        ("fix", {"answer": "1", "target": "Item 9"}),
        ("accept", {"answer": "1"}),
    ):
        with pytest.raises(Malformed):
            decided(decision, **filled)


MENDED = r"Let $x>0$. Prove that $x^4+1\ge2x^2$."


@pytest.mark.slow
def test_a_rejection_and_a_fix_are_a_disagreement_for_the_curator():
    say("first", "false", "reject", reason="Too easy, even if mended.")
    say("second", "false", "fix", statement=MENDED)
    rebuild()
    assert (case("false").state, rows("false")) == ("disputed", [])
    assert "    first@example.org reject Too easy, even if mended." in status_lines()
    assert f"    second@example.org fix {MENDED}" in status_lines()
    assert fates() == ["in dispute 0 1 1"]
    adjudicate("false", "reject", "curator@example.org", "I have looked.")
    rebuild("review")
    assert (case("false").state, rows("false")) == ("rejected", [])
    assert fates() == ["in force 0 0 2", "withdrawn or overruled 0 1 0"]
    adjudicate("false", "accept", "curator@example.org", "I have looked again.")
    assert "not built yet 1 0 0" in fates()
    rebuild("review")
    assert {row["review_status"] for row in rows("false")} == {"approved"}
    assert fates() == ["in force 1 1 0", "withdrawn or overruled 0 0 2"]


@pytest.mark.slow
def test_a_reviewer_corrects_adds_and_drops_solutions():
    def published():
        (row,) = rows("dev")
        return [(s["writer"], s["text"]) for s in row["solutions"] if s["writer"] != "program"]

    wrong, right = (rf"We have $x^2+4-4x=(x-{n})^2\ge0$." for n in (3, 2))
    SOURCES.write_text(json.dumps(PROBLEMS[0] | {"solution": "By AM-GM."}))
    rebuild("ingest")
    say("first", "dev", "fix", target="Solution 1", solution=wrong)
    rebuild()
    assert published() == [] and case("dev").solutions[0][0].refuted
    say("first", "dev", "fix", target="Solution 1", solution=right)
    rebuild()
    assert (published(), case("dev").approvals) == ([("reviewer", right)], 0)
    assert "by a reviewer" in page_html(case("dev"))
    say("first", "dev", "fix", target="A new solution", solution="Complete the square.")
    rebuild()
    say("second", "dev", "fix", target="Solution 1", solution="")
    rebuild()
    for reviewer in ("first", "second"):
        say(reviewer, "dev", "accept")
    rebuild("review")
    assert (published(), case("dev").state) == ([("reviewer", "Complete the square.")], "approved")
    assert [replay.fault for replay in recheck_release(Path("processed/release"))] == [None]


def test_a_reviewers_tags_reach_an_item_whose_answer_is_f():
    problem = (
        r"Let $x>0$. Consider the following inequality: $$x^3 \quad () \quad 2x.$$ "
        "Determine the correct inequality relation to fill in the blank."
    )
    SOURCES.write_text(json.dumps({"id": "neither", "problem": problem, "split": "train"}))
    rebuild("ingest")
    say("first", "neither", "accept", tags=("am-gm",))
    rebuild("review")
    (row,) = rows("neither")
    assert (row["answer"][:3], [tag["theorem"] for tag in row["tags"]]) == ("(F)", ["am-gm"])
    assert "AM-GM" in row["theorems"]
