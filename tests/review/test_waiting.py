"""With `review.approvals.numeric`, an item that is not proved stays out until it is approved."""

import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from curation.records.params import load_params
from curation.records.releases import path_of, read_record, write_record
from curation.release.recheck import recheck_release
from curation.scoring.training.exporting import export_train
from curation.stages import report
from curation.workspace.pipeline import TEMPLATE
from tests.pipeline.support import MEANS, ROOT, lines, run_stages
from tests.review.test_rebuild import case, say, why_set_aside

RELEASE, KEY = Path("processed/release"), Path("processed/key")
PROBLEMS = [
    {"id": "proved", "problem": MEANS, "split": "train"},
    {"id": "half", "problem": r"Let $x>0$. Prove that $x^3+2\ge3x$.", "split": "train"},
    {"id": "train", "problem": r"Let $x>0$. Prove that $x^2+4\ge4x$.", "split": "train"},
    {"id": "test", "problem": r"Let $x$ be real. Prove that $x^4+3\ge4x$.", "split": "test"},
]


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    """With some proofs taken away, so that the tests hold however strong the provers get."""
    folder = tmp_path_factory.mktemp("waiting")
    (folder / "raw/problems").mkdir(parents=True)
    (folder / "raw/problems/set.jsonl").write_text("\n".join(map(json.dumps, PROBLEMS)))
    (folder / "params.yaml").write_text("verify: {jobs: 1}")
    run_stages(folder)
    path = folder / "processed/stages/tag/kept.jsonl"
    items = [item for item in lines(path) if item["change"] == "faithful"]
    for item in items:
        source = item["credits"][0]["problem_id"]
        if source in ("train", "test") or (source, item["type"]) == ("half", "bound"):
            item["evidence"], item["certificate"]["holds"] = "numeric", [None]
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return folder


@pytest.fixture(autouse=True)
def workspace(first_build, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(first_build, tmp_path / "copy"))


def build(approvals="numeric: 1"):
    """By id, the split, evidence and status of all that the release and the key hold."""
    Path("params.yaml").write_text(f"verify: {{jobs: 1}}\nreview: {{approvals: {{{approvals}}}}}")
    run_stages(Path.cwd(), "split")
    report.run(load_params())
    assert not any(replay.fault for replay in recheck_release(RELEASE))
    rows = pq.read_table(RELEASE / "data/train.parquet").to_pylist() + lines(KEY / "key.jsonl")
    return {r["data_id"]: (r["data_split"], r["evidence"], r["review_status"]) for r in rows}


def funnel():
    return json.loads(Path("processed/funnel.json").read_text())


def exported():
    return export_train(RELEASE, "trl", Path("train.jsonl"))


def places(rows):
    return {name: row[0] for name, row in rows.items()}


def test_it_is_on_here_and_in_new_workspaces_and_off_where_it_is_absent():
    for folder in (ROOT, TEMPLATE):
        assert load_params(folder / "params.yaml").review.approvals.numeric == 1
    assert len(build("")) == 8
    assert not any(funnel()["waiting"].values())
    assert (exported().written, why_set_aside()) == (6, {})


def test_unproved_items_wait_and_are_counted(capsys):
    assert list(build().values()) == [("train", "certificate", "not_required")] * 3
    assert funnel()["waiting"] == {"numeric": 4, "unverified": 0, "twins": 1}
    assert funnel()["stages"]["review"] == {
        "in": 4,
        "kept": 2,
        "set_aside": 2,
        "reasons": {"numeric/awaiting_approval": 2},
    }
    notes = lines(Path("processed/stages/review/notes.jsonl"))
    assert any(n["id"] == "half" and "bound item is not proved" in n["message"] for n in notes)
    reports = [Path(f"processed/report.{kind}").read_text() for kind in ("txt", "html")]
    for text in (capsys.readouterr().out, *reports):
        assert "4 items with only numeric evidence" in text
    card = (RELEASE / "README.md").read_text()
    assert "| train | 1 | 2 |" in card and "needs 1 approval to enter" in card
    assert exported().written == 3
    for name in ("half", "train", "test"):
        assert (case(name).state, len(case(name).items)) == ("open", 2)


def test_an_approval_lets_them_in_where_they_would_have_been():
    without = build("")
    build()
    write_record(read_record(KEY / "record.json"), path_of("0.1.0"))
    for name in ("half", "train", "test"):
        say("first", name, "accept")
    rows = build()
    assert places(rows) == places(without)
    assert {
        (split, status) for split, evidence, status in rows.values() if evidence == "numeric"
    } == {
        ("train", "approved"),
        ("test", "awaiting_review"),
    }
    assert not any(funnel()["waiting"].values())
    assert exported().written == 6


def test_it_holds_even_where_the_split_asks_for_no_approval():
    assert len(build("numeric: 2, train_numeric: 0, test: 0")) == 3
    say("first", "train", "accept")
    assert len(build("numeric: 2, train_numeric: 0, test: 0")) == 3
    assert (case("train").state, case("train").needed) == ("open", 2)


def test_a_rejected_item_does_not_count_as_waiting():
    build()
    say("first", "train", "reject", reason="False.")
    build()
    assert (funnel()["waiting"]["numeric"], why_set_aside()["train"]) == (2, "rejected")


def test_a_published_item_stays_in_the_release_but_is_not_exported():
    published = build("")
    write_record(read_record(KEY / "record.json"), path_of("0.1.0"))
    assert build() == published
    assert exported().left_out == {"the evidence is only numeric, and the item awaits review": 3}
    say("first", "train", "accept")
    build()
    assert exported().written == 5
