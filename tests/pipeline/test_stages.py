import json
import shutil
from contextlib import chdir
from dataclasses import replace
from itertools import pairwise

import pytest
from jsonschema import Draft202012Validator

from curation.records.params import Params, load_params
from curation.records.problems import Place, Problem
from curation.records.schemas import RECORDS, schema_text
from curation.records.stages import STAGES
from curation.runtime.store import store
from curation.support.errors import CannotRun
from curation.support.validation import SCHEMAS
from tests.pipeline.support import PROBLEMS, ROOT, lines, run, write_problems


def test_the_funnel_accounts_for_every_problem(built):
    metrics = json.loads((built / "processed/funnel.json").read_text())
    stages = [metrics["stages"][stage] for stage in STAGES]
    assert (stages[0]["in"], stages[-1]["kept"]) == (len(PROBLEMS) + 1, 5)
    assert all(before["kept"] == after["in"] for before, after in pairwise(stages))
    assert all(s["in"] == s["kept"] + sum(s["reasons"].values()) for s in stages)
    assert (metrics["problems_with_a_pair"], metrics["families"]) == (5, 4)


def test_what_is_set_aside_has_a_place_a_reason_and_a_counterexample(built):
    broken, riddle, false = lines(built / "processed/set_aside.jsonl")
    assert (broken["stage"], broken["place"]) == ("ingest", {"file": "set.jsonl", "line": 8})
    assert (riddle["stage"], riddle["id"]) == ("read", "riddle")
    assert "harmonious" in riddle["message"]
    assert (false["reason"], list(false["witness"])) == ("wrong/counterexample", ["x"])
    report = (built / "processed/report.txt").read_text()
    assert "raw/problems/set.jsonl:6 false" in report
    assert f"Counterexample: x = {false['witness']['x']}" in report


def test_the_false_link_of_a_chain_is_noted_and_the_true_one_goes_on(built):
    (note,) = lines(built / "processed/stages/verify/notes.jsonl")
    assert (note["id"], note["message"][:7]) == ("chain", "Part 2:")


def test_reviewers_are_offered_repairs_of_a_false_problem(built):
    queue = (built / "processed/stages/review/queue").glob("*.jsonl")
    offered = [case["repairs"] for file in queue for case in lines(file) if case["repairs"]]
    first = {repairs[0]["problem"]: repairs[0] for repairs in offered}
    assert first["false"]["change"] == "Write $2x$ in place of $3x$."


def test_a_stage_that_loses_a_problem_fails(tmp_path):
    with chdir(tmp_path):
        store("ingest", Problem, [Problem("p", Place("p.md", 1), "text")])
        with pytest.raises(CannotRun, match="took 1 problems, but accounts for 0"):
            store("read", Problem, [])


def test_a_record_that_breaks_its_schema_does_not_cross(tmp_path):
    with chdir(tmp_path), pytest.raises(CannotRun, match="split"):
        store("ingest", Problem, [Problem("p", Place("p.md", 1), "text", split="exam")])


@pytest.mark.parametrize("name", RECORDS)
def test_generated_schemas_are_current(name):
    stored = (SCHEMAS / f"{name}.schema.json").read_text()
    assert stored == schema_text(RECORDS[name]), "run `make schemas`"


def test_every_schema_is_well_formed():
    paths = sorted(SCHEMAS.glob("*.json"))
    assert len(paths) > len(RECORDS)
    for path in paths:
        Draft202012Validator.check_schema(json.loads(path.read_text()))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("split: {sead: 1}", "split: There is no key `sead`. Did you mean `seed`?"),
        ("verify: {seconds: soon}", "verify.seconds: 'soon' is not of type 'number'"),
        ("split: {dev: 0.6, test: 0.6}", "more than 1"),
        ("split: {mix: {target: {A: 1, B: 1}}}", "gives (A) a share of 0.50"),
        ("split: {mix: {target: {A: 0}}}", "needs a weight above 0"),
        ("split: {mix: {target: {G: 1}}}", "There is no key `G`"),
        ("split: [", "not valid YAML"),
        ("sources: {defaults: {licens: MIT}}", "Did you mean `license`?"),
    ],
)
def test_bad_params_stop_the_run_with_one_sentence(tmp_path, text, message):
    (tmp_path / "params.yaml").write_text(text)
    done = run("python", "-m", "curation.stages", "ingest", cwd=tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert message in done.stderr


def test_the_shipped_limits_are_the_defaults():
    assert load_params(ROOT / "params.yaml").verify == Params().verify
    # The starter has a few hard problems, and its test split is made of those.
    split, usual = load_params(ROOT / "params.yaml").split, Params().split
    assert split.stable and not usual.stable
    split = replace(split, stable=False)
    assert replace(split, test=usual.test, least_difficulty=usual.least_difficulty) == usual


@pytest.mark.slow
def test_dvc_builds_it_and_reruns_only_what_changed(tmp_path, built):
    for name in ("curation", "schemas"):
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / ".dvc").mkdir()
    files = (
        "dvc.yaml",
        "params.yaml",
        "constraints.txt",
        "pyproject.toml",
        ".gitignore",
        ".dvcignore",
    )
    for name in (*files, ".dvc/config", ".dvc/.gitignore"):
        shutil.copy(ROOT / name, tmp_path / name)
    write_problems(tmp_path)
    (tmp_path / "raw/overlap").mkdir(exist_ok=True)
    run("git", "init", cwd=tmp_path)

    def stages_run():
        done = run("dvc", "repro", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return [stage for stage in STAGES if f"Running stage '{stage}'" in done.stdout]

    assert stages_run() == list(STAGES)
    # Another folder and another number of workers give the same bytes.
    for name in ("stages/verify/kept.jsonl", "release/data/train.parquet"):
        ours, theirs = (place / "processed" / name for place in (tmp_path, built))
        assert ours.read_bytes() == theirs.read_bytes()
    assert "processed/key" not in run("git", "status", "-suall", cwd=tmp_path).stdout
    assert stages_run() == []
    params = tmp_path / "params.yaml"
    params.write_text(params.read_text().replace("dev: 2", "dev: 0"))
    assert stages_run() == ["split", "review", "release"]
    card = tmp_path / "curation/release/card.txt"
    card.write_text(card.read_text() + "\nOne more line.\n")
    assert stages_run() == ["release"]
