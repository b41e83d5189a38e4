"""Category micro-F1 against IneqMath's own tags, beside twelve keywords, and the tagger's speed.

python benchmarks/tagging.py DATA [--disagreements]
"""

from __future__ import annotations

import argparse
import json
import re
import statistics
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from curation.records.problems import Problem
from curation.sources import Settings, load_file
from curation.tagging.catalogue import Catalogue, load_catalogue
from curation.tagging.report import tag_row

# Ids this far apart are twins, and stay in one half.
TWINS = 626
KEYWORDS = {
    r"[AQ] ?M\W+(?:[gl]eq\W+)?[GHA] ?M": "Inequality Between Means",
    "Cauchy": "Cauchy-Schwarz Inequality",
    "Schur": "Schur's Inequality",
    "Cheb": "Chebishev's Inequality",
    "H[oö]lder": "Hölder's Inequality",
    "Jensen": "Convexity, Jensen's Inequality",
    "[Rr]earrangement": "Rearrangement Inequality",
    "Minkowski": "Minkowski's Inequality",
    "Karamata": "Karamata's Inequality",
    "Bernoulli": "Bernoulli's Inequality",
    "Muirhead": "Muirhead's Inequality",
    "SMV": "SMV Theorem",
}


class Row(NamedTuple):
    id: int
    theirs: set[str]
    found: dict[str, set[str]]
    evidence: list[dict[str, Any]]

    @property
    def half(self) -> str:
        return "held out" if self.id % TWINS % 4 else "tuning"


def problems(path: Path) -> list[Problem]:
    return [row for row in load_file(path, Settings(), path.name) if isinstance(row, Problem)]


def scored_rows(path: Path, book: Catalogue) -> list[Row]:
    labels = {
        str(row["data_id"]): {t["Theorem_Category"] for t in (row["theorems"] or {}).values() if t}
        for row in json.loads(path.read_bytes())
    }
    rows = []
    for problem in problems(path):
        result, text = tag_row(problem, book), "\n".join(problem.solutions)
        every = {book.ineqmath_categories.get(name, "") for name in result["categories"]}
        found = {
            "keywords": {name for word, name in KEYWORDS.items() if re.search(word, text)},
            "named": set(result["ineqmath_categories"]),
            "with steps": every - {""},
        }
        rows.append(Row(int(problem.id), labels[problem.id], found, result["evidence"]))
    assert len(rows) == len(labels), "a row was not loaded"
    return rows


def score(rows: list[Row], method: str) -> str:
    hits = sum(len(row.theirs & row.found[method]) for row in rows)
    given, wanted = sum(len(r.found[method]) for r in rows), sum(len(r.theirs) for r in rows)
    return f"F1 {2 * hits / (given + wanted):.3f}  P {hits / given:.3f}  R {hits / wanted:.3f}"


def show_disagreements(rows: list[Row], in_full: bool) -> None:
    tally: Counter[str] = Counter()
    for row in rows:
        for category in sorted(row.theirs ^ row.found["with steps"]):
            tag = next((t for t in row.evidence if t["category"] == category), None)
            kind = f"only ours, by {tag['basis']}" if tag else "only theirs"
            tally[f"{kind}: {category}"] += 1
            if in_full and row.half == "tuning":
                print(row.id, kind, category, " ".join(tag["quote"].split()) if tag else "")
    for kind, count in sorted(tally.items()):
        print(f"{count:4} {kind}")


def show_speed(paths: list[Path], book: Catalogue) -> None:
    for path in paths:
        times = []
        for problem in (p for p in problems(path) if p.solutions):
            start = time.process_time()
            tag_row(problem, book)
            times.append(1000 * (time.process_time() - start))
        if times:
            mean, slowest = statistics.mean(times), max(times)
            print(f"{path.name}: {len(times)} rows, mean {mean:.0f} ms, slowest {slowest:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--disagreements", action="store_true", help="list the tuning half's")
    parser.add_argument("--speed", action="store_true", help="time it, on proofs/ too")
    arguments = parser.parse_args()
    train, book = arguments.data / "ineqmath" / "train.json", load_catalogue(None)
    rows = scored_rows(train, book)
    for half in ("tuning", "held out", "all"):
        part = [row for row in rows if half in (row.half, "all")]
        for method in rows[0].found:
            print(f"{half:9} {len(part):4} rows  {method:11} {score(part, method)}")
    show_disagreements(rows, arguments.disagreements)
    if arguments.speed:
        show_speed([train, *sorted((arguments.data / "proofs").glob("*.jsonl"))], book)


if __name__ == "__main__":
    main()
