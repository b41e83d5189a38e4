import random
import sqlite3

import pytest

from curation.runtime import code_version as versions
from curation.runtime.cache import Cache, trim
from curation.support.errors import CannotRun
from tests.pipeline.support import run, write_problems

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


def on_disk(folder):
    return sum(path.stat().st_size for path in folder.iterdir())


def test_what_was_used_least_recently_goes_first_whatever_its_step(tmp_path):
    names, value = [b"%d" % k for k in range(300)], bytes(3000)
    for step in ("old", "new"):
        with Cache(step, "one", tmp_path) as cache:
            for name in names:
                cache.put(name, value)
    with Cache("old", "one", tmp_path) as cache:
        assert cache.get(names[0]) == value
    assert trim(10, tmp_path) == 0

    dropped = trim(1, tmp_path)
    assert 2**19 < on_disk(tmp_path) <= 2**20
    with Cache("old", "one", tmp_path) as old, Cache("new", "one", tmp_path) as new:
        assert [name for name in names if old.get(name)] == names[:1]
        assert [name for name in names if new.get(name)] == names[dropped - 299 :]


def test_a_file_that_records_no_uses_is_read_and_trimmed(tmp_path):
    with sqlite3.connect(fill(tmp_path)) as database:
        database.execute("DROP TABLE uses")
    with Cache("step", "one", tmp_path) as cache:
        assert cache.get(b"input 7") == ENTRIES[b"input 7"]
    (tmp_path / "damaged.sqlite").write_bytes(b"x" * 5000)
    assert trim(0.05, tmp_path) == 199
    assert list(found(tmp_path)) == [b"input 7"]


@pytest.mark.parametrize("settings", ["cache: {max_mb: 0.05}", "cache: {max_mb: null}", "{}"])
def test_a_stage_keeps_the_limit_of_the_settings(tmp_path, settings):
    write_problems(tmp_path)
    fill(tmp_path / ".cache")
    (tmp_path / "params.yaml").write_text(settings)
    done = run("python", "-m", "curation.stages", "ingest", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (
        ("Dropped" in done.stdout) == (found(tmp_path / ".cache") != ENTRIES) == ("0" in settings)
    )


@pytest.fixture
def package(tmp_path, monkeypatch):
    files = {
        "__init__.py": "",
        "step.py": "def run():\n    from curation.parts import (\n        used,\n    )\n",
        "parts/__init__.py": "",
        "parts/used.py": 'from curation.deep import f\nopen("named.txt")',
        "parts/unused.py": "import z3",
        "parts/named.txt": "",
        "parts/other.txt": "",
        "deep.py": "import sympy as sp",
    }
    (tmp_path / "parts").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(versions, "PACKAGE", tmp_path)
    yield tmp_path
    versions.reread_code()


def version():
    versions.reread_code()
    return versions.code_version(["curation.step"])


def test_the_code_version_follows_imports_and_named_data_and_nothing_else(package):
    counts = {"deep.py": 1, "parts/named.txt": 1, "parts/unused.py": 0, "parts/other.txt": 0}
    for name, counted in counts.items():
        before = version()
        (package / name).write_text("changed = 1")
        assert (version() != before) == counted, name


@pytest.mark.parametrize(("library", "counts"), [("sympy", 1), ("mpmath", 1), ("z3-solver", 0)])
def test_the_code_version_follows_the_libraries_in_use(package, monkeypatch, library, counts):
    before, record = version(), package / f"site/{library.replace('-', '_')}-99.dist-info"
    record.mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {library}\nVersion: 99\n")
    monkeypatch.syspath_prepend(package / "site")
    assert (version() != before) == counts
