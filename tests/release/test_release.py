import json
import shutil

import mlcroissant
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from curation.release.recheck import recheck_release
from curation.release.rows import COLUMNS, json_row, rows_hash
from curation.support.errors import CannotRun
from tests.pipeline.support import lines, run, run_stages

LOAD = """
import datasets, json
loaded = datasets.load_dataset("processed/release")
print(json.dumps({split: rows.to_list() for split, rows in loaded.items()}))
"""
WITHOUT_SEARCH = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "scipy", "z3", "triples", "pandas"]))
from curation.cli import main
main()
"""


def rows(release, split):
    return pq.read_table(release / f"data/{split}.parquet").to_pylist()


@pytest.fixture
def release(built, tmp_path):
    return shutil.copytree(built / "processed/release", tmp_path / "release")


def test_datasets_loads_the_release_and_never_stale_rows(built, tmp_path):
    workspace = shutil.copytree(built, tmp_path / "copy")

    def load():
        home = str(tmp_path / "hub")
        done = run("python", "-c", LOAD, cwd=workspace, HF_HOME=home, HF_HUB_OFFLINE="1")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    # Neither these nor the release's own JSON files belong to a split.
    for stray in ("test.json", "data/test_answers.json"):
        (workspace / "processed/release" / stray).write_text('[{"answer": "stray"}]')
    loaded = load()
    assert {split: len(rows) for split, rows in loaded.items()} == {"train": 4, "dev": 1, "test": 1}
    assert (loaded["test"][0]["answer"], loaded["dev"][0]["review_status"]) == (
        None,
        "awaiting_review",
    )
    (workspace / "params.yaml").write_text("review: {approvals: {dev: 0}}")
    run_stages(workspace, "review")
    assert load()["dev"][0]["review_status"] == "not_required"


def test_merged_duplicates_keep_their_solutions_credits_and_tags(release):
    bound, relation = sorted(
        (row for row in rows(release, "train") if row["solution_writer"] == "author"),
        key=lambda row: row["type"],
    )
    assert (bound["answer"], bound["value"], bound["choices"]) == ("$C = 2$", 2.0, None)
    assert relation["answer"] == relation["choices"][1] == r"(B) $\geq$"
    for row in (bound, relation):
        assert [solution["text"] for solution in row["solutions"][:2]] == ["By AM-GM.", "Square."]
        assert [credit["problem_id"] for credit in row["credits"]] == ["means", "twin"]
        assert [t["theorem"] for t in row["tags"] if t["basis"] != "proof"] == ["am-gm"]


def test_nothing_public_gives_a_test_answer_away(built, release):
    key = lines(built / "processed/key/key.jsonl")
    secret = [row for row in key if row["data_split"] == "test"]
    assert sorted(row["answer"] for row in secret) == ["$C = 8642$", r"(B) $\geq$"]
    (shown,) = (row for row in secret if row["published"])
    assert [row["data_id"] for row in rows(release, "test")] == [shown["data_id"]]

    # The catalogue names every theorem, whether or not a solution uses it.
    files = [path for path in release.rglob("*.*") if path.name != "theorems.json"]
    public = "".join(
        str(pq.read_table(path).to_pylist()) if path.suffix == ".parquet" else path.read_text()
        for path in (*files, built / "processed/funnel.json")
    )
    # A relation item prints the constant itself, and is then published without its twin.
    hidden = ["SECRET", "Jensen", shown["family"], *["8642"] * (shown["type"] == "bound")]
    hidden += [row["data_id"] for row in key if not row["published"]]
    assert [word for word in hidden if word in public] == []


def test_a_split_without_items_is_left_out(built, tmp_path, capsys):
    workspace = shutil.copytree(built, tmp_path / "copy")
    (workspace / "raw/problems/set.jsonl").write_text("")
    run_stages(workspace)
    assert list((workspace / "processed/release/data").iterdir()) == []
    assert "for want of items: train, dev, test" in capsys.readouterr().out


def test_recheck_needs_no_search_library(release):
    done = run("python", "-c", WITHOUT_SEARCH, "recheck", release)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "5 items rechecked in full.\n0 failed.\n"


@pytest.mark.parametrize(
    ("answer", "column", "old", "new", "fault"),
    [
        ("$C = 2$", "answer", "2", "3", "answer is not the one"),
        (r"(B) $\geq$", "answer", r"(B) $\geq$", "(E) $>$", "answer is not the one"),
        ("$C = 2$", "problem", "largest", "smallest", "another question"),
        ("$C = 2$", "type", "bound", "relation", "another kind"),
    ],
)
def test_recheck_catches_a_changed_row_even_under_a_new_manifest(
    release, answer, column, old, new, fault
):
    train = rows(release, "train")
    row = next(row for row in train if row["answer"] == answer)
    row[column] = row[column].replace(old, new)
    pq.write_table(pa.Table.from_pylist(train, COLUMNS), release / "data/train.parquet")
    assert "manifest" in next(recheck_release(release)).fault

    manifest = json.loads((release / "manifest.json").read_text())
    manifest["splits"]["train"]["sha256"] = rows_hash(train)
    manifest["rows"] = rows_hash([manifest["splits"]])
    (release / "manifest.json").write_text(json.dumps(manifest))
    (release / "json/train.json").write_text(json.dumps(list(map(json_row, train))))
    (failed,) = (replay for replay in recheck_release(release) if replay.fault)
    assert failed.subject == f"train {row['data_id']}"
    assert fault in failed.fault


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"certificate": None}, "no certificate"),
        ({"certificate": {}}, "rejected"),
        ({"question": {"kind": "riddle"}}, "damaged"),
    ],
)
def test_recheck_catches_a_damaged_certificate(release, change, fault):
    path = release / "certificates/dev.jsonl"
    path.write_text(json.dumps(lines(path)[0] | change))
    (failed,) = (replay for replay in recheck_release(release) if replay.fault)
    assert fault in failed.fault


def test_a_newer_release_is_refused(release):
    (release / "manifest.json").write_text('{"format": 2}')
    with pytest.raises(CannotRun, match="has format 2"):
        list(recheck_release(release))


def test_the_json_files_have_the_same_rows_in_ineqmaths_shape(release):
    catalogue = json.loads((release / "theorems.json").read_text())
    used = {}
    for split in ("train", "dev", "test"):
        copies = json.loads((release / f"json/{split}.json").read_text())
        for row, copy in zip(rows(release, split), copies, strict=True):
            del row["solutions"]
            assert copy | {"theorems": None} == row | {"theorems": None}
            used |= copy["theorems"] or {}
    assert used["am-gm"] == catalogue["am-gm"]
    assert list(used["am-gm"]) == ["Nickname", "Theorem", "Theorem_Category"]


@pytest.mark.parametrize(
    ("name", "damage", "fault"),
    [
        ("train", lambda text: text.replace("$C = 2$", "$C = 3$"), "not that of the Parquet"),
        ("test", lambda text: text.replace('"answer": null', '"answer": "1"'), "not that of"),
        ("dev", lambda text: "[]", "as many rows"),
        ("dev", lambda text: text[:50], "cannot be read"),
    ],
)
def test_recheck_catches_a_json_copy_that_differs(release, name, damage, fault):
    path = release / f"json/{name}.json"
    path.write_text(damage(path.read_text()))
    (failed,) = (replay for replay in recheck_release(release) if replay.fault)
    assert failed.subject == f"json/{name}.json"
    assert fault in failed.fault


def test_curate_check_confirms_the_json_rows(release):
    done = run("curate", "check", release / "json/train.json", "--json", "--jobs", "1")
    assert [json.loads(line)["verdict"] for line in done.stdout.splitlines()] == ["confirmed"] * 4


def test_mlcroissant_validates_the_metadata_and_reads_the_rows(release):
    dataset = mlcroissant.Dataset(release / "croissant.json")
    assert not dataset.metadata.issues.errors
    for split, column in (("train", "answer"), ("dev", "evidence"), ("test", "problem")):
        read = [record[f"{split}/{column}"].decode() for record in dataset.records(split)]
        assert read == [row[column] for row in rows(release, split)]
