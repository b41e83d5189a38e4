"""The real `datasets` client against a loopback Hub."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from curation.sources import load_folder, parse_settings
from tests.hub_server import Hub

REPO = "lab/olympiad"
LOAD = """
import dataclasses, json, pathlib, sys
from curation.sources import load_folder, parse_settings
settings = parse_settings({"hub": json.loads(sys.argv[2])})
print(json.dumps([dataclasses.asdict(r) for r in load_folder(pathlib.Path(sys.argv[1]), settings)]))
"""


def files(version):
    table = {
        "text": [f"Prove that $x^2 \\ge -{version}$.", "Count the primes."],
        "solution": ["Squares.", "Sieve."],
        "problem_type": ["Inequalities", "Number Theory"],
        "split": ["test", "test"],
    }
    buffer = io.BytesIO()
    pq.write_table(pa.table(table), buffer)
    return {"data/train-00000-of-00001.parquet": buffer.getvalue()}


def entry(revision, **more):
    rules = {"columns": {"problem": "text"}, "where": {"problem_type": "inequalities"}}
    return {"dataset": REPO, "revision": revision, "license": "MIT", **rules, **more}


@pytest.fixture
def hub():
    with Hub() as server:
        server.commit(REPO, files(1), tag="v1")
        server.commit(REPO, files(2), tag="v2")
        yield server


def run(hub, tmp_path, code, *arguments, **variables):
    environment = hub.environment(tmp_path / "cache") | variables
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    return done.stdout


def load(hub, tmp_path, entries, **variables):
    (tmp_path / "raw").mkdir(exist_ok=True)
    return json.loads(run(hub, tmp_path, LOAD, "raw", json.dumps(entries), **variables))


def test_the_pinned_revision_is_read_mapped_and_filtered(hub, tmp_path):
    wrong = [entry("v9"), entry("v1", dataset="lab/none"), entry("v2", hub_split="test")]
    kept, filtered, *refused = load(hub, tmp_path, [entry("v1"), *wrong])
    assert kept["text"] == "Prove that $x^2 \\ge -1$."
    assert kept["place"] == {"file": f"hub:{REPO}/train@v1", "line": 1}
    assert (kept["solutions"], kept["source"], kept["license"]) == (["Squares."], REPO, "MIT")
    assert kept["split"] is None
    assert (filtered["reason"], filtered["id"]) == ("filtered", f"{REPO}/train-2")
    causes = ["no revision v9", "does not exist", "one of: train"]
    for record, cause in zip(refused, causes, strict=True):
        assert record["reason"] == "hub_unavailable"
        assert cause in record["message"]


@pytest.mark.slow
def test_a_cached_copy_of_another_revision_is_never_used(hub, tmp_path):
    run(hub, tmp_path, f"import datasets; datasets.load_dataset('{REPO}', revision='v2')")
    (offline,) = load(hub, tmp_path, [entry("v1")], HF_HUB_OFFLINE="1")
    hub.refuse = "/resolve/|/tree/"
    (refused,) = load(hub, tmp_path, [entry("v1")])
    assert offline["reason"] == refused["reason"] == "hub_unavailable"
    assert "127.0.0.1" not in refused["message"]


def test_the_stage_fails_without_a_dataset(hub, tmp_path):
    (tmp_path / "raw/problems").mkdir(parents=True)
    (tmp_path / "params.yaml").write_text(json.dumps({"sources": {"hub": [entry("v9")]}}))
    command = [sys.executable, "-m", "curation.stages", "ingest"]
    environment = hub.environment(tmp_path / "cache")
    done = subprocess.run(command, env=environment, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode != 0
    assert "no revision v9" in " ".join(done.stderr.split())
    assert "Traceback" not in done.stderr
    assert not (tmp_path / "processed/stages/ingest/counts.json").exists()


def recipe(dataset):
    """The entry of `sources` that the guide gives for a dataset, as it stands there."""
    guide = (Path(__file__).parents[2] / "docs/guides/problems.md").read_text("utf-8")
    blocks = (yaml.safe_load(block) for block in re.findall(r"```yaml\n(.*?)```", guide, re.S))
    entries = (e for block in blocks for e in [*block["sources"].get("hub", []), block["sources"]])
    return next(e for e in entries if e.get("dataset") == dataset or dataset in e.get("files", ()))


def parquet(rows):
    buffer = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), buffer)
    return buffer.getvalue()


CLAIM = "Let $x > 0$. Prove that $x + 1/x \\ge 2$."
NUMINA = [
    {
        "problem": text,
        "solution": "By AM-GM.",
        "answer": "proof",
        "problem_type": kind,
        "question_type": "proof",
        "problem_is_valid": "Yes",
        "solution_is_valid": "Yes",
        "source": "olympiads",
        "synthetic": False,
    }
    for text, kind in ((CLAIM, "Inequalities"), ("Count the primes.", "Number Theory"))
]
WORKBOOK = [
    {
        "natural_language_statement": text,
        "answer": "",
        "tags": tags,
        "formal_statement": "theorem lean_workbook_0 (x : ℝ) : x = x := by sorry",
        "split": "lean_workbook",
        "proof": proof,
    }
    for text, tags, proof in (
        (CLAIM, ["algebra", "inequality"], ["nlinarith [sq_nonneg (x - 1)]"]),
        ("Count the primes.", ["number_theory"], []),
    )
]


@pytest.mark.slow
def test_the_guides_recipes_read_the_hub(hub, tmp_path):
    entries = [recipe("AI-MO/NuminaMath-1.5"), recipe("internlm/Lean-Workbook")]
    contents = [
        {"data/train-00000-of-00001.parquet": parquet(NUMINA)},
        {
            "lean_workbook.json": json.dumps(WORKBOOK, indent=4).encode(),
            "tactics.parquet": parquet([{"tactic": "ring"}]),
        },
    ]
    for one, held in zip(entries, contents, strict=True):
        one["revision"] = hub.commit(one["dataset"], held)
    mistyped = entries[1] | {"data_files": "workbook.json"}
    numina, other, lean, another, missing = load(hub, tmp_path, [*entries, mistyped])
    assert numina["text"] == lean["text"] == CLAIM
    assert numina["source"] == "olympiads, via AI-MO/NuminaMath-1.5"
    assert numina["solutions"] == ["By AM-GM."]
    assert "placeholder" in numina["notes"][0]
    assert (lean["source"], lean["solutions"]) == ("internlm/Lean-Workbook", [])
    assert other["reason"] == another["reason"] == "filtered"
    assert "no file `workbook.json`" in missing["message"]


def test_the_guides_recipes_read_downloaded_files(tmp_path):
    (tmp_path / "numina").mkdir()
    (tmp_path / "numina/train-00000.parquet").write_bytes(parquet(NUMINA))
    (tmp_path / "lean_workbook.json").write_text(json.dumps(WORKBOOK, indent=4))
    lean, _, numina, _ = load_folder(tmp_path, parse_settings(recipe("lean_workbook.json")))
    assert numina.source == "olympiads, via AI-MO/NuminaMath-1.5"
    assert (lean.text, lean.solutions, lean.split, lean.formal) == (CLAIM, (), None, None)


@pytest.mark.parametrize("name", ["a.json", "a.parquet"])
def test_lean_workbook_needs_no_settings(tmp_path, name):
    (tmp_path / name).write_bytes(
        json.dumps(WORKBOOK).encode() if "json" in name else parquet(WORKBOOK)
    )
    lean, _ = load_folder(tmp_path)
    assert (lean.text, lean.solutions, lean.split) == (CLAIM, (), None)
