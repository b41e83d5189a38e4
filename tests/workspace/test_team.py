"""Two curators' clones, a git remote and a DVC remote, with the real git and DVC."""

import io
import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

from curation.editing.file import load_edits
from curation.editing.writing import with_entry
from curation.ledger.files import read_ledger
from curation.workspace.create import create
from curation.workspace.merging import prepare_merges, set_drivers
from curation.workspace.pipeline import INPUTS_FILE, checkout_files, workspace_files
from curation.workspace.upgrade import upgrade
from tests.pipeline.support import ROOT, lines, run
from tests.publishing.support import (
    PARAMS,
    PROBLEMS,
    TEST_ANSWERS,
    TRAIN_ANSWER,
    configure,
    write_problems,
)

REVIEWER = "REVIEWERSENTINEL@example.org"
BUILT = ("dvc.lock", "pipelines/review/dvc.lock", "pipelines/version.yaml", "processed/funnel.json")
_GIT = {
    **{f"GIT_{who}_NAME": "First" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "first@example.org" for who in ("AUTHOR", "COMMITTER")},
    "GIT_CONFIG_GLOBAL": "/dev/null",
}


def do(folder, line, *more, fails=False):
    done = run(*line.split(), *map(str, more), cwd=folder, **_GIT)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def commit(folder):
    do(folder, "git add -A")
    do(folder, "git commit -m Work")


def decide(folder, name, **fields):
    """A line of the ledger, and an entry in raw/edits.yaml."""
    decision = {"format": 1, "problem": name, "seen": "0" * 32, "reviewer": REVIEWER}
    decision |= {"decision": "accept", "time": "2026-01-02T03:04:05Z"}
    with (folder / "raw/reviews/ledger.jsonl").open("a") as ledger:
        print(json.dumps(decision), file=ledger)
    edits = folder / "raw/edits.yaml"
    edits.write_text(with_entry(edits.read_text(), None, {"problem": name, **fields}, name))


def decided(folder):
    edits = {edit.problem: edit.split for edit in load_edits(folder / "raw/edits.yaml")}
    assert {word.problem for word in read_ledger(folder / "raw/reviews")} == edits.keys()
    return edits


def diverge(folder, ours, theirs):
    """Two branches. Their builds' files differ in lines that git could merge."""

    def work(first, last, decision=None):
        for name in BUILT:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text("\n".join([first, *"abcdefg", last, ""]))
        if decision:
            decide(folder, decision[0], split=decision[1])
        commit(folder)

    work("base", "base")
    do(folder, "git checkout -b theirs")
    work("base", "theirs", theirs)
    do(folder, "git checkout -")
    work("ours", "base", ours)


def sides(folder):
    return {tuple((folder / name).read_text().split()[::8]) for name in BUILT}


@pytest.mark.parametrize("files", [checkout_files, workspace_files])
def test_only_the_release_and_the_plots_enter_dvcs_cache(files):
    stages = yaml.safe_load(files()["dvc.yaml"])["stages"].values()
    outs = [out for stage in stages for out in stage["outs"]]
    assert [out for out in outs if isinstance(out, str)] == ["processed/release", "processed/plots"]
    assert not any(
        flags["cache"] for out in outs if isinstance(out, dict) for flags in out.values()
    )


@pytest.mark.parametrize(
    ("command", "side"), [("merge", ("ours", "base")), ("rebase", ("base", "theirs"))]
)
def test_git_keeps_one_build_whole_and_every_decision(workspace, command, side):
    diverge(workspace, ("a", "test"), ("b", "test"))
    do(workspace, f"git {command} theirs")
    assert sides(workspace) == {side} and decided(workspace) == {"a": "test", "b": "test"}


def test_decisions_that_disagree_are_a_conflict_that_shows_both(workspace):
    diverge(workspace, ("a", "test"), ("a", "dev"))
    assert "both sides changed the entry for `a`" in do(workspace, "git merge theirs", fails=True)
    text = Path("raw/edits.yaml").read_text()
    assert "split: test\n=======\n    split: dev\n" in text


def test_a_clone_without_drivers_conflicts_and_mixes_no_builds(workspace, tmp_path):
    diverge(workspace, ("a", "test"), ("b", "test"))
    do(tmp_path, "git clone workspace clone")
    clone = tmp_path / "clone"
    do(clone, "git merge origin/theirs", fails=True)
    assert sides(clone) == {("ours", "base")}
    do(clone, "git merge --abort")
    set_drivers(clone)
    do(clone, "git merge origin/theirs")
    assert decided(clone) == {"a": "test", "b": "test"}
    assert (ROOT / ".gitattributes").read_text() == (clone / ".gitattributes").read_text()


def test_one_line_of_the_lock_changes_with_every_input(workspace):
    def noted(name):
        with Path(name).open("a") as file:
            file.write("# More\n")
        prepare_merges(workspace)
        return Path(INPUTS_FILE).read_text()

    names = ("params.yaml", "raw/problems/a.md", "raw/edits.yaml", "pipelines/version.yaml")
    seen = [noted(name) for name in names]
    assert len(set(seen)) == len(names)
    assert noted("raw/problems/.DS_Store") == noted("raw/built.jsonl") == seen[-1]


def test_upgrade_warns_of_a_remote_that_may_hold_answers(workspace):
    sample = ROOT / "tests/formats/v1_workspace"
    for path in sample.rglob("*.txt"):
        path.relative_to(sample).with_suffix("").write_bytes(path.read_bytes())
    Path(".dvc/config.local").write_text("['remote \"shared\"']\n    url = ../remote\n")
    assert "`dvc push` uploaded the test answers" in upgrade(workspace)[-1]
    assert upgrade(workspace) == []


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def text_of(content):
    parquet = content.startswith(b"PAR1")
    return str(pq.read_table(io.BytesIO(content)).to_pylist()) if parquet else content.decode()


@pytest.mark.slow
def test_two_curators_share_a_release_and_merge_their_work(tmp_path):
    first, second, remote = (tmp_path / name for name in ("first", "second", "remote"))
    create(first, examples=False)
    secret = {name: row | {"source": "TESTSENTINEL book"} for name, row in PROBLEMS.items()}
    problems = {"open": PROBLEMS["open"], "TESTSENTINEL-id": secret["TESTSENTINEL-id"]}
    problems["TESTSENTINEL-aside"] = {"problem": "Prove that a harmonious pair is large."}
    write_problems(first, problems)
    configure(first, **PARAMS)
    configure(first, review={"people": {"Second Person": [REVIEWER]}})
    decide(first, "TESTSENTINEL-id", show="bound")
    do(first, "dvc remote add --default shared", remote)
    do(first, "make")
    commit(first)
    do(first, "dvc push --run-cache")

    uploaded = " ".join(map(text_of, contents(remote).values()))
    private = " ".join(map(text_of, contents(first / "processed/stages").values()))
    private += (first / "dvc.lock").read_text()  # An entry of the run cache would quote it.
    key = lines(first / "processed/key/key.jsonl")
    (twin,) = (row["data_id"] for row in key if not row["published"])
    for sentinel in (TEST_ANSWERS[0], twin, "TESTSENTINEL", REVIEWER):
        assert sentinel in private and sentinel not in uploaded
    assert TRAIN_ANSWER in uploaded
    public = [contents(first / "processed" / name).values() for name in ("release", "plots")]
    files = {content for name, content in contents(remote).items() if name.suffix != ".dir"}
    assert files == {*public[0], *public[1]}

    do(tmp_path, "git clone --bare first origin")
    do(tmp_path, "git clone origin second")
    do(second, "dvc pull")
    assert contents(second / "processed/release") == contents(first / "processed/release")
    assert not (second / "processed/key").exists()
    shutil.copytree(first / ".cache", second / ".cache", symlinks=True)  # Only to save time.

    for folder, name in ((first, "means"), (second, "square")):
        row = {"id": name, "license": "MIT", "problem": PROBLEMS[name]["problem"]}
        (folder / f"raw/problems/{name}.jsonl").write_text(json.dumps(row))
        decide(folder, name, split="dev")
        do(folder, "dvc repro")
        assert TEST_ANSWERS[0] in (folder / "processed/key/key.jsonl").read_text()
        changed = do(folder, "git status --porcelain")
        assert all(file in changed for file in ("dvc.lock", "funnel.json", "built.jsonl"))
        commit(folder)
    do(first, "git push ../origin HEAD")

    # Where no attribute holds, the two locks still do not merge.
    (tmp_path / "base").write_text(do(second, "git show HEAD~:dvc.lock"))
    by_line = run(
        "git", "merge-file", "-p", first / "dvc.lock", tmp_path / "base", second / "dvc.lock"
    )
    assert "<<<<<<<" in by_line.stdout.partition("  ingest:")[0]

    do(second, "git pull --rebase")
    assert "raw/problems" in do(second, "dvc status")
    do(second, "make")
    commit(second)
    assert decided(second) == {"TESTSENTINEL-id": None, "means": "dev", "square": "dev"}
    assert pq.read_metadata(second / "processed/release/data/dev.parquet").num_rows == 2
    assert len(lines(second / "raw/built.jsonl")) == 4
    assert list(json.loads(do(second, "dvc status --json dvc.yaml"))) == ["version"]
