"""What share of the unrefuted claims is proved, by what, and whether a false one ever is.

    python benchmarks/proving.py DATA shares [--beside CHECKOUT] [--every K] [--keep FILE]
    python benchmarks/proving.py DATA mutants --keep FILE [--count N]

`shares` verifies every K-th row of the two textbooks and of IneqMath's train and dev. With
--beside, another checkout's verifier takes each row in turn with this one's. --keep writes down
this one's verdicts. `mutants` spoils those claims and their proofs alike, and replays each on a
claim that is false at an exact point. One in a hundred also goes to the search for a proof.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.proving_jobs import mutated
from benchmarks.verification import PROVED, load
from curation.runtime.pool import map_limited
from curation.runtime.workers import Limits, Stopped
from curation.statement.codec import from_json
from curation.statement.ground import size_parameters
from curation.statement.model import Question
from curation.verification.checker.lengths import classical_length, steps_of
from curation.verification.judging.validity import is_general

SETS = {
    "textbooks": ("proofs/dayal.jsonl", "proofs/billal.jsonl"),
    "train": ("ineqmath/train.json",),
    "dev": ("ineqmath/dev.json",),
}
SHORT = 8
# Run with either checkout on its path, so it uses only what both have.
VERIFIER = """
import json, os, sys
from curation.reading import Unreadable, read, read_answer
from curation.statement.codec import to_json
from curation.verification.verify import verify

for row in map(json.loads, sys.stdin):
    start, parts = sum(os.times()[:4]), []
    try:
        for q in read(row["problem"]):
            v = verify(q, None if q.kind == "proof" else read_answer(row["answer"], q))
            fields = ("verdict", "evidence", "certificate")
            parts.append({"question": to_json(q), **{f: getattr(v, f) for f in fields}})
    except Unreadable:
        parts = [{"verdict": "unreadable", "evidence": None}]
    print(json.dumps({"parts": parts, "cpu": sum(os.times()[:4]) - start}), flush=True)
"""


def verdicts(rows, checkouts):
    """For each checkout, a result for each row."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    verifiers = [
        subprocess.Popen(
            [sys.executable, "-P", "-c", VERIFIER], env=os.environ | {"PYTHONPATH": str(c)}, **pipes
        )
        for c in checkouts
    ]
    results = [[] for _ in checkouts]
    for row in rows:
        for verifier, found in zip(verifiers, results, strict=True):
            print(json.dumps(row), file=verifier.stdin, flush=True)
            found.append({"key": row["key"], **json.loads(verifier.stdout.readline())})
    for verifier in verifiers:
        verifier.communicate()
    return results


def is_open(result):
    return all(part["verdict"] in ("confirmed", "undecided") for part in result["parts"])


def is_proved(result):
    return is_open(result) and all(part["evidence"] in PROVED for part in result["parts"])


def proofs_of(result):
    """For each inequality: the proof that was found first, and the classical one beside it."""
    for certificate in (part["certificate"] for part in result["parts"]):
        first = certificate.get("holds", [certificate.get("claim", {}).get("proof")])
        yield from zip(first, certificate.get("classical") or first, strict=True)


def is_classical(result):
    lengths = ([classical_length(p) or SHORT + 1 for p in pair] for pair in proofs_of(result))
    return all(min(pair) <= SHORT for pair in lengths)


def kind(result):
    statements = [
        from_json(Question, p["question"]).statement for p in result["parts"] if "question" in p
    ]
    if any(s.sequences or size_parameters(s) for s in statements):
        return "n variables"
    return "exponents and logarithms" if any(map(is_general, statements)) else "others"


def main_rule(result):
    rules = {step["rule"] for first, _ in proofs_of(result) for step in steps_of(first)}
    heavy = (
        "z3",
        "parts",
        "boxes",
        "theorem",
        "termwise",
        "cells",
        "uvw",
        "cones",
        "line",
        "sturm",
    )
    return next((rule for rule in heavy if rule in rules), "evident")


def report(name, results):
    claims = [result for result in results if is_open(result)]
    groups = {"all": claims}
    groups |= {k: [c for c in claims if kind(c) == k] for k in sorted(set(map(kind, claims)))}
    for label, group in groups.items():
        proved = list(filter(is_proved, group))
        share, short = len(proved) / max(len(group), 1), sum(map(is_classical, proved))
        counts = f"{len(proved)} of {len(group)} proved ({share:.0%})"
        print(f"{name}, {label}: {counts}, {short} classically")
    rows, seconds = Counter(), Counter()
    for result in results:
        by = (
            main_rule(result) if is_proved(result) else "unproved" if is_open(result) else "refuted"
        )
        rows[by], seconds[by] = rows[by] + 1, seconds[by] + result["cpu"]
    each = ", ".join(f"{by} {s:.0f} s for {rows[by]}" for by, s in seconds.most_common())
    print(f"{name}: {seconds.total():.0f} s of CPU: {each}", flush=True)


def shares(arguments):
    checkouts = [Path(__file__).resolve().parents[1], *filter(None, [arguments.beside])]
    kept = []
    for name, files in SETS.items():
        rows = [
            row | {"key": row.get("id") or f"{name}-{row['data_id']}"}
            for file in files
            for row in load(arguments.data / file)
        ]
        ours, *others = verdicts(rows[:: arguments.every], checkouts)
        report(name, ours)
        for theirs in others:
            report(f"{name} (other)", theirs)
            pairs = zip(ours, theirs, strict=True)
            print("lost:", [a["key"] for a, b in pairs if is_proved(b) and not is_proved(a)])
        kept += ours
    if arguments.keep:
        arguments.keep.write_text("".join(f"{json.dumps(result)}\n" for result in kept))


def mutants(arguments):
    parts = [p for result in load(arguments.keep) if is_proved(result) for p in result["parts"]]
    # The older rules' proofs take long to replay, and have tests of their own.
    parts = [p for p in parts if '"theorem"' in json.dumps(p["certificate"])]
    draw, outcomes = random.Random(0), Counter()
    jobs = ((draw.choice(parts), seed) for seed in range(arguments.count))
    for _, found in map_limited(mutated, jobs, Limits()):
        before = outcomes["false"] // 1000
        outcomes.update(["stopped"] if isinstance(found, Stopped) else found)
        done = outcomes["false"] >= arguments.count
        if done or outcomes["false"] // 1000 > before:
            print(f"from {len(parts)} claims: {dict(outcomes)}", flush=True)
        if done:
            break


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["shares", "mutants"])
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT")
    parser.add_argument("--every", type=int, default=1, metavar="K")
    parser.add_argument("--keep", type=Path, metavar="FILE")
    parser.add_argument("--count", type=int, default=10_000)
    arguments = parser.parse_args()
    if arguments.measure == "mutants" and not arguments.keep:
        parser.error("mutants needs the file that `shares --keep` wrote")
    {"shares": shares, "mutants": mutants}[arguments.measure](arguments)


if __name__ == "__main__":
    main()
