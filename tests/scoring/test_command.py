import json
from pathlib import Path
from textwrap import indent

import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.items.prompts import standard_prompt
from curation.scoring.models import judges
from curation.scoring.records import JUDGES, Judgement
from curation.scoring.report import share
from curation.support.validation import validate
from tests.pipeline.conftest import built  # noqa: F401
from tests.pipeline.support import lines


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def row(data_id, said, **more):
    fields = {"type": "bound", "problem": "P", "answer": "$C = 3$", "prompt": ""}
    return {"data_id": data_id, **fields, "response": f"The answer is $C={said}$."} | more


def save(name, rows):
    Path(name).write_text(json.dumps(rows))
    return name


def run(*arguments):
    return CliRunner().invoke(app, ["score", *map(str, arguments)])


def scores(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    printed = json.loads(result.stdout)
    validate("score", printed, "stdout")
    return printed


def perfect(rows):
    return save("gold.json", [r | {"response": f"The answer is {r['answer']}."} for r in rows])


def test_without_a_key_rows_are_their_own_and_it_says_so():
    name = save("a.json", [row(1, 3), row("2", 4), row(3, 3, response=None)])
    assert [i["status"] for i in scores(name)["items"]] == ["correct", "wrong", "no_answer"]
    assert "own `answer`" in run(name).stderr


def test_ids_that_do_not_fit_are_reported_and_earn_nothing():
    key = save("key.json", [row(k, 0, categories=["Means"]) for k in range(5)])
    given = [row(0, 3), row(1, 2), row(1, 3), row(2, 3, problem="Q"), row(3, 9, answer="9")]
    name = save("a.json", [*given, row(7, 3)])
    result = scores(name, "--key", key)
    assert (result["correct"], result["total"]) == (2, 5)
    assert result["by_category"]["Means"]["correct"] == 2
    faults = [result[fault] for fault in ("missing", "repeated", "unknown", "differing")]
    assert faults == [["4"], ["1"], ["7"], ["2"]]
    assert "1 id missing" in run(name, "--key", key).stderr


def test_a_withheld_key_reveals_no_item_unless_asked():
    rows = [row(k, 0, published=k < 2, categories=["Means"]) for k in range(3)]
    arguments = save("a.json", [row(0, 3), row(1, 4)]), "--key", save("key.json", rows)
    hidden, shown = scores(*arguments), scores(*arguments, "--items")
    assert (hidden["total"], hidden["by_category"], "items" in hidden) == (2, {}, False)
    assert "Means" not in run(*arguments).output
    assert len(shown["items"]) == 2 and "Means" in shown["by_category"]


def test_files_are_ranked_and_ties_share_a_rank():
    names = [save(f"{name}.json", [row(1, c)]) for name, c in (("a", 4), ("b", 3), ("c", 3))]
    table = [line.split()[:2] for line in run(*names).stdout.splitlines()[1:]]
    assert table == [["1", "b.json"], ["1", "c.json"], ["3", "a.json"]]


def test_intervals_are_wilsons():
    assert share(54, 100)["interval"] == [0.4426, 0.6344]
    assert share(0, 10)["interval"] == [0, 0.2775]


def test_a_judge_that_did_not_run_is_never_a_pass(tmp_path):
    slip = row(2, 3, response="We have $2 + 2 = 5$. The answer is $C=3$.")
    result = scores(save("a.json", [row(1, 3), slip]), "--steps", "--judgements", "j.jsonl")
    assert (result["correct"], result["overall"]) == (2, None)
    assert result["judges"]["computation"]["pass_rate"] == 0.5
    assert result["judges"]["toy_case"]["not_judged"] == 2
    outcomes = [one["outcome"] for one in lines(tmp_path / "j.jsonl")[1]["judgements"]]
    assert outcomes == ["fail", "not_judged", "not_judged", "not_judged"]


def test_overall_needs_a_right_answer_and_four_passes(monkeypatch):
    def scripted(responses, model):
        outcomes = ("pass", "fail", "not_judged", "pass")
        return [tuple(Judgement(judge, o) for judge in JUDGES[1:]) for o in outcomes]

    monkeypatch.setattr(judges, "judge_steps", scripted)
    name = save("a.json", [row(1, 3), row(2, 3), row(3, 3), row(4, 9)])
    overall = scores(name, "--judge-model", "m")["overall"]
    assert (overall["correct"], overall["total"], overall["not_judged"]) == (1, 4, 1)
    assert "leaves out 1 right answer" in run(name, "--judge-model", "m").stdout


@pytest.mark.parametrize(
    ("content", "options", "complaint"),
    [
        ("", (), "no rows"),
        ("[\n{]", (), "line 2"),
        ("[3]", (), "row 1: a row must be"),
        ("[" * 100_000, (), "nests too deeply"),
        (json.dumps([row(None, 3)]), (), "`data_id`"),
        (json.dumps([row(1, 3, type="proof")]), (), "`type`"),
        (json.dumps([row(1, 3, answer=None)]), (), "Give --key"),
        (json.dumps([row(1, 3)]), ("--key", "absent"), "no file"),
        (json.dumps([row(1, 3)]), ("--steps", "--judgements", "a.json"), "overwrite"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_one_line(tmp_path, content, options, complaint):
    (tmp_path / "a.json").write_text(content)
    result = run("a.json", *options)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert complaint in result.stderr


def test_every_gold_answer_of_a_release_is_correct(built):  # noqa: F811
    release, key = built / "processed/release", built / "processed/key"
    test = [r for r in lines(key / "key.jsonl") if r["published"]]
    train, dev = (json.loads((release / f"json/{s}.json").read_text()) for s in ("train", "dev"))
    for rows, *options in (
        (test, key),
        (test, key / "key.jsonl"),
        (dev, release),
        (dev, release / "data/dev.parquet"),
        (train, release, "--split", "train"),
    ):
        result = scores(perfect(rows), "--key", *options)
        assert result["correct"] == result["total"] == len(rows) > 0


def test_a_lab_validates_without_the_key(built):  # noqa: F811
    release = built / "processed/release"
    rows = [r | {"response": "No."} for r in json.loads((release / "json/test.json").read_text())]
    result = run("--validate", release, save("a.json", rows), "--json")
    validate("score_validation", printed := json.loads(result.stdout), "stdout")
    assert (result.exit_code, len(printed["no_answer"])) == (0, len(rows))
    result = run("--validate", release, save("b.json", [*rows[1:], row("x", 3)]))
    assert result.exit_code == 1 and f"wrong: {rows[0]['data_id']}" in result.stdout
    assert "has no answer" in run("a.json", "--key", release, "--split", "test").stderr
    card = (release / "README.md").read_text()
    assert indent(standard_prompt("PROBLEM", "bound"), "    ") in card


def test_scores_and_solve_rates_go_by_difficulty():
    levels = ["easy", "easy", "hard", "hard"]
    key = save("key.json", [row(k, 0, difficulty=level) for k, level in enumerate(levels)])
    first = save("a.json", [row(0, 3), row(1, 3), row(2, 3), row(3, 4)])
    second = save("b.json", [row(0, 3), row(1, 4), row(2, 4)])
    by_level = scores(first, "--key", key)["by_difficulty"]
    assert {level: one["correct"] for level, one in by_level.items()} == {"easy": 2, "hard": 1}
    result = run(first, second, "--key", key, "--solve-rates", "rates.jsonl")
    rates = [(one["solved"], one["attempts"]) for one in lines(Path("rates.jsonl"))]
    assert rates == [(2, 2), (1, 2), (1, 2), (0, 1)]
    assert "easy 75% (2 items), hard 25% (2 items)" in result.stderr
    assert "difficulty: 0.88" in result.stderr


def test_a_withheld_key_hides_small_levels_and_solve_rates():
    rows = [row(k, 0, published=True, difficulty="hard" if k else "easy") for k in range(12)]
    arguments = save("a.json", [row(0, 3)]), "--key", save("key.json", rows)
    assert scores(*arguments)["by_difficulty"] == {}
    assert run(*arguments, "--solve-rates", "rates.jsonl").exit_code
    assert not Path("rates.jsonl").exists()
    assert not run(*arguments, "--solve-rates", "rates.jsonl", "--items").exit_code
