"""How much the verifier proves, whether it agrees with the keys, and how fast it is.

    python benchmarks/verification.py DATA [dev] [train] [extrema] [false] [peers]

DATA holds ineqmath/{dev,train}.json with their keys, and extrema/math.jsonl. Each row is read and
verified against its own answer, in fresh worker processes on all cores. `false` runs the
model-written claims of false_claims.jsonl, none of which should be confirmed. `peers` runs the dev
claims through "z3 for 5 s, then triples for 10 s" and through our verifier, in the same way.
"""

import argparse
import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.verification_jobs import Outcome, by_peers, by_us
from curation.runtime.pool import available_cores, map_limited
from curation.runtime.workers import Limits, Stopped

PROVED = ("certificate", "solver")


def load(path):
    text = path.read_text("utf-8")
    return json.loads(text) if path.suffix == ".json" else list(map(json.loads, text.splitlines()))


def run(label, function, rows):
    start, outcomes = time.monotonic(), []
    for row, result in map_limited(function, rows, Limits()):
        if isinstance(result, Stopped):
            result = Outcome("undecided", None, Limits().seconds, result.message)
        outcomes.append((str(row.get("data_id", row.get("id"))), result))
    seconds = [outcome.seconds for _, outcome in outcomes]
    print(
        f"== {label}: {len(rows)} rows in {time.monotonic() - start:.0f} s on {available_cores()} "
        f"cores; {sum(seconds):.0f} s in all, median {statistics.median(seconds):.2f} s, "
        f"slowest {max(seconds):.0f} s; largest worker {max(o.megabytes for _, o in outcomes)} MB"
    )
    return outcomes


def summary(label, outcomes, details):
    verdicts = Counter(outcome.verdict for _, outcome in outcomes)
    evidence = Counter(o.evidence for _, o in outcomes if o.verdict == "confirmed")
    proved = sum(evidence[level] for level in PROVED)
    print(f"{label}: {len(outcomes)} rows, {dict(verdicts)}; proved {proved}, {dict(evidence)}")
    for name, outcome in outcomes:
        if outcome.verdict in details:
            print(f"    {name}: {outcome.verdict}. {outcome.message[:200]}")


def against_key(data, split):
    key = {str(r["data_id"]): r["verdict"] for r in load(data / f"ineqmath/{split}_key.jsonl")}
    outcomes = run(split, by_us, load(data / f"ineqmath/{split}.json"))
    summary("all", outcomes, ())
    for kinds, details in (
        (("ok",), ("wrong", "ill_posed", "undecided")),
        (("wrong", "weak"), ("confirmed", "undecided", "unreadable")),
        (("ill_posed",), ("confirmed",)),
    ):
        summary(f"key {'/'.join(kinds)}", [o for o in outcomes if key[o[0]] in kinds], details)
    return outcomes


def dev(data):
    return against_key(data, "dev")


def train(data):
    against_key(data, "train")


def extrema(data):
    outcomes = run("extrema", by_us, load(data / "extrema/math.jsonl"))
    summary("all", outcomes, ("wrong", "ill_posed", "undecided"))


def false(data):
    outcomes = run("false claims", by_us, load(Path(__file__).with_name("false_claims.jsonl")))
    summary("all", outcomes, ("confirmed", "unreadable"))


def peers(data):
    claims = [row for row in load(data / "ineqmath/dev_key.jsonl") if row["answer"] != "F"]
    ids = {str(row["data_id"]) for row in claims}
    theirs = run("z3, then triples: the weak inequality alone", by_peers, claims)
    print(dict(Counter(outcome.message for _, outcome in theirs if outcome.verdict == "confirmed")))
    rows = [row for row in load(data / "ineqmath/dev.json") if row["data_id"] in ids]
    summary("ours", run("ours: the whole answer", by_us, rows), ())


def main():
    parts = {part.__name__: part for part in (dev, train, extrema, false, peers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; all by default")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - parts.keys():
        parser.error(f"there is no part {min(unknown)}")
    for name in arguments.parts or parts:
        parts[name](arguments.data)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
