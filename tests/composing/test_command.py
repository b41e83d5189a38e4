"""`curate compose`, and the sample and the gallery that it wrote."""

import json
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

import curation
from curation.cli.commands import app
from curation.composing.constructions import CONSTRUCTIONS
from tests.pipeline.support import lines, run_stages

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "raw/problems/composed/sample.jsonl"
SECRET = "a seed that is long enough"


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    return CliRunner().invoke(app, ["compose", *arguments])


def composed(name, *arguments):
    result = run(name, "--jobs", "1", *arguments)
    assert result.exit_code == 0, result.output
    return lines(Path(name))


@pytest.mark.slow
def test_a_seed_gives_the_same_problems_again_and_is_not_in_them():
    quick = ("--count", "1", "--only", "boundary")
    first = composed("a.jsonl", *quick, "--seed", SECRET)
    assert composed("a.jsonl", *quick, "--seed", SECRET, "--jobs", "2") == first
    assert {"id", "problem", "solution", "construction"} <= first[0].keys()
    assert SECRET not in Path("a.jsonl").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a.txt", "--seed", "1"), "ends in .jsonl"),
        (("a.jsonl",), "Give --seed"),
        (("mine.jsonl", "--seed", "1"), "were not composed"),
        (("a.jsonl", "--seed", "1", "--only", "magic"), "there is no `magic`"),
        (("a.jsonl", "--seed", "1", "--only", "other_weights"), "name them with --vary"),
        (("a.jsonl", "--seed", "1", "--vary", "mine.jsonl"), "two to four real variables"),
        (("a.jsonl", "--seed", "1", "--avoid", "gone.jsonl"), "no file or folder"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_overwritten(arguments, message):
    mine = json.dumps({"problem": r"Let $x > 0$. Prove that $x + 4/x \ge 4$."})
    Path("mine.jsonl").write_text(mine)
    result = run(*arguments)
    assert (result.exit_code, message in result.output) == (2, True)
    assert [path.name for path in Path().iterdir()] == ["mine.jsonl"]
    assert Path("mine.jsonl").read_text() == mine


def test_each_workspace_has_a_seed_of_its_own_that_git_ignores():
    for name in "ab":
        assert CliRunner().invoke(app, ["init", name]).exit_code == 0
    first, second = (Path(name, "keys/compose-seed.txt").read_text() for name in "ab")
    assert first != second and len(first) > 30
    assert "keys" not in subprocess.check_output(["git", "status", "-s"], cwd="a", text=True)


def test_the_gallery_shows_twelve_problems_of_the_sample():
    gallery = (ROOT / "docs/gallery.md").read_text("utf-8")
    shown = [r for r in lines(SAMPLE) if r["problem"] in gallery and r["solution"] in gallery]
    assert len(shown) == gallery.count("\n## ") == 12


@pytest.mark.slow
def test_problems_are_varied_certified_and_not_guessed():
    rows = composed("a.jsonl", "--count", "12", "--seed", SECRET, "--jobs", "2")
    counts = Counter(row["construction"] for row in rows)
    assert len(counts) >= 8 and max(counts.values()) <= 2 and counts.keys() <= CONSTRUCTIONS.keys()
    checked = CliRunner().invoke(app, ["check", "a.jsonl", "--json"])
    for line in map(json.loads, checked.stdout.splitlines()):
        assert [item["evidence"] for item in line["items"][:2]] == ["certificate"] * 2
        assert line["shortcuts"] == []
    assert checked.exit_code == 0


@pytest.mark.slow
def test_another_seed_gives_others_and_what_is_avoided_does_not_come_again():
    quick = ("--count", "2", "--only", "ravi")
    first = composed("a.jsonl", *quick, "--seed", "1")
    for more in (("--seed", "2"), ("--seed", "1", "--avoid", "a.jsonl")):
        assert composed("b.jsonl", *quick, *more) != first
    assert not {row["id"] for row in first} & {row["id"] for row in lines(Path("b.jsonl"))}


@pytest.mark.slow
def test_a_varied_problem_names_its_original_and_has_a_sharp_constant():
    problem = r"Let $a, b, c > 0$ with $a + b + c = 3$. Prove that $a^2 + b^2 + c^2 + abc \ge 4$."
    Path("mine.jsonl").write_text(json.dumps({"id": "mine", "problem": problem}))
    varying = ("--vary", "mine.jsonl", "--only", "new_constraint")
    (row,) = composed("a.jsonl", "--count", "1", "--seed", "1", *varying)
    assert row["varies"] == "mine"
    bound = next(item for item in curation.make_items(row["problem"]) if item.type == "bound")
    assert bound.evidence == "certificate"
    assert f"geq {bound.answer.strip('$').removeprefix('C = ')}." in row["problem"]


@pytest.mark.slow
def test_a_composed_problem_is_released_with_the_programs_solution_and_its_tags(tmp_path):
    import pandas as pd

    Path("raw/problems").mkdir(parents=True)
    Path("raw/problems/a.jsonl").write_text(json.dumps(lines(SAMPLE)[0] | {"split": "train"}))
    Path("params.yaml").write_text("verify: {jobs: 1}")
    run_stages(tmp_path)
    rows = pd.read_parquet("processed/release/data/train.parquet")
    bound = rows[rows["type"] == "bound"].iloc[0]
    assert (bound["solution_writer"], bound["solution_status"]) == ("program", "complete")
    assert lines(SAMPLE)[0]["solution"][:30] in bound["solution"]
    assert "Cauchy" in " ".join(bound["categories"])
