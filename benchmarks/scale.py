"""Time and memory at scale, in workspaces as `curate init` makes them.

    python benchmarks/scale.py FOLDER [unchanged] [edit] [cold] [workers] [commands] [--problems N]

The workspaces stay in FOLDER, named by their sizes, so that a later run need not verify again.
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
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import psutil
from generated import problems, write_corpus

from curation.records.stages import STAGES
from curation.runtime.cache import CACHE
from curation.runtime.store import folder_of
from curation.workspace.create import create

BIN = Path(sys.executable).parent
ENVIRONMENT = os.environ | {
    "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
    "PYTHONUNBUFFERED": "1",
}
AM_GM = r"Let $a, b \ge 0$. Prove that $a + b \ge 2\sqrt{ab}$."
REPEATS = 3


@dataclass(frozen=True, slots=True)
class Run:
    seconds: float
    peak_mb: float
    # From DVC's announcement of a stage to that of the next, so with the hashing of its outputs.
    stages: dict[str, float]

    def __add__(self, other: "Run") -> "Run":
        peak = max(self.peak_mb, other.peak_mb)
        return Run(self.seconds + other.seconds, peak, self.stages | other.stages)

    def __str__(self) -> str:
        stages = ", ".join(f"{name} {seconds:.1f}" for name, seconds in self.stages.items())
        return f"{self.seconds:.1f} s, peak {self.peak_mb:,.0f} MB" + f" ({stages})" * bool(stages)


def run(folder: Path, program: str, *arguments: str) -> Run:
    start, peak, output, begun = time.monotonic(), 0, [], []
    ended = threading.Event()
    process = psutil.Popen(
        [BIN / program, *arguments],
        cwd=folder,
        env=ENVIRONMENT,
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
    return Run(end - start, peak / 1e6, stages)


def force(folder: Path, stages: Sequence[str]) -> Run:
    return run(folder, "dvc", "repro", "--force", "--single-item", "--no-run-cache", *stages)


def workspace(folder: Path, size: int) -> Path:
    """With today's pipeline and the corpus as generated. What was built there before stays."""
    with tempfile.TemporaryDirectory() as fresh:
        create(Path(fresh), examples=False)
        shutil.copytree(
            fresh, folder, ignore=shutil.ignore_patterns(CACHE.name), dirs_exist_ok=True
        )
    shutil.rmtree(folder / "raw/problems")
    write_corpus(size, folder / "raw/problems")
    return folder


def built(folder: Path, size: int) -> Path:
    home = workspace(folder / str(size), size)
    # Its output may be there without its cache, and DVC would then not run it.
    force(home, ["version", "ingest", "read", "verify"])
    run(home, "dvc", "repro")
    return home


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda one: one.seconds)[len(runs) // 2]


def unchanged(folder: Path, size: int) -> None:
    home = built(folder, size)
    runs = [run(home, "dvc", "repro") for _ in range(REPEATS)]
    print(f"dvc repro, nothing changed among {size:,}: {median(runs)}")


def edit(folder: Path, size: int) -> None:
    home = built(folder, size)
    files = sorted((home / "raw/problems").iterdir())
    path = files[len(files) // 2]
    original = path.read_text()
    first, _, rest = original.partition("\n")
    runs = []
    try:
        # Not seeded: no cache may have met the new statement, even in an earlier run.
        for new in random.sample(list(problems())[size:], REPEATS):
            path.write_text(f"{json.dumps(new | {'id': json.loads(first)['id']})}\n{rest}")
            runs.append(run(home, "dvc", "repro"))
    finally:
        path.write_text(original)
    run(home, "dvc", "repro")
    each = ", ".join(f"{one.seconds:.1f}" for one in runs)
    print(f"dvc repro, one statement edited among {size:,}: {median(runs)}; median of {each}")


def cold(folder: Path, size: int) -> None:
    small, large = (_all_but_verify(folder, count) for count in (size, 10 * size))
    print(f"ten times the problems take {large.seconds / small.seconds:.1f} times as long")


def _all_but_verify(folder: Path, size: int) -> Run:
    home = workspace(folder / str(size), size)
    if not (home / folder_of("verify") / "counts.json").exists():
        print(f"verify, {size:,} problems: {force(home, ['version', 'ingest', 'read', 'verify'])}")
    for path in (home / CACHE).glob("*.sqlite*"):
        if not path.name.startswith("verify"):
            path.unlink()
    shutil.rmtree(home / ".dvc/cache", ignore_errors=True)
    before = force(home, ["version", "ingest", "read"])
    run(home, "dvc", "commit", "--force", "verify")
    whole = before + force(home, [*STAGES[STAGES.index("items") :], "report"])
    print(f"every stage but verify, cold, {size:,} problems: {whole}", flush=True)
    return whole


def workers(folder: Path, size: int) -> None:
    size, seconds = size // 5, []
    for jobs in (1, 2):
        with tempfile.TemporaryDirectory(dir=folder) as name:
            home = workspace(Path(name), size)
            (home / "params.yaml").write_text(f"verify: {{jobs: {jobs}}}\n")
            for stage in ("ingest", "read", "verify"):
                last = run(home, "python", "-m", "curation.stages", stage)
        print(f"verify, cold, {size:,} problems, verify.jobs {jobs}: {last}", flush=True)
        seconds.append(last.seconds)
    print(f"2 workers are {seconds[0] / seconds[1]:.2f} times as fast as 1")


def commands(folder: Path, size: int) -> None:
    for label, arguments in (("--help", ["--help"]), ("check on AM-GM", ["check", AM_GM])):
        times = []
        for _ in range(5):
            # A new folder each time, so that nothing is cached there.
            with tempfile.TemporaryDirectory(dir=folder) as empty:
                times.append(run(Path(empty), "curate", *arguments).seconds)
        print(f"curate {label}: {statistics.median(times):.2f} s, median of {len(times)}")


def main() -> None:
    measures = {one.__name__: one for one in (unchanged, edit, cold, workers, commands)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("measures", nargs="*", help="all by default")
    parser.add_argument(
        "--problems",
        type=int,
        default=2000,
        help="2,000 by default; `cold` also takes ten times as many, and `workers` takes a fifth",
    )
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.measures) - measures.keys():
        parser.error(f"there is no measure {min(unknown)}")
    if arguments.problems < 5:
        parser.error("--problems must be at least 5")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for name in arguments.measures or measures:
        measures[name](arguments.folder.resolve(), arguments.problems)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
