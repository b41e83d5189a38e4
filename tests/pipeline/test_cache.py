import random
import sqlite3

import pytest

from curation.runtime import code_version as versions
from curation.runtime.cache import Cache
from curation.support.errors import CannotRun

ENTRIES = {b"input %d" % k: b"result %d " % k * 40 for k in range(200)}


def fill(folder):
    with Cache("step", "one", folder) as cache:
        for given, value in ENTRIES.items():
            cache.put(given, value)
    return folder / "step.sqlite"


def found(folder, version="one"):
    with Cache("step", version, folder) as cache:
        return {given: value for given in ENTRIES if (value := cache.get(given)) is not None}


def test_results_last_until_the_version_changes(tmp_path):
    fill(tmp_path)
    assert (found(tmp_path), found(tmp_path, "two")) == (ENTRIES, {})


def test_an_entry_under_another_key_is_a_miss(tmp_path):
    with sqlite3.connect(fill(tmp_path)) as database:
        database.execute("UPDATE entries SET entry = (SELECT entry FROM entries WHERE rowid = 1)")
    assert len(found(tmp_path)) == 1


@pytest.mark.parametrize("seed", range(40))
def test_a_damaged_file_gives_no_wrong_result_and_heals(tmp_path, seed):
    path, chance = fill(tmp_path), random.Random(seed)
    content = bytearray(path.read_bytes())
    # The header, the schema, or anywhere.
    reach = (100, 4096, len(content))[seed % 3]
    for _ in range(chance.choice((1, 5, 200))):
        content[chance.randrange(reach)] = chance.randrange(256)
    path.write_bytes(content[: chance.randrange(len(content))] if seed % 7 == 0 else content)
    assert found(tmp_path).items() <= ENTRIES.items()
    fill(tmp_path)
    fill(tmp_path)
    assert found(tmp_path) == ENTRIES


def test_a_cache_that_cannot_be_opened_is_named(tmp_path):
    (tmp_path / "step.sqlite").mkdir()
    with pytest.raises(CannotRun, match=r"step\.sqlite cannot be used"):
        found(tmp_path)


def test_the_code_version_follows_imports_and_nothing_else(tmp_path, monkeypatch):
    files = {
        "__init__": "",
        "step": "def run():\n    from curation.parts import (\n        used,\n    )\n",
        "parts/__init__": "",
        "parts/used": "from curation.deep import f\n",
        "parts/unused": "",
        "deep": "",
    }
    (tmp_path / "parts").mkdir()
    for name, text in files.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.setattr(versions, "PACKAGE", tmp_path)
    before = versions.code_version(["curation.step"])
    (tmp_path / "parts/unused.py").write_text("changed = 1")
    assert versions.code_version(["curation.step"]) == before
    assert versions.code_version(["curation.step"], ["sympy"]) != before
    (tmp_path / "deep.py").write_text("changed = 1")
    assert versions.code_version(["curation.step"]) != before
