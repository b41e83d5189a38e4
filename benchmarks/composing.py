"""What `curate compose` gives: how new, how hard and how quick.

python benchmarks/composing.py DATA OUT.jsonl [--count N] [--jobs N] [--recheck-every K]
"""

from __future__ import annotations

import argparse
import json
import os
import time
from collections import Counter
from pathlib import Path

from curation.composing.compose import Composer
from curation.families.keys import family_keys
from curation.items.checking import check
from curation.reading.problems import understand
from curation.records.items import Reading
from curation.records.problems import Problem
from curation.records.verdicts import Budget
from curation.runtime.workers import Limits
from curation.sources.arguments import problems_in
from curation.support.terminal import progress

SHARED = ("proofs", "extrema", "handouts", "ineqmath/train.json", "ineqmath/dev.json")


def shared_keys(data: Path) -> set[str]:
    rows = problems_in([str(data / name) for name in SHARED])
    readings = (understand(row) for row in rows if isinstance(row, Problem))
    read = (one for one in readings if isinstance(one, Reading))
    return {key for one in read for q in one.questions for key in family_keys(q, one.answer)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--jobs", type=int, default=0)
    parser.add_argument("--seed", default="benchmark")
    parser.add_argument("--recheck-every", type=int, default=10, metavar="K")
    options = parser.parse_args()

    began, composer = time.monotonic(), Composer(options.seed, processes=options.jobs)
    made = list(progress(composer.compose(options.count), options.count, "composing"))
    options.out.write_text("".join(f"{json.dumps(one.row)}\n" for one in made), "utf-8")
    print(f"{len(made)} in {time.monotonic() - began:.0f} s; CPU {sum(os.times()[:4]):.0f} s")
    print("by construction:", dict(Counter(one.construction for one in made).most_common()))
    print("thrown away after verifying:", dict(composer.thrown_away))
    screened = [one.screened for one in made]
    print("commonest constant:", Counter(one.constant for one in screened).most_common(1))
    print("3 steps and 2 theorems:", sum(s.steps >= 3 and s.theorems >= 2 for s in screened))
    known = shared_keys(options.data)
    print(
        "in the shared sets:", [s.proposal.problem for s in screened if s.keys & known], flush=True
    )

    # From the text alone once more, at a build's own effort.
    sample = [one.row["problem"] for one in made[:: options.recheck_every]]
    lines = list(check(problems_in(sample), Budget(), Limits(), options.jobs))
    pairs = ([item["evidence"] for item in line["items"][:2]] for line in lines)
    print(f"of {len(lines)} checked again: {list(pairs).count(['certificate'] * 2)} certified,")
    print(f"{sum(bool(line['shortcuts']) for line in lines)} with a shortcut,", end=" ")
    print(dict(Counter(line["difficulty"] for line in lines)))


if __name__ == "__main__":
    main()
