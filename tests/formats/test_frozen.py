"""v1/ holds files as format 1 stored them. Never edit or regenerate them: add a folder beside it.

When one of these tests fails, the code has broken somebody's stored work. Mend the code.
"""

import json
import shutil
from contextlib import chdir
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from curation.ledger.files import read_ledger
from curation.records.params import load_params
from curation.records.releases import read_records
from curation.release.sealing import key_fault
from curation.review.queue import load_queue
from curation.support.errors import CannotRun
from tests.pipeline.support import lines, run, run_stages

V1 = Path(__file__).with_name("v1")


def rows(release):
    tables = {path.stem: pq.read_table(path) for path in (release / "data").glob("*.parquet")}
    return {(split, row["data_id"]): row for split, t in tables.items() for row in t.to_pylist()}


def cases(folder):
    with chdir(folder):
        return {problem.id: case for case in load_queue() for problem in case.problems}


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    folder = shutil.copytree(V1, tmp_path_factory.mktemp("formats") / "v1")
    run_stages(folder)
    return folder


def test_the_params_mean_what_they_did():
    params = load_params(V1 / "params.yaml")
    assert (params.review.approvals.dev, params.release.version) == (1, "1.0.0")
    assert params.review.people == {"Third Author": ("third@example.org",)}


def test_every_problem_file_opens(rebuilt):
    ingest = rebuilt / "processed/stages/ingest"
    assert lines(ingest / "set_aside.jsonl") == []
    assert {problem["id"]: problem["split"] for problem in lines(ingest / "kept.jsonl")} == {
        **dict.fromkeys(("means", "fixed"), "train"),
        **dict.fromkeys(("accepted", "rejected", "settled", "voided"), "dev"),
        "handout-1": "test",
    }


def test_every_kind_of_decision_still_applies(rebuilt):
    kinds = {(word.decision, word.settles) for word in read_ledger(V1 / "raw/reviews")}
    assert kinds == {("accept", True), *((k, False) for k in ("accept", "fix", "reject", "void"))}
    queue = cases(rebuilt)
    states = {name: queue[name].state for name in ("accepted", "rejected", "settled", "voided")}
    assert states == {
        "accepted": "approved",
        "rejected": "rejected",
        "settled": "approved",
        "voided": "open",
    }
    assert queue["voided"].approvals == 0
    # As its author wrote it, it is false.
    assert "$C = 2$" in [item.answer for item in queue["fixed"].items]
    assert [loss["id"] for loss in lines(rebuilt / "processed/set_aside.jsonl")] == ["rejected"]


def test_the_record_alone_fixes_ids_and_splits(rebuilt, tmp_path):
    folder = shutil.copytree(rebuilt, tmp_path / "copy")
    params = (folder / "params.yaml").read_text()
    params = params.replace("seed: 0", "seed: 7").replace("{split: test}", "{split: train}")
    (folder / "params.yaml").write_text(params)
    run_stages(folder)
    published = rows(V1 / "release")
    assert {split for split, _ in published} == {"train", "dev", "test"}
    again = rows(folder / "processed/release")
    assert {at: again[at]["answer"] for at in again} == {
        at: row["answer"] for at, row in published.items()
    }
    shutil.rmtree(folder / "raw/releases")
    run_stages(folder, "items")
    assert rows(folder / "processed/release").keys() != published.keys()


def test_the_release_rechecks_and_commits_to_its_key():
    done = run("curate", "recheck", V1 / "release")
    assert done.returncode == 0 and " items rechecked in full" in done.stdout, done.stdout
    assert key_fault(V1 / "key/key.jsonl", V1 / "release") is None


def test_the_release_loads(tmp_path):
    script = "import datasets, sys; print(datasets.load_dataset(sys.argv[1]).num_rows)"
    done = run("python", "-c", script, V1 / "release", HF_HOME=str(tmp_path), HF_HUB_OFFLINE="1")
    splits = json.loads((V1 / "release/manifest.json").read_text())["splits"]
    assert done.stdout.strip() == str({name: split["rows"] for name, split in splits.items()})


def newer(tmp_path, name):
    folder = shutil.copytree(V1, tmp_path / "v1")
    text = (folder / name).read_text()
    for old in ('"format": 1', "format: 1", "\n1,"):
        text = text.replace(old, old.replace("1", "2"), 1)
    (folder / name).write_text(text)
    return folder


def recheck(folder):
    raise CannotRun(run("curate", "recheck", folder / "release").stderr)


@pytest.mark.parametrize(
    ("name", "opening"),
    [
        ("params.yaml", lambda at: load_params(at / "params.yaml")),
        ("raw/reviews/ledger.jsonl", lambda at: list(read_ledger(at / "raw/reviews"))),
        ("raw/releases/v1.0.0.json", lambda at: read_records(at / "raw/releases")),
        ("key/key.jsonl", lambda at: key_fault(at / "key/key.jsonl", at / "release")),
        ("release/manifest.json", recheck),
        ("release/certificates/train.jsonl", recheck),
    ],
)
def test_a_newer_format_is_refused(tmp_path, name, opening):
    with pytest.raises(CannotRun, match=f"{name}.* has format 2, and this version reads up to 1"):
        opening(newer(tmp_path, name))
