"""The exports, loaded with `datasets`, and the rewards, called as TRL and verl call them."""

import importlib.util
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from curation.cli.commands import app
from curation.items.prompts import standard_prompt
from curation.release.rows import COLUMNS, read_rows
from curation.scoring.files import read_key
from curation.scoring.training import rewards
from curation.scoring.training.ineqmath import theorem_key
from curation.support.errors import CannotRun
from curation.tagging.catalogue import load_catalogue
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


def curate(*arguments, code=0):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done


def curate_export(release, layout, out, *options, code=0):
    return curate("export", release, "--format", layout, out, *options, code=code).output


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
    assert "inside the release" in curate_export(release, "ineqmath", release / "json", code=2)
    (file := tmp_path / "a.json").touch()
    assert "name a folder" in curate_export(release, "ineqmath", file, code=2)
    for layout in ("trl", "ineqmath"):
        assert "with sft" in curate_export(release, layout, file, "--writer=author", code=2)
    own = release / "data/train.parquet"
    assert "inside the release" in curate_export(release, "trl", own, code=2)


def test_verl_validates_on_dev(release, tmp_path, compute_score):
    (release / "data/test.parquet").unlink()
    assert "verl.val.parquet" in curate_export(release, "verl", tmp_path / "verl.parquet")
    rows = list(read_rows(tmp_path / "verl.val.parquet"))
    dev = list(read_rows(release / "data/dev.parquet"))
    assert dev and [row["data_id"] for row in rows] == [row["data_id"] for row in dev]
    for row in rows:
        assert row["extra_info"]["split"] == "dev"
        assert as_verl(compute_score, row, f"The answer is {row['answer']}") == 1


def test_the_reward_loads_no_pipeline_server_or_solver():
    program = f"""
import sys
from curation.scoring.training.rewards import answer_reward, compute_score
for answer in ("0.5", "3", "2/(1+sqrt(9))", "e^2", "n/2", "?"):
    compute_score("ours", f"The answer is $C={{answer}}$", {BOUND["answer"]!r}, {BOUND!r})
assert answer_reward(["The answer is (B)"], problem=["?"], type=["relation"], answer=["(B)"]) == [1]
print(*{{name.partition(".")[0] for name in sys.modules}})
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    heavy = {"dvc", "label_studio_sdk", "z3", "triples", "scipy", "numpy", "pandas", "pyarrow"}
    assert "sympy" in loaded and not loaded & (heavy | {"datasets", "huggingface_hub"})


def as_ineqmath(release, *options):
    folder = release.parent / "ineqmath"
    said = curate_export(release, "ineqmath", folder, *options)
    return said, folder, {p.stem: json.loads(p.read_bytes()) for p in folder.glob("*.json")}


def test_ineqmath_files_have_its_fields_and_types(release):
    _, folder, splits = as_ineqmath(release)
    notice = (folder / "NOTICE").read_text()
    assert set(splits) == {"train", "dev", "test"} and "## Sources and licences" in notice
    texts = ("data_id", "problem", "type", "data_split", "answer", "solution")
    for split, rows in splits.items():
        for row, own in zip(rows, read_rows(release / f"data/{split}.parquet"), strict=True):
            choices = {"choices": own["choices"]} if own["type"] == "relation" else {}
            assert row == {n: own[n] or "" for n in texts} | {"theorems": row["theorems"]} | choices
            assert len(row["theorems"]) == len(json.loads(own["theorems"] or "{}"))
            assert own["data_id"] in notice
    theorems = {key: entry for row in splits["train"] for key, entry in row["theorems"].items()}
    assert theorems["Theorem 2"]["Nickname"] == ["am-gm inequality"]
    for key, entry in theorems.items():
        assert re.fullmatch(r"Theorem \d+", key)
        assert list(entry) == ["Nickname", "Theorem", "Theorem_Category"]


def test_a_theorems_key_is_its_own_and_never_changes():
    ids = load_catalogue(None).theorems
    assert len({theorem_key(each) for each in ids}) == len(ids)
    assert theorem_key("schur") == "Theorem 62"
    assert theorem_key("engel-form") == "Theorem 7321683"


@pytest.mark.parametrize("secret", ["answer", "solution", "theorems", "credits"])
def test_a_test_row_with_a_secret_stops_the_export(release, tmp_path, secret):
    path = release / "data/test.parquet"
    rows = [row | {secret: train(release)[0][secret]} for row in read_rows(path)]
    pq.write_table(pa.Table.from_pylist(rows, COLUMNS), path)
    assert f"row 1: {secret}" in curate_export(release, "ineqmath", tmp_path / "out", code=2)
    assert not list((tmp_path / "out").iterdir())


def test_ineqmath_files_keep_credit_and_no_partial_solution(release):
    credit = {"problem_id": "p", "author": "An author", "source": "A book", "license": "MIT"}
    partial = {"solution_status": "partial", "credits": [credit]}
    replace_train(release, partial, {"evidence": "numeric"})
    said, folder, splits = as_ineqmath(release, "--proved-only")
    assert "Left empty: 1 partial solution." in said and "Left out 1: the answer is not" in said
    assert [row["solution"] for row in splits["train"]] == [""]
    assert f"- An author; A book; MIT: {0:016}\n" in (folder / "NOTICE").read_text()
    assert [(r["answer"], r["solution"], r["theorems"]) for r in splits["test"]] == [("", "", {})]


def test_responses_to_ineqmath_files_are_scored_as_they_are(release, built):  # noqa: F811
    _, folder, splits = as_ineqmath(release)
    key = built / "processed/key"
    gold = {item.data_id: item.answer for item in (*read_key(key), *read_key(release))}
    for split, keys in (("dev", (None, release, folder)), ("test", (key,))):
        rows = [
            row | {"prompt": "", "response": f"The answer is {gold[row['data_id']]}" * bool(n)}
            for n, row in enumerate(splits[split])
        ]
        (file := release.parent / "responses.json").write_text(json.dumps(rows))
        for each in keys:
            result = json.loads(
                curate("score", file, "--json", *["--key", each] * bool(each)).stdout
            )
            assert (result["correct"], result["total"]) == (len(rows) - 1, len(rows))
    curate("score", file, "--validate", folder)
    assert "Give --key" in curate("score", file, code=2).output


def test_the_harness_samples_are_responses(tmp_path):
    sample = {
        "doc": BOUND | {"data_id": "7"},
        "arguments": {"gen_args_0": {"arg_0": "Solve it.", "arg_1": {"until": []}}},
        "filtered_resps": [RIGHT],
    }
    (file := tmp_path / "samples.jsonl").write_text(json.dumps(sample))
    assert json.loads(curate("score", file, "--json").stdout)["correct"] == 1
    file.write_text(json.dumps(sample | {"filtered_resps": [["-1.5", "False"]]}))
    assert "row 1: this is no sample" in curate("score", file, code=2).output
