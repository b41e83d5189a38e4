"""A curator's small workspace, and a way to publish it to the loopback Hub."""

import json
import os
import signal
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass

import yaml
from dvc.repo import Repo

from curation.records.releases import read_records
from tests.hub_server import TOKEN
from tests.pipeline.support import ROOT, run_stages

REPO, VAULT = "lab/inequalities", "lab/keys"
_CREDIT = {"author": "First Author", "license": "MIT"}
# Each minimum is a number that the question does not print: 2 * 43217 = 86434, and so on.
TRAIN_ANSWER, TEST_ANSWERS = "86434", ("1975318", "2469134")
PROBLEMS = {
    "open": {
        "problem": rf"Let $x>0$. Find the minimum value of $x+\frac{{{43217**2}}}{{x}}$.",
        "solution": "TRAINSENTINEL by AM-GM.",
        "split": "train",
    },
    "means": {"problem": r"Let $a,b\ge0$. Prove that $a+b\ge2\sqrt{ab}$.", "split": "train"},
    "square": {"problem": r"Let $x$ be real. Prove that $x^4+3\ge4x$.", "split": "dev"},
    "TESTSENTINEL-id": {
        "problem": rf"Let $x>0$. Find the minimum value of $x^2+\frac{{{987659**2}}}{{x^2}}$.",
        "solution": "TESTSENTINEL by Jensen.",
        "title": "TESTSENTINEL title",
        "split": "test",
    },
    "other": {
        "problem": rf"Let $x>0$. Find the minimum value of $x^3+\frac{{{1234567**2}}}{{x^3}}$.",
        "solution": "TESTSENTINEL by AM-GM.",
        "split": "test",
    },
}
PARAMS = {
    "verify": {"jobs": 1},
    "review": {"approvals": {"train_numeric": 0, "dev": 0, "test": 0}},
    "release": {"version": "1.0.0", "license": "mit"},
    "publish": {"repo": REPO},
}
# The quick tests run the stages directly, and tell DVC afterwards.
_ONE_STAGE = {
    "cmd": "exit 1",
    "deps": ["raw/problems", "raw/releases"],
    "params": ["release"],
    "outs": [{"processed/release": {"cache": False}}, {"processed/key": {"cache": False}}],
}


def start_workspace(folder):
    for name in ("problems", "reviews", "releases", "theorems"):
        (folder / "raw" / name).mkdir(parents=True)
        (folder / "raw" / name / "README.md").touch()
    (folder / "raw/problems/README.md").unlink()
    (folder / "raw/reviews/ledger.jsonl").touch()
    write_problems(folder, PROBLEMS)
    (folder / "params.yaml").write_text(yaml.safe_dump(PARAMS))
    (folder / "dvc.yaml").write_text(yaml.safe_dump({"stages": {"release": _ONE_STAGE}}))
    (folder / ".dvc").mkdir()
    settings = (ROOT / ".dvc/config").read_text()
    (folder / ".dvc/config").write_text(f"{settings.rstrip()}\n    no_scm = true\n")


def write_problems(folder, problems):
    rows = (json.dumps({"id": name, **_CREDIT, **row}) for name, row in problems.items())
    (folder / "raw/problems/set.jsonl").write_text("\n".join(rows))


def configure(folder, **sections):
    params = yaml.safe_load((folder / "params.yaml").read_text())
    for name, values in sections.items():
        params[name] = params.get(name, {}) | values
    (folder / "params.yaml").write_text(yaml.safe_dump(params))


def build(folder, first="split"):
    run_stages(folder, first)
    with chdir(folder), Repo() as repo:
        repo.commit(None, force=True)


def records(folder):
    return read_records(folder / "raw/releases")


def snapshot(folder):
    """Every file but DVC's own scratch."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if ".dvc" not in path.parts}


@dataclass
class Run:
    code: int
    out: str
    err: str

    def succeeded(self):
        assert self.code == 0, self.out + self.err
        return self.out

    def refused(self):
        """Its one line."""
        lines = [line for line in self.err.splitlines() if not line.startswith("Retrying")]
        assert self.code == 2 and len(lines) == 1, self.out + self.err
        assert lines[0].startswith("Error: ")
        return lines[0]


class Publisher:
    def __init__(self, hub, home):
        self._outputs = [home / "out", home / "err"]
        self._process = subprocess.Popen(
            [sys.executable, "-m", "tests.publishing.runner"],
            cwd=ROOT,
            env=hub.environment(home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        )

    def __call__(self, folder, *arguments, token=TOKEN):
        job = {"cwd": folder, "arguments": arguments, "token": token, "outputs": self._outputs}
        print(json.dumps(job, default=str), file=self._process.stdin)
        self._child = int(self._process.stdout.readline())
        code = int(self._process.stdout.readline())
        run = Run(code, *(path.read_text() for path in self._outputs))
        for secret in filter(None, (token, "SIGNED", "Traceback")):
            assert secret not in run.out + run.err
        return run

    def kill(self):
        os.kill(self._child, signal.SIGKILL)

    def close(self):
        self._process.communicate()
