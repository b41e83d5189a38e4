"""A small workspace, and ways to run things in it."""

import json
import os
import subprocess
import sys
from contextlib import chdir
from importlib import import_module
from pathlib import Path

from curation.ledger.history import History
from curation.ledger.people import People
from curation.records.items import Credit, Item
from curation.records.params import load_params
from curation.records.problems import Place
from curation.records.stages import STAGES

ROOT = Path(__file__).parents[2]
MEANS = r"Let $a,b\ge0$. Prove that $a+b\ge2\sqrt{ab}$."
PROBLEMS = [
    {"id": "means", "problem": MEANS, "solution": "By AM-GM.", "author": "Ann", "split": "train"},
    {"id": "twin", "problem": r"For $a,b\ge0$, prove $2\sqrt{ab}\le b+a$.", "solution": "Square."},
    {"id": "chain", "problem": r"Let $x>0$. Prove that $x^2+1\ge2x\ge3x$.", "split": "train"},
    {"id": "square", "problem": r"Let $x$ be real. Prove that $x^4+3\ge4x$.", "split": "dev"},
    {
        "id": "SECRET-id",
        "problem": r"Let $x>0$. Find the minimum value of $x+\frac{18671041}{x}$.",
        "solution": "SECRET proof by Jensen.",
        "title": "SECRET title",
        "split": "test",
    },
    {"id": "false", "problem": r"Let $x>0$. Prove that $x^2+1\ge3x$."},
    {"id": "riddle", "problem": r"Let $a,b>0$ form a harmonious pair. Prove that $a+b\ge2$."},
]


def environment_with(**more):
    """For a program of this environment, on this checkout's code."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PYTHONPATH": str(ROOT)} | more


def run(*command, cwd=None, **more):
    environment = environment_with(**more)
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def run_stages(workspace, first="ingest"):
    with chdir(workspace):
        for stage in STAGES[STAGES.index(first) :]:
            import_module(f"curation.stages.{stage}").run(load_params())


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_problems(workspace):
    (workspace / "raw/problems").mkdir(parents=True)
    for name in ("reviews", "releases", "theorems"):
        (workspace / "raw" / name).mkdir()
    (workspace / "raw/releases/README.md").touch()
    (workspace / "raw/theorems/README.md").touch()
    (workspace / "raw/reviews/ledger.jsonl").touch()
    (workspace / "raw/edits.yaml").touch()
    text = "\n".join([*map(json.dumps, PROBLEMS), '{"problem": "cut sho'])
    (workspace / "raw/problems/set.jsonl").write_text(text)


def history(*decisions, **accounts):
    return History(decisions, People(accounts))


def item(name, type="bound", keys=None, problem=None, pin=None, author=None, **fields):
    """An item with no mathematics in it, for the stages that need none."""
    credit = Credit(problem or name, Place("p.md", 1), author=author, split=pin, written=name)
    values = {"id": f"{name}-{type}", "problem": f"{name} {type}", "answer": "$C = 1$"}
    values |= {"value": None, "evidence": "certificate", "assumptions": (), "placement": None}
    sides = {"statement": {"left": "x", "right": "1"}}
    values |= {"key": f"{name}-{type}", "source_key": name, "question": sides, "certificate": None}
    values |= {"answer": r"(B) $\geq$"} if type == "relation" else {}
    values |= fields
    return Item(type=type, credits=(credit,), family_keys=keys or (name,), **values)
