"""The answer scorer: its scores and CPU time on published responses, and on gold answers.

python benchmarks/scoring.py --responses FILE... --gold FILE...
"""

from __future__ import annotations

import argparse
import statistics
import time
from collections import Counter
from pathlib import Path

from curation.scoring.answers import score_answer
from curation.scoring.files import read_key, read_responses
from curation.scoring.records import Response

_WORST_CASES = {
    "10 MB of prose": "So the sum is at least 3. " * 400_000 + "The answer is $C=3$.",
    "a million open boxes": "\\boxed{" * 1_000_000,
    "a tower of powers": "The answer is $C=9^{9^{9^9}}$.",
    "900 brackets": f"The answer is {'(' * 900}3{')' * 900}.",
    "nested cube roots": r"The answer is $3\sqrt[3]{2+\sqrt5} + 3\sqrt[3]{2-\sqrt5}$.",
}


def measure(name: str, rows: list[Response]) -> None:
    statuses: Counter[str] = Counter()
    times = []
    for row in rows:
        start = time.process_time()
        scored = score_answer(row.problem, row.type, row.answer or "", row.response)
        times.append(1000 * (time.process_time() - start))
        statuses[f"{row.type} {scored.status}"] += 1
    print(f"{name}: median {statistics.median(times):.2f} ms, most {max(times):.1f} ms")
    print("  " + ", ".join(f"{count} {status}" for status, count in sorted(statuses.items())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--responses", type=Path, nargs="*", default=[])
    parser.add_argument("--gold", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()
    for path in arguments.responses:
        measure(path.name, read_responses(path))
    for path in arguments.gold:
        rows = [
            Response(i.data_id, i.problem, i.type, "", f"The answer is {i.answer}.", i.answer)
            for i in read_key(path)
        ]
        measure(f"gold of {path.name}", rows)
    for name, text in _WORST_CASES.items():
        measure(name, [Response("", "", "bound", "", text, "3")])


if __name__ == "__main__":
    main()
