"""Split, review, release and report: a cache changes no byte, and saves the work."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from curation.families.grouping import families
from curation.items import read_back
from curation.records import releases as records
from curation.records.items import Item
from curation.records.params import load_params
from curation.release import card
from curation.release.recheck import recheck_release
from curation.release.report import entries
from curation.review import sources
from curation.review.queue import load_queue
from curation.runtime.cache import CACHE
from curation.runtime.index import indexed
from curation.runtime.store import folder_of, load, load_losses
from curation.splitting.assignment import Givens, assign
from curation.stages import report, split
from tests.pipeline.support import history, run, run_stages

pytestmark = pytest.mark.slow

PROCESSED = Path("processed")


@pytest.fixture
def workspace(built, tmp_path, monkeypatch):
    copy = shutil.copytree(built, tmp_path / "copy")
    monkeypatch.chdir(copy)
    return copy


def build(workspace, first="split"):
    run_stages(workspace, first)
    report.run(load_params())
    return {str(path): path.read_bytes() for path in PROCESSED.rglob("*") if path.is_file()}


def build_cold(workspace):
    shutil.rmtree(CACHE, ignore_errors=True)
    return build(workspace)


def test_a_second_run_does_no_work_on_items_and_gives_the_same_bytes(workspace, monkeypatch):
    cold = build_cold(workspace)

    def not_again(*given):
        raise AssertionError("It was computed again.")

    monkeypatch.setattr(read_back, "misreading", not_again)
    monkeypatch.setattr(sources, "question_text", not_again)
    monkeypatch.setattr(entries, "case_entry", not_again)
    monkeypatch.setattr(entries, "loss_entry", not_again)
    assert build(workspace) == cold
    with pytest.raises(AssertionError, match="computed again"):
        build_cold(workspace)


def test_a_variant_that_does_not_read_back_gives_way_to_another(workspace):
    build(workspace)
    before = list(load("split", Item))
    chosen = next(item for item in before if item.distance)
    path = folder_of("tag") / "kept.jsonl"
    spoilt = chosen.problem.replace("\\quad () \\quad", "\\quad () \\quad 1 +")
    path.write_text(path.read_text().replace(*(json.dumps(t) for t in (chosen.problem, spoilt))))
    split.run(load_params())
    after = list(load("split", Item))
    assert len(after) == len(before) and chosen.key not in {item.key for item in after}
    (note,) = (n for n in load_losses(["split"], "notes") if n.reason == "does_not_read_back")
    assert note.id == chosen.credits[0].problem_id and "another question" in note.message


def test_after_an_edit_the_cached_build_is_the_cold_one(workspace):
    before = build(workspace)
    path = Path("raw/problems/set.jsonl")
    path.write_text(path.read_text().replace("x^4+3", "x^4+5").replace("harmonious", "happy"))
    cached = build(workspace, "ingest")
    assert cached["processed/report.html"] != before["processed/report.html"]
    assert build_cold(workspace) == cached


def test_damaged_caches_change_nothing(workspace):
    cold = build_cold(workspace)
    for path in CACHE.glob("*.sqlite"):
        whole = path.read_bytes()
        # Words, and the first bytes of zlib's streams.
        damaged = whole.replace(b"real", b"unre").replace(b"left", b"lost")
        path.write_bytes(damaged.replace(b"\x78\x01", b"\x78\x02"))
        assert path.read_bytes() != whole
    assert build(workspace) == cold


def test_an_edit_to_the_cards_template_takes_effect(workspace, tmp_path, monkeypatch):
    build(workspace)
    edited = tmp_path / "card.txt"
    edited.write_text(card._TEMPLATE.read_text() + "\nA new last line.\n")
    monkeypatch.setattr(card, "_TEMPLATE", edited)
    assert build(workspace)["processed/release/README.md"].endswith(b"A new last line.\n")


def test_outlines_are_placed_as_whole_items_would_be(workspace):
    whole = assign(families(load("tag", Item)), load_params().split, Givens(history()))

    def unsolved(item):
        """The stage then adds the program's solutions, and their tags."""
        return replace(item, solutions=tuple(s for s in item.solutions if s.problem_id), tags=())

    assert list(map(unsolved, load("split", Item))) == list(map(unsolved, whole.items))


def test_review_passes_whole_items_on(workspace):
    def bare(item):
        return item.id, item.question, item.certificate, item.solutions, item.ending, item.structure

    reviewed = list(load("review", Item))
    assert [*map(bare, reviewed)] == [*map(bare, load("split", Item))]
    queued = {item.id: item for case in load_queue() for item in case.items}
    assert queued == {item.id: item for item in reviewed}


def test_split_is_not_whole_before_its_warnings_are_written(workspace, monkeypatch):
    def full_disk(*given):
        raise OSError("No space left on device")

    monkeypatch.setattr(split, "shortfalls", full_disk)
    with pytest.raises(OSError, match="No space"):
        split.run(load_params())
    assert not (PROCESSED / "stages/split/counts.json").exists()


def test_stages_with_nothing_to_compute_load_no_sympy(workspace):
    script = (
        "import sys; from curation.records.params import load_params;"
        "from curation.stages import split, review, release, report\n"
        "for stage in (split, review, release, report): stage.run(load_params())\n"
        "print('sympy' in sys.modules)"
    )
    shutil.rmtree(CACHE, ignore_errors=True)
    loaded = [run("python", "-c", script).stdout.split()[-1] for _ in range(2)]
    assert loaded == ["True", "False"]


def test_a_record_written_in_batches_reads_back(workspace, monkeypatch):
    record = records.read_record(PROCESSED / "key/record.json")
    monkeypatch.setattr(records, "_ITEMS_AT_ONCE", 2)
    records.write_record(record, Path("again.json"))
    assert len(record.items) > 4
    assert Path("again.json").read_bytes() == (PROCESSED / "key/record.json").read_bytes()


def test_recheck_accepts_another_layout_of_the_same_json_rows(workspace):
    path = PROCESSED / "release/json/train.json"
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1))
    replays = list(recheck_release(PROCESSED / "release"))
    assert replays and not any(replay.fault for replay in replays)


def test_an_index_finds_lines_in_order(tmp_path):
    path = tmp_path / "lines"
    path.write_text(
        '{"k": "é", "n": 1}\n\n{"k": null}\n{"k": "b", "n": 3}\n{"k": "é", "n": 5}', "utf-8"
    )
    with indexed(path, lambda row: row["k"]) as index:
        found = {key: [row["n"] for row in index.rows(key)] for key in index}
        assert found == {"é": [1, 5], "b": [3]}
        assert index.rows("absent") == []
