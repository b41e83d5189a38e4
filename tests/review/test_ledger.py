import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from curation.ledger.files import append, read_ledger
from curation.records.reviews import Decision
from curation.support.errors import CannotRun
from tests.pipeline.support import ROOT, run

LINE = {
    "format": 1,
    "problem": "means",
    "seen": "0" * 32,
    "reviewer": "first",
    "decision": "reject",
    "time": "2026-01-02T03:04:05Z",
    "reason": "Too easy.",
}
ONE = Decision(**LINE, origin="one")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<<<<<<< HEAD", "ledger.jsonl:2 is not valid JSON"),
        (json.dumps(LINE | {"decision": "maybe"}), "ledger.jsonl:2: decision"),
        (json.dumps(LINE | {"decision": "fix"}), "ledger.jsonl:2: 'fix' is a required"),
        (json.dumps(LINE | {"reason": ""}), "ledger.jsonl:2: reason"),
        (json.dumps(LINE | {"time": "2026-13-02T03:04:05Z"}), "is no time"),
        (json.dumps(LINE | {"format": 2}), "has format 2"),
    ],
)
def test_a_damaged_ledger_is_never_skipped(tmp_path, line, message):
    (tmp_path / "ledger.jsonl").write_text(f"{json.dumps(LINE)}\n{line}\n")
    with pytest.raises(CannotRun, match=message):
        list(read_ledger(tmp_path))


def test_appending_keeps_every_old_byte_and_records_an_origin_once(tmp_path):
    unended = json.dumps(LINE).encode()
    (tmp_path / "ledger.jsonl").write_bytes(unended)
    odd = replace(ONE, origin="two", reason="a<b\n\u2028 \ud83d 中")
    assert append(tmp_path, [ONE, odd, ONE]) == [ONE, odd]
    assert append(tmp_path, [odd]) == []
    assert (tmp_path / "ledger.jsonl").read_bytes().startswith(unended + b"\n")
    assert list(read_ledger(tmp_path)) == [Decision(**LINE), ONE, odd]


def test_writers_at_the_same_time_lose_nothing(tmp_path):
    batches = [[replace(ONE, origin=str(k)), ONE] for k in range(12)]
    with ThreadPoolExecutor(6) as pool:
        assert sum(map(len, pool.map(lambda batch: append(tmp_path, batch), batches))) == 13
    assert len((tmp_path / "ledger.jsonl").read_text().splitlines()) == 13


def test_a_full_disk_leaves_the_ledger_as_it_was(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    append(tmp_path, [ONE])
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        append(tmp_path, [replace(ONE, origin="two")])
    assert ([p.name for p in tmp_path.iterdir()], [*read_ledger(tmp_path)]) == (
        ["ledger.jsonl"],
        [ONE],
    )


def test_two_branches_merge_without_conflict_or_loss(tmp_path):
    def git(*words):
        done = run("git", "-c", "user.name=t", "-c", "user.email=t@t", *words, cwd=tmp_path)
        assert done.returncode == 0, done.stderr

    def commit(*origins):
        append(tmp_path / "raw/reviews", [replace(ONE, origin=origin) for origin in origins])
        git("add", ".")
        git("commit", "-m", "Pull")

    shutil.copy(ROOT / ".gitattributes", tmp_path)
    git("init", "-b", "main")
    commit("base")
    git("branch", "other")
    commit("a", "both")
    git("checkout", "other")
    commit("both", "z")
    git("merge", "main", "-m", "Merge")
    origins = [decision.origin for decision in read_ledger(tmp_path / "raw/reviews")]
    assert sorted(origins) == ["a", "base", "both", "z"]
