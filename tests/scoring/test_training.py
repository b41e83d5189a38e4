"""The exports, loaded with `datasets`, and the rewards, called as TRL and verl call them."""

import importlib.util
import shutil
from concurrent.futures import ThreadPoolExecutor

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.items.prompts import standard_prompt
from curation.release.rows import COLUMNS, read_rows
from curation.scoring.training import rewards
from curation.support.errors import CannotRun
from tests.pipeline.conftest import built  # noqa: F401

BOUND = {"problem": "Find the largest $C$.", "type": "bound", "answer": r"$C = \frac{1}{2}$"}
RIGHT, WRONG = "The answer is $C=0.5$", "The answer is $C=3$"


@pytest.fixture
def release(built, tmp_path):  # noqa: F811
    return shutil.copytree(built / "processed/release", tmp_path / "release")


@pytest.fixture(scope="module")
def compute_score():
    """By its path, and under another name, as verl loads it."""
    spec = importlib.util.spec_from_file_location("custom_module", rewards.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.compute_score


def curate_export(release, layout, out, *options, code=0):
    arguments = ["export", str(release), "--format", layout, str(out), *options]
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


def exported(release, layout, ending="parquet"):
    out = release.parent / f"{layout}.{ending}"
    curate_export(release, layout, out)
    load = datasets.Dataset.from_parquet if ending == "parquet" else datasets.Dataset.from_json
    return list(load(str(out), cache_dir=str(release.parent / "cache")))


def train(release):
    return list(read_rows(release / "data/train.parquet"))


def replace_train(release, *changes):
    first = next(row for row in train(release) if row["solution_status"] == "complete")
    rows = [first | {"data_id": f"{n:016}"} | change for n, change in enumerate(changes)]
    pq.write_table(pa.Table.from_pylist(rows, COLUMNS), release / "data/train.parquet")


def as_trl(rows, completions):
    columns = {name: [row[name] for row in rows] for name in rows[0] if name != "prompt"}
    return rewards.answer_reward(
        prompts=[row.get("prompt") for row in rows],
        completions=completions,
        completion_ids=[[0]] * len(rows),
        trainer_state=None,
        log_extra=print,
        log_metric=print,
        **columns,
    )


def as_verl(compute_score, row, reply):
    return compute_score(
        data_source=row["data_source"],
        solution_str=reply,
        ground_truth=row["reward_model"]["ground_truth"],
        extra_info=row["extra_info"] | {"num_turns": None},
    )


def chat(content, role="assistant"):
    return [{"role": role, "content": content}]


def wrong_answer(row):
    if row["type"] == "bound":
        return f"$C = {round(row['value']) + 1}$"
    return next(choice for choice in row["choices"] if choice != row["answer"])


@pytest.mark.parametrize(
    ("layout", "ending"),
    [
        ("trl", "parquet"),
        ("trl", "jsonl"),
        ("verl", "parquet"),
        ("sft", "parquet"),
        ("sft", "jsonl"),
    ],
)
def test_an_export_holds_train_alone_with_its_credits(release, layout, ending):
    rows = exported(release, layout, ending)
    wanted = [r for r in train(release) if layout != "sft" or r["solution_status"] == "complete"]
    assert wanted and (release / "data/dev.parquet").exists()
    for row, source in zip(rows, wanted, strict=True):
        for name in ("data_id", "license", "source", "credits"):
            assert row[name] == source[name]
        question = chat(standard_prompt(source["problem"], source["type"]), "user")
        if layout == "sft":
            assert row["messages"] == question + chat(source["solution"])
        else:
            assert row["prompt"] == question
        if layout == "trl":
            assert row["solution"] == source["answer"]


def test_gold_answers_and_solutions_earn_1_and_wrong_answers_0(release, compute_score):
    trl, verl = ({row["data_id"]: row for row in exported(release, k)} for k in ("trl", "verl"))
    items = train(release)
    assert {row["type"] for row in items} == {"bound", "relation"}
    trials = [(row["data_id"], f"The answer is {row['answer']}", 1.0) for row in items]
    trials += [(row["data_id"], f"The answer is {wrong_answer(row)}", 0.0) for row in items]
    trials += [(r["data_id"], r["messages"][-1]["content"], 1.0) for r in exported(release, "sft")]
    ids, replies, expected = map(list, zip(*trials, strict=True))

    rows = [trl[each] for each in ids]
    assert as_trl(rows, replies) == expected
    assert as_trl(rows, [chat(reply) for reply in replies]) == expected
    with ThreadPoolExecutor(4) as pool:
        scores = pool.map(lambda i, reply: as_verl(compute_score, verl[i], reply), ids, replies)
        assert list(scores) == expected


@pytest.mark.parametrize(
    ("completion", "reward"),
    [
        (chat([{"type": "image"}, {"type": "text", "text": RIGHT}]), 1),
        (chat(WRONG) + chat("42", "tool") + chat(RIGHT), 1),
        (chat(WRONG) + chat(RIGHT, "tool"), 0),
        (chat(RIGHT, "user"), 0),
        ([{"role": "assistant", "tool_calls": []}], 0),
        *((nothing, 0) for nothing in ("", None, [], [None], chat(None), chat([7]))),
    ],
)
def test_only_the_models_last_words_count(completion, reward):
    # In a release's own rows, `solution` is the proof.
    assert as_trl([BOUND | {"solution": WRONG}], [completion]) == [reward]


@pytest.mark.parametrize(
    "answer",
    ["9^{9^{9^{9}}}", r"\frac{1}{0}", "(" * 5000, "9" * 10_000, "\ud800\0", "__import__('os')"],
    ids=["tower", "pole", "nested", "long", "not text", "code"],
)
def test_wild_output_earns_0(answer, compute_score):
    reply = f"The answer is $C={answer}$"
    assert as_trl([BOUND], [reply]) == [0]
    assert compute_score("ours", reply, BOUND["answer"], BOUND) == 0


def test_a_dataset_without_gold_stops_the_run(compute_score):
    with pytest.raises(CannotRun, match="no `answer`"):
        as_trl([{"problem": "?", "type": "bound", "solution": "$1$"}], [RIGHT])
    with pytest.raises(CannotRun, match="withheld"):
        as_trl([BOUND | {"answer": None}], [RIGHT])
    with pytest.raises(CannotRun, match="cannot be read"):
        as_trl([BOUND | {"answer": r"$C = \unknown$"}], [RIGHT])
    with pytest.raises(CannotRun, match="no `problem`"):
        compute_score(data_source="ours", solution_str=RIGHT, ground_truth=BOUND["answer"])


def test_what_is_left_out_is_counted_by_reason(release, tmp_path):
    unsolved = {"solution_status": "none", "solution": ""}
    partial = {"solution_status": "partial"}
    replace_train(release, {"evidence": "solver"}, {"evidence": "numeric"}, partial, unsolved)
    out = tmp_path / "out.parquet"
    assert "Wrote 4 of 4" in curate_export(release, "trl", out)
    assert "Wrote 3 of 4" in curate_export(release, "verl", out, "--proved-only")
    assert [row["extra_info"]["index"] for row in read_rows(out)] == [0, 1, 2]
    assert "Wrote 2 of 4" in curate_export(release, "sft", out)
    assert curate_export(release, "sft", out, "--proved-only").splitlines()[1:4] == [
        "Left out 1: the answer is not proved.",
        "Left out 1: the solution is partial.",
        "Left out 1: there is no solution.",
    ]
    assert [row["evidence"] for row in read_rows(out)] == ["solver"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ([{}, {"data_split": "dev"}], "row 2 belongs to dev"),
        ([{"solution": "The answer is unclear."}], "Left out 1: the scorer does not accept"),
        ([{"solution_status": "partial"}], "No train item is left to export. Left out 1"),
    ],
)
def test_a_failed_export_keeps_the_old_file(release, tmp_path, changes, message):
    replace_train(release, *changes)
    out = tmp_path / "out.jsonl"
    out.write_text("old")
    assert message in curate_export(release, "sft", out, code=2)
    assert out.read_text() == "old"


def test_wrong_paths_are_refused(release, tmp_path):
    assert "is no release" in curate_export(tmp_path, "trl", tmp_path / "a.jsonl", code=2)
    assert "ends in .parquet." in curate_export(release, "verl", tmp_path / "a.jsonl", code=2)
    own = release / "data/train.parquet"
    assert "inside the release" in curate_export(release, "trl", own, code=2)
