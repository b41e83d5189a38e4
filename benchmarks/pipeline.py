"""The whole line on real input: time, yield and the audit of IneqMath's dev split.

    python benchmarks/pipeline.py DATA [starter] [proofs] [dev]

DATA holds proofs/*.jsonl, and ineqmath/dev.json with dev_key.jsonl. Each build runs the real
`dvc repro` in a fresh temporary workspace, so no cache helps it.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from curation.workspace.create import create

ROOT = Path(__file__).resolve().parents[1]
BIN = Path(sys.executable).parent


def prepare(workspace: Path, sources: Iterable[Path]) -> None:
    create(workspace, examples=False)
    for source in sources:
        copy = shutil.copytree if source.is_dir() else shutil.copy
        copy(source, workspace / "raw/problems" / source.name)


def repro(workspace: Path) -> float:
    """The seconds that `dvc repro` takes. Its output goes to repro.log."""
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    start, path = time.monotonic(), workspace / "repro.log"
    with path.open("w") as log:
        command = [str(BIN / "dvc"), "repro"]
        done = subprocess.run(command, cwd=workspace, env=environment, stdout=log, stderr=log)
    if done.returncode:
        sys.exit(path.read_text()[-2000:])
    return time.monotonic() - start


def build(label: str, sources: Iterable[Path]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder)
        prepare(workspace, sources)
        seconds = [repro(workspace) for _ in range(2)]
        report = (workspace / "processed/report.txt").read_text("utf-8")
    print(f"== {label}: built in {seconds[0]:.0f} s; again, unchanged, in {seconds[1]:.1f} s")
    print(report.partition("== Set aside")[0], flush=True)


def check(path: Path) -> list[dict[str, Any]]:
    done = subprocess.run([BIN / "curate", "check", "--json", path], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):
        sys.exit(f"curate check could not run on {path}")
    return [json.loads(line) for line in done.stdout.splitlines()]


def starter(data: Path) -> None:
    build("starter corpus", sorted((ROOT / "raw/problems").iterdir()))
    slowest = max(check(ROOT / "raw/problems"), key=lambda result: result["seconds"])
    print(f"Slowest problem, all its questions: {slowest['id']}, {slowest['seconds']:.1f} s\n")


def proofs(data: Path) -> None:
    build("proofs", sorted((data / "proofs").glob("*.jsonl")))


def dev(data: Path) -> None:
    start = time.monotonic()
    results = check(data / "ineqmath/dev.json")
    print(f"== IneqMath dev: {len(results)} items in {time.monotonic() - start:.0f} s")
    print(dict(Counter(result["verdict"] for result in results)))
    key = map(json.loads, (data / "ineqmath/dev_key.jsonl").read_text("utf-8").splitlines())
    sound = {str(row["data_id"]) for row in key if row["verdict"] == "ok"}
    faulted = [r["id"] for r in results if r["verdict"] in ("wrong", "ill_posed")]
    print("Sound by the key, but called wrong or ill-posed:", [i for i in faulted if i in sound])


def main() -> None:
    parts = {part.__name__: part for part in (starter, proofs, dev)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts or parts:
        parts[name](arguments.data)


if __name__ == "__main__":
    main()
