"""The computation judge: its flags (to be read), its recall on seeded errors, and its speed.

python benchmarks/computation.py DATA [zero_shot] [few_shot] [proofs] [train] [--flags]
"""

from __future__ import annotations

import argparse
import json
import random
import re
import statistics
import time
from collections import Counter
from pathlib import Path

from curation.scoring.computation import false_steps
from curation.solutions.links import formulas, links
from curation.solutions.terms import read_term
from curation.solutions.values import is_false
from curation.statement.expr import free_variables

SETS = ("zero_shot", "few_shot", "proofs", "train")


def texts(data: Path, name: str) -> list[tuple[str, str, str]]:
    """Each row's id, problem and solution."""
    if name == "proofs":
        files = sorted((data / "proofs").glob("*.jsonl"))
        rows = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    else:
        folder = "ineqmath" if name == "train" else "responses"
        rows = json.loads((data / folder / f"{name}.json").read_bytes())
    return [
        (str(row.get("data_id", row.get("id"))), row["problem"], _joined(text))
        for row in rows
        if (text := row.get("response") or row.get("solution"))
    ]


def _joined(solutions: str | list[str]) -> str:
    return solutions if isinstance(solutions, str) else "\n\n".join(solutions)


def seeded(text: str, choices: random.Random) -> tuple[str, int] | None:
    """The text with one number on the right of a true equation of numbers changed, and where.

    Equations are picked by their look, so those that the judge cannot read count as misses.
    """
    places = []
    for link in links(text, formulas(text)):
        sides = re.sub(r"\\[A-Za-z]+", "", f"{link.left} {link.right}")
        if link.relation != "=" or re.search("[A-Za-z]", sides) or not re.search(r"\d", link.left):
            continue
        left, right = read_term(link.left), read_term(link.right)
        if left and right and (free_variables(left - right) or is_false(left, "=", right)):
            continue
        places += list(re.compile(r"\d+").finditer(text, link.end - len(link.right), link.end))[:1]
    if not places:
        return None
    old = choices.choice(places)
    new = str(int(old[0]) + choices.randint(1, 3))
    return text[: old.start()] + new + text[old.end() :], old.start()


def measure(rows: list[tuple[str, str, str]], show: bool) -> str:
    kinds: Counter[str] = Counter()
    seconds, flagged, caught, choices = [], 0, [], random.Random(0)
    for name, problem, text in rows:
        began = time.process_time()
        steps = list(false_steps(text, problem))
        seconds.append(time.process_time() - began)
        flagged += bool(steps)
        kinds.update(step.kind for step in steps)
        for step in steps if show else ():
            end = step.start + len(step.quote)
            before, after = text[max(0, step.start - 220) : step.start], text[end : end + 130]
            print(name, step.reason, "\n   ", *f"{before} >>>{step.quote}<<< {after}".split())
        if changed := seeded(text, choices):
            found = false_steps(changed[0], problem)
            caught.append(any(0 <= changed[1] - s.start < len(s.quote) for s in found))
    return (
        f"{flagged} of {len(rows)} flagged, steps {dict(kinds)}; "
        f"seeded errors caught {sum(caught)}/{len(caught)}; CPU ms a text: "
        f"median {1000 * statistics.median(seconds):.1f}, most {1000 * max(seconds):.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", metavar="SET", help=", ".join(SETS))
    parser.add_argument("--flags", action="store_true", help="print each flag in its context")
    options = parser.parse_args()
    for name in options.sets or SETS:
        print(f"{name}: {measure(texts(options.data, name), options.flags)}")


if __name__ == "__main__":
    main()
