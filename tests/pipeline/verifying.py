"""Running the stages up to verify in a scratch workspace."""

import json
import sqlite3
from contextlib import chdir, closing, contextmanager
from pathlib import Path

import psutil
import pytest

from curation.records.params import Params, VerifyParams
from curation.runtime.code_version import PACKAGE, reread_code
from curation.stages import ingest, read, verify

OUTPUT = Path("processed/stages/verify")


def easy(number, **fields):
    text = rf"Let $x>0$. Prove that $x+\frac{{{number**2}}}{{x}}\ge{2 * number}$."
    return {"id": f"easy-{number}", "problem": text, "solution": "By AM-GM."} | fields


def prepare(workspace, problems, file="set.jsonl"):
    folder = workspace / "raw/problems"
    folder.mkdir(parents=True, exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    (workspace / "raw/reviews").mkdir(exist_ok=True)
    (workspace / "raw/reviews/ledger.jsonl").touch()
    (folder / file).write_text("\n".join(map(json.dumps, problems)))
    with chdir(workspace):
        ingest.run(Params())
        read.run(Params())


def verified(workspace, **settings):
    """The stage's files."""
    with chdir(workspace):
        verify.run(Params(verify=VerifyParams(**{"jobs": 1} | settings)))
    return files(workspace / OUTPUT)


def files(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


@contextmanager
def as_if_edited(name):
    """One file of the package has another line."""
    honest, edited = Path.read_bytes, PACKAGE / name
    assert edited.is_file()
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "read_bytes", lambda path: honest(path) + b"\n" * (path == edited))
            reread_code()
            yield
    finally:
        reread_code()


def saved(workspace):
    try:
        path = workspace / ".cache/verify.sqlite"
        with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
            return database.execute("SELECT count(*) FROM entries").fetchone()[0]
    except sqlite3.OperationalError:
        return 0


def verifiers(pid):
    """The worker processes below a process, each before those that it forked."""
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        try:
            if "curation.runtime.workers" in child.cmdline():
                found.append(child)
        except psutil.Error:
            continue
    return found
