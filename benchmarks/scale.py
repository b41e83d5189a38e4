"""Time and memory at scale, in workspaces as `curate init` makes them.

    python benchmarks/scale.py FOLDER [MEASURE...] [--problems N] [--beside CHECKOUT]

cold       every stage but verify, with empty caches
edit       `dvc repro` with nothing changed, and with one statement edited
growth     `cold` again with ten times the problems
workers    verify with one worker and with two, on a fifth of the problems
commands   how long `curate` takes to start

With --beside, another checkout's code takes turns with this one's. The two share the problems, the
edits and the installed libraries, and each verifies for itself. The workspaces stay in FOLDER, so
that a later run of the same code need not verify again.
Memory is the largest sum of resident sets in the process tree, sampled five times a second.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import psutil
from generated import problems, write_corpus

from curation.records.stages import STAGES
from curation.runtime.cache import CACHE

BIN = Path(sys.executable).parent
AM_GM = r"Let $a, b \ge 0$. Prove that $a + b \ge 2\sqrt{ab}$."
REPEATS = 3
_VERIFIERS_CACHES = ("verify", "twins", "duplicates")


@dataclass(frozen=True, slots=True)
class Checkout:
    name: str
    code: Path
    # Holds its workspaces.
    folder: Path


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    # From DVC's announcement of a stage to that of the next, so with the hashing of its outputs.
    stages: dict[str, float]

    def __add__(self, other: "Run") -> "Run":
        peak = max(self.peak_mb, other.peak_mb)
        cpu = self.cpu_seconds + other.cpu_seconds
        return Run(self.seconds + other.seconds, cpu, peak, self.stages | other.stages)

    def __str__(self) -> str:
        stages = ", ".join(f"{name} {seconds:.1f}" for name, seconds in self.stages.items())
        totals = (
            f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, peak {self.peak_mb:,.0f} MB"
        )
        return totals + f" ({stages})" * bool(stages)


def run(checkout: Checkout, folder: Path, program: str, *arguments: str) -> Run:
    start, peak, output, begun = time.monotonic(), 0, [], []
    ended, cpu = threading.Event(), _cpu_of_children()
    paths = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(checkout.code)}
    process = psutil.Popen(
        [BIN / program, *arguments],
        cwd=folder,
        env=os.environ | paths | {"PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )

    def weigh() -> None:
        nonlocal peak
        while not ended.wait(0.2):
            with suppress(psutil.Error):
                tree = (process, *process.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in tree))

    threading.Thread(target=weigh, daemon=True).start()
    for line in process.stdout:
        output.append(line)
        if found := re.match(r"Running stage '(\w+)'", line):
            begun.append((found[1], time.monotonic()))
    failed = process.wait()
    end = time.monotonic()
    ended.set()
    if failed:
        sys.exit(f"{program} {' '.join(arguments)} failed in {folder}:\n{''.join(output[-30:])}")
    stages = {name: until - at for (name, at), (_, until) in pairwise([*begun, ("", end)])}
    return Run(end - start, _cpu_of_children() - cpu, peak / 1e6, stages)


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def force(checkout: Checkout, home: Path, stages: Sequence[str]) -> Run:
    flags = ("--force", "--single-item", "--no-run-cache")
    return run(checkout, home, "dvc", "repro", *flags, *stages)


def workspace(checkout: Checkout, home: Path, size: int) -> Path:
    """With the checkout's pipeline and the corpus as generated. What was built there stays."""
    with tempfile.TemporaryDirectory() as fresh:
        run(checkout, Path(fresh), "curate", "init", "--no-examples", ".")
        # The cache holds a link to the installed command, which cannot be copied over itself.
        kept = shutil.ignore_patterns(CACHE.name, ".git") if home.exists() else None
        shutil.copytree(fresh, home, symlinks=True, ignore=kept, dirs_exist_ok=True)
    shutil.rmtree(home / "raw/problems")
    write_corpus(size, home / "raw/problems")
    return home


def verified(checkout: Checkout, size: int) -> Path:
    home = workspace(checkout, checkout.folder / str(size), size)
    force(checkout, home, ["version", "ingest", "read", "verify"])
    return home


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda one: one.seconds)[len(runs) // 2]


def report(label: str, runs: Mapping[Checkout, Run]) -> None:
    print(label)
    for checkout, one in runs.items():
        print(f"  {checkout.name}: {one}")
    ours, *others = runs.values()
    for other in others:
        print(f"  this takes {ours.seconds / other.seconds:.2f} of the other's time")


def cold(checkouts: Sequence[Checkout], size: int) -> dict[Checkout, Run]:
    runs = {}
    for checkout, home in [(checkout, verified(checkout, size)) for checkout in checkouts]:
        for path in (home / CACHE).glob("*.sqlite*"):
            if not path.name.startswith(_VERIFIERS_CACHES):
                path.unlink()
        shutil.rmtree(home / ".dvc/cache", ignore_errors=True)
        before = force(checkout, home, ["version", "ingest", "read"])
        run(checkout, home, "dvc", "commit", "--force", "verify")
        later = [*STAGES[STAGES.index("items") :], "report"]
        runs[checkout] = before + force(checkout, home, later)
    report(f"every stage but verify, cold, {size:,} problems", runs)
    return runs


def growth(checkouts: Sequence[Checkout], size: int) -> None:
    small, large = cold(checkouts, size), cold(checkouts, 10 * size)
    for checkout in checkouts:
        ratio = large[checkout].seconds / small[checkout].seconds
        print(f"{checkout.name}: ten times the problems take {ratio:.1f} times as long")


def edit(checkouts: Sequence[Checkout], size: int) -> None:
    homes = {checkout: verified(checkout, size) for checkout in checkouts}
    idle: dict[Checkout, list[Run]] = {checkout: [] for checkout in checkouts}
    edited: dict[Checkout, list[Run]] = {checkout: [] for checkout in checkouts}
    for checkout, home in homes.items():
        run(checkout, home, "dvc", "repro")
    # Not seeded: no cache may have met the new statement, even in an earlier run.
    for new in random.sample(list(problems())[size:], REPEATS):
        for checkout, home in homes.items():
            idle[checkout].append(run(checkout, home, "dvc", "repro"))
            files = sorted((home / "raw/problems").iterdir())
            path = files[len(files) // 2]
            first, _, rest = path.read_text().partition("\n")
            path.write_text(f"{json.dumps(new | {'id': json.loads(first)['id']})}\n{rest}")
            edited[checkout].append(run(checkout, home, "dvc", "repro"))
    for what, runs in (("nothing changed", idle), ("one statement edited", edited)):
        label = f"dvc repro, {what} among {size:,}, median of {REPEATS}"
        report(label, {checkout: median(each) for checkout, each in runs.items()})
    for checkout in checkouts:
        ratio = median(edited[checkout]).seconds / median(idle[checkout]).seconds
        print(f"{checkout.name}: an edit takes {ratio:.1f} times as long as an idle run")


def workers(checkouts: Sequence[Checkout], size: int) -> None:
    size //= 5
    for checkout in checkouts:
        seconds = []
        for jobs in (1, 2):
            with tempfile.TemporaryDirectory(dir=checkout.folder) as name:
                home = workspace(checkout, Path(name) / "workspace", size)
                (home / "params.yaml").write_text(f"verify: {{jobs: {jobs}}}\n")
                for stage in ("ingest", "read", "verify"):
                    last = run(checkout, home, "python", "-m", "curation.stages", stage)
            print(f"{checkout.name}: verify, cold, {size:,} problems, verify.jobs {jobs}: {last}")
            seconds.append(last.seconds)
        print(f"{checkout.name}: 2 workers are {seconds[0] / seconds[1]:.2f} times as fast as 1")


def commands(checkouts: Sequence[Checkout], size: int) -> None:
    for label, arguments in (("--help", ["--help"]), ("check on AM-GM", ["check", AM_GM])):
        for checkout in checkouts:
            times = []
            for _ in range(5):
                # A new folder each time, so that nothing is cached there.
                with tempfile.TemporaryDirectory(dir=checkout.folder) as empty:
                    times.append(run(checkout, Path(empty), "curate", *arguments).seconds)
            typical = statistics.median(times)
            print(f"{checkout.name}: curate {label}: {typical:.2f} s, median of {len(times)}")


def main() -> None:
    measures = {one.__name__: one for one in (cold, edit, growth, workers, commands)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("measures", nargs="*", help="all by default")
    parser.add_argument("--problems", type=int, default=2000, help="2,000 by default")
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="holds another curation/")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.measures) - measures.keys():
        parser.error(f"there is no measure {min(unknown)}")
    if arguments.problems < 5:
        parser.error("--problems must be at least 5")
    codes = {"this": Path(__file__).parents[1]}
    if arguments.beside:
        # Python would fall back on the installed package, and measure it twice.
        if not (arguments.beside / "curation/__init__.py").is_file():
            parser.error(f"{arguments.beside} holds no package curation")
        codes["other"] = arguments.beside
    folder = arguments.folder.resolve()
    checkouts = [Checkout(name, code.resolve(), folder / name) for name, code in codes.items()]
    for checkout in checkouts:
        checkout.folder.mkdir(parents=True, exist_ok=True)
    sys.stdout.reconfigure(line_buffering=True)
    for name in arguments.measures or measures:
        measures[name](checkouts, arguments.problems)


if __name__ == "__main__":
    main()
