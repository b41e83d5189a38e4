import json
import os
import shutil
from collections import Counter
from contextlib import chdir
from pathlib import Path

import pytest

from curation.families.duplicates import merge_duplicates
from curation.families.equivalents import merge_equivalents
from curation.items import read_back, wording
from curation.reading import problems as understanding
from curation.records.items import Item, Study
from curation.records.params import load_params
from curation.records.problems import Place, Problem
from curation.runtime import incremental
from curation.runtime.anonymous import Aliases
from curation.runtime.incremental import Computed, Step, results
from curation.runtime.store import checked, load
from curation.stages import ingest, items, read, tag, verify
from curation.support.errors import CannotRun
from curation.support.jsonl import dumps, loads
from tests.pipeline.support import PROBLEMS, ROOT, lines, run, write_problems

pytestmark = pytest.mark.slow

CACHED = (read, items, tag)
MORE = [
    {"id": "sum", "problem": r"Let $x>0$. Prove that $x+\frac9x\ge6$.", "solution": "By AM-GM."},
    {"id": "cleared", "problem": r"Let $x>0$. Prove that $x^2+9\ge6x$.", "solution": "Square."},
    {"id": 'odd "id": \\ é', "problem": r"Let $t>1$. Prove that $t^3>1$.", "theorems": ["magic"]},
]


def write_rows(rows, name="set.jsonl"):
    Path("raw/problems/set.jsonl").unlink()
    Path("raw/problems", name).write_text("\n".join(map(json.dumps, rows)))


def build(*stages):
    for stage in stages or (ingest, read, verify, items, tag):
        stage.run(load_params())
    return {path: path.read_bytes() for path in Path("processed").rglob("*.json*")}


def forget():
    for step in ("read", "items", "merging", "tag"):
        Path(f".cache/{step}.sqlite").unlink(missing_ok=True)


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("incremental")
    write_problems(folder)
    with chdir(folder):
        Path("params.yaml").write_text("verify: {jobs: 1}")
        write_rows(PROBLEMS + MORE)
        return folder, build()


@pytest.fixture
def cold(first_build, tmp_path, monkeypatch):
    """The files of a first build, in a copy of which the test runs."""
    shutil.copytree(first_build[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return first_build[1]


@pytest.fixture
def computed(monkeypatch):
    """How often each step has missed its cache."""
    counts, remember = Counter(), incremental._remembered

    def counting(cache, given, outcome):
        counts[cache._path.stem] += 1
        return remember(cache, given, outcome)

    monkeypatch.setattr(incremental, "_remembered", counting)
    return counts


def test_a_second_run_computes_nothing_and_writes_the_same(cold, computed):
    assert build(*CACHED) == cold
    assert not computed


def test_workers_write_the_same(cold, computed, monkeypatch):
    forget()
    monkeypatch.setattr(incremental, "_SECONDS_ALONE", 0)
    monkeypatch.setattr(incremental, "_BATCH", 2)
    Path("params.yaml").write_text("verify: {jobs: 3}")
    assert build(*CACHED) == cold
    assert computed.keys() == {"read", "items", "merging", "tag"}


def test_merging_group_by_group_equals_merging_all_at_once(cold):
    parts = [(study.problem, part) for study in load("verify", Study) for part in study.parts]
    made = [item for part in parts for item in wording.items_of(*part) if isinstance(item, Item)]
    expected = merge_equivalents(merge_duplicates(made))
    credited = [{credit.problem_id for credit in item.credits} for item in expected]
    assert {"means", "twin"} in credited and {"sum", "cleared"} in credited
    written = lines(Path("processed/stages/items/kept.jsonl"))
    assert written == list(map(checked, expected))


def test_an_edit_recomputes_one_problem(cold, computed):
    write_rows(
        [p | {"solution": "By Jensen."} if p["id"] == "square" else p for p in PROBLEMS] + MORE
    )
    warm = build()
    assert computed == {"read": 1, "steps": 1, "items": 1, "tag": 1}
    forget()
    assert build(*CACHED) == warm != cold


def test_a_problem_that_moves_is_not_recomputed(cold, computed):
    write_rows([{}, *(p | {"id": p["id"] + "-2"} for p in PROBLEMS + MORE)], "renamed.jsonl")
    warm = build()
    assert not computed
    (note,) = lines(Path("processed/stages/tag/notes.jsonl"))
    assert (note["id"], note["place"]["file"]) == (MORE[-1]["id"] + "-2", "renamed.jsonl")
    forget()
    assert build(*CACHED) == warm


def test_a_changed_catalogue_tags_again(cold):
    Path("raw/theorems/own.yaml").write_text("{format: 1, aliases: {jensen: [magic]}}")
    build(tag)
    assert lines(Path("processed/stages/tag/notes.jsonl")) == []


@pytest.mark.parametrize(
    ("stage", "file", "old", "new"),
    [
        ("read", "reading/problems.py", '"read", self.reason, message', '"read", "", "CHANGED"'),
        ("items", "items/endings.py", "is not strict", "is CHANGED"),
        ("tag", "stages/tag.py", "tuple(tags.values())", '[Tag(None, "CHANGED")]'),
    ],
)
def test_changed_code_recomputes(cold, tmp_path, stage, file, old, new):
    for name in ("curation", "schemas"):
        shutil.copytree(ROOT / name, tmp_path / name)
    path = tmp_path / "curation" / file
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    done = run("python", "-m", "curation.stages", stage, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert any(b"CHANGED" in p.read_bytes() for p in Path("processed/stages", stage).iterdir())


@pytest.mark.parametrize(
    ("module", "name", "stage"), [(understanding, "read_in_full", read), (read_back, "read", items)]
)
def test_an_internal_error_is_not_remembered(cold, monkeypatch, module, name, stage):
    def starved(*args, **keywords):
        raise MemoryError

    forget()
    with monkeypatch.context() as patch:
        patch.setattr(module, name, starved)
        assert any(b"MemoryError" in content for content in build(stage).values())
    assert build(stage) == cold


def test_a_damaged_cache_is_recomputed(cold, computed):
    path = Path(".cache/items.sqlite")
    content = path.read_bytes()
    path.write_bytes(content[:8192] + content[8192:].replace(b"\xaa", b"\xab"))
    assert build(items) == cold
    assert computed["items"]


def test_text_that_looks_like_an_id_is_left_alone():
    trap = '{"id": "x", "place": {"file": "f", "line": 1} "problem_id": "0" \\'
    problem, aliases = Problem(trap, Place(trap, 7), trap), Aliases()
    hidden = aliases.hide_problem(checked(problem))
    assert hidden == checked(Problem("0", Place("", 1), trap))
    assert aliases.restore_problem(hidden) == checked(problem)
    assert aliases.original() == (trap, Place(trap, 7))


@pytest.mark.parametrize(
    "value", [[10**40 + 1, -(2**64) - 1], {"file": "caf\udce9.md"}, [0.1, 2.0]]
)
def test_the_quick_json_loses_nothing(value):
    assert repr(loads(dumps(value))) == repr(value)


def with_process(given):
    if given == b"fatal":
        os._exit(1)
    return Computed(b"%s %d" % (given, os.getpid()))


def run_step(inputs):
    step = Step("test", with_process, "curation.support.errors", "item")
    return [(label, *value.split()) for label, value in results(step, enumerate(inputs), 2)]


def test_only_much_work_starts_workers_and_hits_keep_their_place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    inputs, own = [b"%d" % k for k in range(200)], b"%d" % os.getpid()
    monkeypatch.setattr(incremental, "_SECONDS_ALONE", 3600)
    assert {process for _, _, process in run_step(inputs[::10])} == {own}
    monkeypatch.setattr(incremental, "_SECONDS_ALONE", 0)
    found = run_step(inputs)
    assert [entry[:2] for entry in found] == list(enumerate(inputs))
    assert {process for _, _, process in found[::10]} == {own} != {found[-1][2]}


def test_a_worker_that_dies_stops_the_stage_and_keeps_what_was_done(
    tmp_path, monkeypatch, computed
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(incremental, "_SECONDS_ALONE", 0)
    inputs = [b"%d" % k for k in range(65)]  # One in this process, and then whole batches.
    with pytest.raises(CannotRun, match="Run again to resume"):
        run_step([*inputs, b"fatal"])
    run_step(inputs)
    assert computed == {"test": 65}
