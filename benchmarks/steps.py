"""The step checker on real solutions: what it proves and refutes, and the turned signs it catches.

python benchmarks/steps.py DATA [zero_shot] [few_shot] [proofs] [train] [--every N] [--flags]

All texts are searched for false steps. Proofs take longer, so they can be tried on every N-th.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curation.scoring.answers import score_answer
from curation.solutions.steps import check_steps, false_steps, questions_of
from curation.support.delimiters import formulas_in
from curation.support.terminal import progress

SETS = ("zero_shot", "few_shot", "proofs", "train")
_SIGN = re.compile(r"\\([lg])e(q|qslant)?(?![a-z])|(?<![=\\-])[<>](?!=)")


class Text(NamedTuple):
    id: str
    problem: str
    solution: str
    # For a model's response.
    wrong_answer: bool = False


def texts(data: Path, name: str) -> list[Text]:
    """Twins share their solution, which counts once."""
    return list({text.solution: text for text in _texts(data, name)}.values())


def _texts(data: Path, name: str) -> Iterator[Text]:
    if name == "proofs":
        files = sorted((data / "proofs").glob("*.jsonl"))
        rows = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    else:
        folder = "ineqmath" if name == "train" else "responses"
        rows = json.loads((data / folder / f"{name}.json").read_bytes())
    for row in rows:
        key, problem = str(row.get("data_id", row.get("id"))), row["problem"]
        if response := row.get("response"):
            scored = score_answer(problem, row["type"], row["answer"], response)
            yield Text(key, problem, response, scored.status != "correct")
        elif given := row.get("solution"):
            yield from (
                Text(key, problem, s) for s in ([given] if isinstance(given, str) else given)
            )


def turned(solution: str, choices: random.Random) -> str | None:
    """With one inequality sign of a displayed formula turned.

    Signs are picked by their look, so those that the checker cannot read count as misses.
    """
    signs = [
        sign
        for formula in formulas_in(solution)
        if formula.displayed
        for sign in _SIGN.finditer(solution, formula.start, formula.end)
    ]
    if not signs:
        return None
    old = choices.choice(signs)
    new = {"<": ">", ">": "<"}.get(old[0]) or "\\" + {"l": "g", "g": "l"}[old[1]] + old[0][2:]
    return solution[: old.start()] + new + solution[old.end() :]


def measure(rows: list[Text], every: int, show: bool) -> Iterator[str]:
    statuses: Counter[str] = Counter()
    seconds, flagged, caught = [], [], []
    for place, row in enumerate(progress(rows, len(rows), "solutions")):
        began, text, questions = time.process_time(), row.solution, questions_of(row.problem)
        if place % every == 0:
            statuses.update(step.status for step in check_steps(text, questions))
            seconds.append(time.process_time() - began)
        refuted = list(false_steps(text, row.problem))
        flagged += [row] * bool(refuted)
        for step in refuted if show else ():
            end = step.start + len(step.quote)
            before, after = text[max(0, step.start - 220) : step.start], text[end : end + 130]
            print(row.id, step.reason, "\n   ", *f"{before} >>>{step.quote}<<< {after}".split())
        if not refuted and (changed := turned(text, random.Random(text))):
            caught.append((any(false_steps(changed, row.problem)), bool(questions)))
    yield f"{len(flagged)} of {len(rows)} have a refuted step; steps {dict(statuses)}"
    if wrong := sum(row.wrong_answer for row in rows):
        yield f"with a wrong answer: {sum(row.wrong_answer for row in flagged)} of {wrong}"
    hits, read = (sum(column) for column in zip(*caught, strict=True))
    yield f"turned signs caught in the others: {hits} of {len(caught)}, {read} with a read problem"
    yield f"CPU seconds a text: median {statistics.median(seconds):.2f}, most {max(seconds):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(SETS))
    parser.add_argument("--every", type=int, default=1, metavar="N", help="prove each N-th text")
    parser.add_argument("--flags", action="store_true", help="print each flag in its context")
    options = parser.parse_args()
    for name in options.sets or SETS:
        for line in measure(texts(options.data, name), options.every, options.flags):
            print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
