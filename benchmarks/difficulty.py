"""The levels that real problems get, and how well they foretell a model's solve rates.

    python benchmarks/difficulty.py DATA --keep FOLDER [--jobs N]

It runs `curate check` on IneqMath's dev split and on a textbook's first exercises, and
scores DATA/responses/*.json. Checks that are in FOLDER are not repeated.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from curation.records.tags import LEVELS
from curation.support.jsonl import read_lines

CURATE = Path(sys.executable).with_name("curate")
FIRST_EXERCISES = 30


def checked(source: Path, folder: Path, jobs: int) -> list[dict[str, Any]]:
    path = folder / f"{source.stem}.checked.jsonl"
    if not path.exists():
        command = [str(CURATE), "check", str(source), "--json", "--jobs", str(jobs)]
        path.write_bytes(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    lines = [line for line in read_lines(path) if line["verdict"] == "confirmed"]
    levels = Counter(line["difficulty"] for line in lines)
    print(f"{source.stem}: {len(lines)} confirmed,", {level: levels[level] for level in LEVELS})
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    data, folder = arguments.data, arguments.keep
    folder.mkdir(parents=True, exist_ok=True)

    dev = data / "ineqmath/dev.json"
    lines = checked(dev, folder, arguments.jobs)
    bounds = [line["shortcuts"] for line in lines if line["kind"] == "bound"]
    found = Counter(name for names in bounds for name in names)
    print(f"  of {len(bounds)} bound items, a shortcut answers {sum(map(bool, bounds))}:", found)
    levels = {line["id"]: line["difficulty"] for line in lines}
    rows = json.loads(dev.read_bytes())
    key, rates = folder / "key.json", folder / "solve_rates.jsonl"
    for kinds in (("bound",), ("relation",), ("bound", "relation")):
        chosen = (row for row in rows if row["type"] in kinds)
        labelled = [row | {"difficulty": levels.get(str(row["data_id"]))} for row in chosen]
        key.write_text(json.dumps(labelled))
        responses = sorted((data / "responses").glob("*.json"))
        command = [CURATE, "score", *responses, "--key", key, "--solve-rates", rates]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        print(f"  {' and '.join(kinds)}: {said.splitlines()[-1]}")

    source = folder / "dayal.jsonl"
    every = (data / "proofs" / source.name).read_bytes().splitlines(keepends=True)
    source.write_bytes(b"".join(every[:FIRST_EXERCISES]))
    checked(source, folder, arguments.jobs)


if __name__ == "__main__":
    main()
