"""How many other items change when problems are added to a workspace, or removed from it.

    python benchmarks/stability.py WORKSPACE [--problems 5] [--trials 3]

It builds a copy, with the workspace's cache. The problems are drawn from its Markdown files.
"""

import argparse
import random
import shutil
from contextlib import chdir, redirect_stdout
from dataclasses import replace
from importlib import import_module
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from curation.records.params import PROBLEMS, load_params
from curation.records.stages import STAGES
from curation.runtime.store import load_rows, problem_ids
from curation.splitting.built import BUILT


def build(stable):
    """By problem and type, what is released."""
    params = load_params()
    params = replace(params, split=replace(params.split, stable=stable))
    with redirect_stdout(StringIO()):
        for stage in STAGES[: STAGES.index("split") + 1]:
            import_module(f"curation.stages.{stage}").run(params)
    released = {}
    for row in load_rows("split"):
        facts = released.setdefault((min(problem_ids(row)), row["type"]), set())
        facts |= set() if row["held_back"] else {(row["id"], row["problem"], row["split"])}
    return released


def changed(old, new):
    others = [key for key in old if old[key] and key in new]
    return f"{sum(old[key] != new[key] for key in others)} of {len(others)}"


def trial(files, stable):
    texts = {path: path.read_bytes() for path in files}

    def built(with_them):
        for path, text in texts.items():
            path.write_bytes(text) if with_them else path.unlink(missing_ok=True)
        return build(stable)

    BUILT.unlink(missing_ok=True)
    added = changed(built(False), built(True))
    BUILT.unlink()
    removed = changed(built(True), built(False))
    for path, text in texts.items():
        path.write_bytes(text)
    return f"added: {added} changed; removed: {removed} changed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--problems", type=int, default=5)
    parser.add_argument("--trials", type=int, default=3)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        for name in ("raw", ".cache"):
            shutil.copytree(given.workspace / name, Path(folder, name))
        shutil.copy(given.workspace / "params.yaml", folder)
        with chdir(folder):
            for seed in range(given.trials):
                files = random.Random(seed).sample(sorted(PROBLEMS.rglob("*.md")), given.problems)
                for stable in (False, True):
                    print(f"trial {seed}, stable {stable}: {trial(files, stable)}", flush=True)


if __name__ == "__main__":
    main()
