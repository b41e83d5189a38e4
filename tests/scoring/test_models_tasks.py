"""The tasks and the export, through Inspect and a loopback endpoint."""

import json
import math
import subprocess
import sys
import tomllib
from pathlib import Path

import inspect_ai
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.model import get_model
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.items.prompts import standard_prompt
from curation.scoring.files import read_responses
from curation.scoring.models import tasks
from curation.scoring.models.prompts import TheoremIndex
from curation.tagging.catalogue import load_catalogue
from tests.hub_server import Hub
from tests.model_server import MODEL, Endpoint, Reply

RIGHT = "The answer is $C = 0.5$"


def item(name, family, type="bound", **changes):
    return {
        "data_id": name,
        "problem": f"Item {name}: find the largest constant $C$ with $x^2 + 1/2 \\geq C$.",
        "type": type,
        "answer": "$C = \\frac{1}{2}$",
        "family": family,
        "solution": f"Solution of {name}.",
        "solution_status": "complete",
    } | changes


WITHHELD = dict.fromkeys(["answer", "solution", "solution_status"])
SPLITS = {
    "train": [item(f"t{n}", f"f{n // 2}") for n in range(10)],
    "dev": [item("d0", "g0"), item("d1", "g1", "relation", answer="(B) $\\geq$")],
    "test": [item("x0", None, **WITHHELD)],
}


def write_release(folder, **changes):
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for split, rows in (SPLITS | changes).items():
        pq.write_table(pa.Table.from_pylist(rows), folder / f"data/{split}.parquet")


def write_key(**changes):
    row = item("x0", "h0", format=1, published=True, data_split="test", **changes)
    Path("key.jsonl").write_text(json.dumps(row))
    return "key.jsonl"


@pytest.fixture(autouse=True)
def endpoint(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_release(Path("processed/release"))
    with Endpoint() as server:
        private = {"XDG_DATA_HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
        for name, value in (server.environment | private).items():
            monkeypatch.setenv(name, value)
        server.script = lambda messages: RIGHT
        yield server


def run(task, **options):
    # Inspect would keep the model, with the address of an earlier test's endpoint.
    model = get_model(MODEL, memoize=False)
    (log,) = inspect_ai.eval(task, model=model, display="none", log_dir="logs", **options)
    return log


def export(log, *options):
    return CliRunner().invoke(app, ["models", "export", log.location, "out.json", *options])


def scores(log):
    return {sample.id: sample.scores["exact_answer"].value for sample in log.samples}


def prompts(task):
    return {sample.id: sample.input for sample in task.dataset}


def test_zero_shot_is_scored_exactly_and_exported():
    log = run(tasks.zero_shot())
    assert log.eval.task == "curation/zero_shot"
    assert scores(log) == {"d0": "C", "d1": "I"}
    assert log.plan.config.max_retries == 5
    assert export(log).exit_code == 0
    assert json.loads(Path("out.json").read_text()) == [
        {name: row[name] for name in ("data_id", "problem", "type")}
        | {"prompt": standard_prompt(row["problem"], row["type"]), "response": RIGHT}
        for row in SPLITS["dev"]
    ]


def test_withheld_rows_are_unscored_without_a_key():
    assert math.isnan(scores(run(tasks.zero_shot(split="test")))["x0"])
    assert [s.target for s in tasks.zero_shot(split="test", key=write_key()).dataset] == [
        "$C = \\frac{1}{2}$"
    ]


def test_self_critique_scores_the_last_solution(endpoint):
    replies = iter(["The answer is $C = 7$", "Seven is too {large}.", RIGHT])
    endpoint.script = lambda messages: next(replies)
    log = run(tasks.self_critique(), limit=1)
    assert scores(log) == {"d0": "C"}
    assert "$C = 7$" in endpoint.requests[1][-1]
    assert "Seven is too {large}." in endpoint.requests[2][-1]
    assert export(log).exit_code == 0
    assert [row.response for row in read_responses("out.json")] == [RIGHT]


def test_examples_are_seeded_and_of_other_families():
    asked = prompts(tasks.few_shot(split="train", shots=4))
    for name, prompt in asked.items():
        families = [n // 2 for n in range(10) if f"Solution of t{n}." in prompt]
        assert families == [f for f in range(5) if f != int(name[1:]) // 2]
    assert asked == prompts(tasks.few_shot(split="train", shots=4))
    assert asked != prompts(tasks.few_shot(split="train", shots=4, seed=1))


def test_hints_ignore_the_items_tags_and_solution():
    asked = prompts(tasks.theorem_hints(k=2))
    assert asked["d0"].count("\n- ") == 2
    tagged = {"theorems": '{"schur": {}}', "solution": "By Schur's inequality."}
    write_release(Path("tagged"), dev=[row | tagged for row in SPLITS["dev"]])
    assert prompts(tasks.theorem_hints("tagged", k=2)) == asked


def test_retrieval_sees_through_the_letters():
    index = TheoremIndex(load_catalogue(None).theorems.values())
    problem = r"Let $x, y, z > 0$. $$\frac{x}{y+z} + \frac{y}{z+x} + \frac{z}{x+y} \geq C$$"
    assert index.nearest(problem, 1)[0].id == "nesbitt"
    assert len(index.nearest("", 3)) == 3


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tasks.zero_shot("nowhere"), "nowhere is not a folder"),
        (lambda: tasks.zero_shot("processed"), "dev.parquet is missing"),
        (lambda: tasks.zero_shot(split="valid"), "no split `valid`"),
        (lambda: tasks.zero_shot(split="test", key="absent.jsonl"), "absent.jsonl"),
        (lambda: tasks.zero_shot(split="test", key=write_key(problem="Other")), "lacks item x0"),
        (lambda: tasks.few_shot(split="train", shots=5), "only 4 other families"),
        (lambda: tasks.few_shot(), "only 0 other families with a solved relation"),
        (lambda: tasks.theorem_hints(k="many"), "whole number"),
        (lambda: tasks.theorem_hints(theorems="nowhere"), "nowhere is not a folder"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(PrerequisiteError, match=message):
        make()


@pytest.mark.parametrize(
    "fault",
    [
        Reply(status=429),
        pytest.param(Reply(hang=True), marks=pytest.mark.slow),
        pytest.param(Reply(body=b"<html>"), marks=pytest.mark.slow),
    ],
)
def test_a_failed_sample_is_reported_and_its_draft_is_not_exported(endpoint, fault):
    endpoint.script = lambda m: fault if "Item d0" in m[0] and "[Solution]" in m[0] else RIGHT
    log = run(tasks.self_critique(), max_retries=0, attempt_timeout=5)
    assert log.status == "error"
    result = export(log)
    assert result.exit_code == 1
    assert "d0: written with an empty response" in result.stderr
    assert [row.response for row in read_responses("out.json")] == ["", RIGHT]


def test_each_epoch_has_a_file(endpoint):
    replies = iter(["First.", Reply("Second", finish="length")])
    endpoint.script = lambda messages: next(replies)
    log = run(tasks.zero_shot(), limit=1, epochs=2)
    assert "cut off" in export(log).stderr
    files = [read_responses(f"out-epoch{epoch}.json") for epoch in (1, 2)]
    assert sorted(row.response for (row,) in files) == ["First.", "Second"]
    assert export(log, "--epoch", "2").exit_code == 0
    assert read_responses("out.json") == files[1]
    assert "has no epoch 3" in export(log, "--epoch", "3").stderr
    onto_itself = ["models", "export", *[log.location] * 2, "--epoch", "1"]
    assert CliRunner().invoke(app, onto_itself).exit_code == 2


@pytest.mark.parametrize("name", ["broken.eval", "broken.json", "absent.eval"])
def test_what_is_not_a_log(name):
    for ending in ("eval", "json"):
        Path(f"broken.{ending}").write_text("[1]")
    result = CliRunner().invoke(app, ["models", "export", name, "out.json"])
    assert result.exit_code == 2
    assert result.stderr.startswith(f"Error: {name} is not a")


@pytest.mark.slow
def test_inspects_command_finds_the_task_and_reads_the_hub_at_a_revision(endpoint, tmp_path):
    # The entry point as pyproject.toml has it now, whenever the package was installed.
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    ((name, module),) = project["entry-points"]["inspect_ai"].items()
    info = tmp_path / "site/entry-0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: entry\nVersion: 0\n")
    (info / "entry_points.txt").write_text(f"[inspect_ai]\n{name} = {module}\n")
    with Hub() as hub:
        files = {f"data/{p.name}": p.read_bytes() for p in Path("processed").rglob("*.parquet")}
        hub.commit("lab/bench", files, tag="v1.0.0")
        hub.commit("lab/bench", {"data/dev.parquet": b"A later version."})

        def inspect(revision):
            command = ["eval", "curation/theorem_hints", "--model", MODEL, "--display", "plain"]
            command += ["-T", "release=lab/bench", "-T", f"revision={revision}"]
            return subprocess.run(
                [sys.executable, "-m", "inspect_ai", *command],
                env=hub.environment(tmp_path / "hub") | {"PYTHONPATH": str(info.parent)},
                capture_output=True,
                text=True,
            )

        found, absent = inspect("v1.0.0"), inspect("v9")
    assert found.returncode == 0, found.stdout + found.stderr
    assert len(endpoint.requests) == 2
    assert absent.returncode != 0
    assert "did not give lab/bench at revision v9" in absent.stdout + absent.stderr
    assert "Traceback" not in absent.stdout + absent.stderr
