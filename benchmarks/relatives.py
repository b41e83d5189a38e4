"""How often a substituted inequality is found to be a relative, and how large the groups grow.

    python -m benchmarks.relatives DATA [--sample N] [--seed N] [--no-groups]

It works from readings of the shared sets, and verifies nothing.
"""

import argparse
import random
import statistics
import time
from collections import Counter, defaultdict
from pathlib import Path

from curation.families.grouping import linked
from curation.families.keys import family_keys
from curation.families.kinship import kinship
from curation.families.overlap import read_dataset
from curation.families.relatives import relative_keys
from curation.records.items import Reading
from curation.statement.fingerprint import digest
from curation.statement.prose import question_text
from tests.splitting.pairs import asked, pairs
from tests.splitting.rewrites import SUBSTITUTIONS, as_proof, inner_coefficient, other_exponent

SETS = ("ineqmath/train.json", "ineqmath/dev.json", "proofs", "extrema")
CORPUS = 20_000


def written_pairs() -> None:
    for related, count in ((True, 50), (False, 42)):
        for half, name in enumerate(("tuned on", "held out")):
            chosen = [pair for pair in pairs() if pair.related == related][half:count:2]
            both = [(asked(pair.first), asked(pair.second)) for pair in chosen]
            found, kin = (
                sum(bool(keys(*a) & keys(*b)) for a, b in both)
                for keys in (relative_keys, family_keys)
            )
            kind = "relatives" if related else "look-alikes"
            print(f"{kind}, {name}: of {len(both)}, {found} are related, {kin} of one family")


def substitutions(readings: tuple[Reading, ...], sample: int, seed: int) -> None:
    for change in (*SUBSTITUTIONS, inner_coefficient, other_exponent):
        draw, tally = random.Random(f"{seed} {change.__name__}"), Counter[bool]()
        for reading in draw.sample(readings, len(readings)):
            if tally.total() == sample:
                break
            claim = as_proof(reading.questions[0], reading.answer)
            if not claim or not (changed := change(claim, draw)):
                continue
            related = bool(relative_keys(claim) & relative_keys(changed))
            tally[related] += 1
            if related != (change in SUBSTITUTIONS):
                print("   ", *question_text(claim).split())
                print("      ->", *question_text(changed).split())
        print(f"{change.__name__}: {tally[True]} of {tally.total()} related", flush=True)


def groups(readings: tuple[Reading, ...]) -> None:
    parts = [(question, reading.answer) for reading in readings for question in reading.questions]
    keys, seconds = defaultdict[str, set[str]](set), []
    for part, family in zip(parts, linked([family_keys(*part) for part in parts]), strict=True):
        start = time.process_time()
        keys[family] |= relative_keys(*part)
        seconds.append(time.process_time() - start)
    median, mean = statistics.median(seconds), statistics.mean(seconds)
    print(
        f"keys of {len(parts):,} claims: median {median * 1000:.0f} ms, mean {mean * 1000:.0f} ms"
    )
    kin = kinship(keys)
    print(f"{len(keys)} families; groups by size:", sorted(Counter(map(len, kin.groups)).items()))
    parted = {name for names in kin.apart for name in names}
    kept = sum(len(group) for group in kin.groups if not parted.isdisjoint(group))
    chained = Counter(linked([{name, *own} for name, own in keys.items()])).most_common(1)[0][1]
    print(f"{kept} stay in train for the limit, without which the largest group has {chained}")

    rows = list(keys.values())
    copies = {
        str(k): {key[0] + digest(k // len(rows), key) for key in rows[k % len(rows)]}
        for k in range(CORPUS)
    }
    start = time.process_time()
    kinship(copies)
    print(f"grouping {CORPUS:,} families by their keys: {time.process_time() - start:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sample", type=int, default=30, help="substitutions of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--no-groups", action="store_true")
    arguments = parser.parse_args()
    readings = read_dataset([arguments.data / name for name in SETS]).readings
    substitutions(readings, arguments.sample, arguments.seed)
    if not arguments.no_groups:
        written_pairs()
        groups(readings)


if __name__ == "__main__":
    main()
