import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.families.overlap import index_of_files
from tests.items.support import made, problem
from tests.pipeline.support import lines

MEANS = r"Let $a,b>0$. Prove that $a^2+4b^2\ge4ab$."
OPEN = "Let $x,y>0$. Find the {} constant $C$ such that ${}$ holds for all $x,y$."
ROWS = {
    "withheld": OPEN.format("largest", r"4x^2+y^2\ge Cxy"),
    "inner": OPEN.format("smallest", r"Cx^2+y^2\ge 4xy"),
    "near": OPEN.format("largest", r"5x^2+y^2\ge Cxy"),
    "garbled": "Who won the cup?",
}


def written(path, rows):
    path.write_text("\n".join(json.dumps({"id": k, "problem": text}) for k, text in rows.items()))
    return path


def run(*arguments):
    return CliRunner().invoke(app, ["overlap", *map(str, arguments)])


def test_an_index_finds_rows_without_answers(tmp_path):
    index, unread = index_of_files([written(tmp_path / "b.jsonl", ROWS)])
    labels = index.labels_of(made(problem(MEANS)))
    assert [label.rpartition("/")[2] for label in labels] == ["inner", "withheld"]
    assert [row.place.line for row in unread] == [4]


def test_overlap_of_a_file_and_a_release(tmp_path):
    release = tmp_path / "release"
    (release / "data").mkdir(parents=True)
    (release / "manifest.json").write_text("{}")
    rows = [{"data_id": k, "problem": text, "answer": None} for k, text in ROWS.items()]
    pq.write_table(pa.Table.from_pylist(rows), release / "data/test.parquet")
    ours = written(tmp_path / "a.jsonl", {"means": MEANS})

    result = run(ours, release, "--json")
    report = json.loads(result.stdout)
    (family,) = report["families"]
    assert result.exit_code == 1
    assert [row["problem"] for row in family["b"]] == [ROWS["withheld"], ROWS["inner"]]
    assert (report["b"]["read"], len(report["b"]["unread"])) == (3, 1)
    text = run(ours, release).stdout
    assert MEANS in text
    assert "3 rows read, 2 of them in those families; 1 not read" in text


def test_nothing_shared(tmp_path):
    a = written(tmp_path / "a.jsonl", {"means": MEANS})
    result = run(a, written(tmp_path / "b.jsonl", {"near": ROWS["near"]}))
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "0 families in both.")


@pytest.mark.parametrize(
    ("name", "message"), [("missing.json", "There is no file"), ("bad.jsonl", "No row of")]
)
def test_a_dataset_without_rows_is_an_error(tmp_path, name, message):
    written(tmp_path / "bad.jsonl", {"garbled": ROWS["garbled"]})
    result = run(written(tmp_path / "a.jsonl", {"means": MEANS}), tmp_path / name)
    assert result.exit_code == 2
    assert message in result.stderr


def test_relatives_are_listed_like_families_but_apart_from_them(tmp_path):
    cases = lines(Path(__file__).with_name("related.jsonl"))
    a, b = (written(tmp_path / f"{s}.jsonl", {c["id"]: c[s] for c in cases}) for s in "ab")
    report = json.loads(run(a, b, "--json").stdout)

    def paired(groups):
        return [[[row["id"] for row in group[side]] for side in "ab"] for group in groups]

    joined = ["eliminated", "squared"]
    # Both come down to (2a - b)^2, so their relatives are one group.
    assert paired(report["families"]) == [[["eliminated"], ["squared"]]]
    others = [[[c["id"]]] * 2 for c in cases if c["related"] and c["id"] not in joined]
    assert paired(report["related"]) == [[joined, joined], *others]
    assert "6 groups of relatives in both." in run(a, b).stdout


def test_a_variation_is_related_to_its_original(tmp_path):
    a = written(tmp_path / "a.jsonl", {"means": MEANS})
    b = tmp_path / "b.jsonl"
    b.write_text(json.dumps({"id": "near", "problem": ROWS["near"], "varies": "means"}))
    (group,) = json.loads(run(a, b, "--json").stdout)["related"]
    assert (group["a"][0]["id"], group["b"][0]["id"]) == ("means", "near")
