"""How often a rewritten inequality finds its family, and a near miss does not.

    python -m benchmarks.families DATA [--sample N] [--seed N]

It works from readings of DATA/proofs and DATA/ineqmath, and verifies nothing. Each rewrite is
worded as text and read again.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from curation.families.grouping import linked
from curation.families.keys import family_keys
from curation.families.overlap import read_dataset
from curation.records.items import Reading
from curation.statement.fingerprint import digest
from curation.statement.prose import question_text
from tests.splitting.rewrites import NEAR_MISSES, REWRITES, as_proof, reread

TWIN_OFFSET = 626
CORPUS = 20_000


def twins(readings: tuple[Reading, ...]) -> None:
    keys, seconds = {}, []
    for reading in readings:
        start = time.process_time()
        found = (family_keys(question, reading.answer) for question in reading.questions)
        keys[int(reading.problem.id)] = set[str]().union(*found)
        seconds.append(time.process_time() - start)
    pairs = [i for i in keys if i + TWIN_OFFSET in keys]
    apart = [i for i in pairs if not keys[i] & keys[i + TWIN_OFFSET]]
    print(f"twins: {len(pairs) - len(apart)} of {len(pairs)} together; apart: {apart}")
    median, mean = statistics.median(seconds), statistics.mean(seconds)
    print(f"keys of a row: median {median * 1000:.0f} ms, mean {mean * 1000:.0f} ms")

    rows = list(keys.values())
    copies = [{digest(k // len(rows), key) for key in rows[k % len(rows)]} for k in range(CORPUS)]
    start = time.process_time()
    linked(copies)
    print(f"grouping {CORPUS:,} rows by their keys: {time.process_time() - start:.2f} s")


def rewrites(readings: list[Reading], sample: int, seed: int) -> None:
    claims = [(r.problem.id, c) for r in readings if (c := as_proof(r.questions[0], r.answer))]
    for change in (*REWRITES, *NEAR_MISSES):
        draw, tally = random.Random(f"{seed} {change.__name__}"), Counter[str]()
        for name, claim in draw.sample(claims, len(claims)):
            if tally["together"] + tally["apart"] == sample:
                break
            if not (changed := change(claim, draw)):
                continue
            if not (again := reread(changed)):
                tally["unread"] += 1
                continue
            together = bool(family_keys(claim) & family_keys(again))
            tally["together" if together else "apart"] += 1
            if together != (change in REWRITES):
                print(f"    {name}:", *question_text(claim).split())
                print("      ->", *question_text(again).split())
        tried = tally["together"] + tally["apart"]
        print(
            f"{change.__name__}: {tally['together']} of {tried} in the family; "
            f"{tally['unread']} more not read back",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=60, help="rewrites of each kind")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    train = read_dataset([arguments.data / "ineqmath/train.json"]).readings
    others = read_dataset([arguments.data / "proofs", arguments.data / "ineqmath/dev.json"])
    rewrites([*train, *others.readings], arguments.sample, arguments.seed)
    twins(train)


if __name__ == "__main__":
    main()
