"""Time and peak memory of the release stage on a large corpus.

    python benchmarks/release.py WORKSPACE [ITEMS]

WORKSPACE has been built. Its reviewed items are repeated under new ids, in a temporary copy.
"""

import json
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from curation.jsonl import read_lines
from curation.stages.store import folder_of
from curation.statement.fingerprint import digest


def main(workspace: Path, count: int) -> None:
    kept = folder_of("review") / "kept.jsonl"
    items = list(read_lines(workspace / kept))
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        shutil.copytree(workspace / "processed/stages", copy / "processed/stages")
        shutil.copy(workspace / "params.yaml", copy)
        with (copy / kept).open("w") as file:
            for position, item in enumerate(islice(cycle(items), count)):
                lap = position // len(items)
                names = {k: digest(item[k], lap)[:16] for k in ("id", "key", "family")}
                credits = [c | {"problem_id": f"{c['problem_id']}-{lap}"} for c in item["credits"]]
                print(json.dumps(item | names | {"credits": credits}), file=file)
        start = time.monotonic()
        stage = [sys.executable, "-m", "curation.stages", "release"]
        subprocess.run(stage, cwd=copy, check=True, stdout=subprocess.DEVNULL)
        seconds = time.monotonic() - start
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"{count:,} items, {(copy / kept).stat().st_size / 1e6:.0f} MB: {seconds:.0f} s "
            f"({used.ru_utime + used.ru_stime:.0f} s of CPU), peak {used.ru_maxrss / 1e3:.0f} MB"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 40_000)
