"""Time and memory of the split stage on copies of a built workspace's items.

    python benchmarks/splitting.py WORKSPACE FAMILIES

Each copy gets its own keys and problem ids, so it is a family of its own.
"""

import argparse
import json
import resource
import tempfile
import time
from contextlib import chdir
from pathlib import Path
from typing import Any
from unittest.mock import patch

from curation.jsonl import read_lines
from curation.params import Params
from curation.stages import split
from curation.stages.store import folder_of, store
from curation.statement.fingerprint import digest


def write_copies(workspace: Path, families: int) -> None:
    problems: dict[str, list[dict[str, Any]]] = {}
    for row in read_lines(workspace / folder_of("tag") / "kept.jsonl"):
        problems.setdefault(row["credits"][0]["problem_id"], []).append(row)
    originals = list(problems.values())
    folder_of("tag").mkdir(parents=True)
    with (folder_of("tag") / "kept.jsonl").open("w") as file:
        for number in range(families):
            for row in originals[number % len(originals)]:
                copy = row | {name: digest(number, row[name]) for name in ("key", "source_key")}
                copy |= {"id": copy["key"][:16], "family_keys": [digest(number)]}
                copy["credits"] = [row["credits"][0] | {"problem_id": f"copy-{number}"}]
                file.write(json.dumps(copy) + "\n")
    (folder_of("tag") / "counts.json").write_text(json.dumps({"kept": families}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("families", type=int)
    arguments = parser.parse_args()
    workspace = arguments.workspace.resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_copies(workspace, arguments.families)
        megabytes = (folder_of("tag") / "kept.jsonl").stat().st_size / 1e6
        start = time.process_time()

        def timed_store(*given: Any) -> None:
            print(f"read {megabytes:.0f} MB and chose in {time.process_time() - start:.1f} CPU s")
            store(*given)

        with patch.object(split, "store", timed_store):
            split.run(Params())
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"whole stage: {time.process_time() - start:.1f} CPU s, peak {peak:.0f} MiB")


if __name__ == "__main__":
    main()
