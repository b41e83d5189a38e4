"""A corpus of distinct, true inequalities with short proofs. `python generated.py COUNT FOLDER`.

They are easier than real ones, so that tens of thousands can be verified in minutes. No two are of
one family, and a larger corpus begins with the smaller.
"""

from __future__ import annotations

import json
import random
import sys
from collections.abc import Iterator
from itertools import islice
from math import gcd
from pathlib import Path

PER_FILE = 100


def _parabola(p: int, q: int) -> tuple[str, str]:
    return (
        rf"Let $x$ be a real number. Prove that ${p * p}x^2 + {q * q} \ge {2 * p * q}x$.",
        rf"The difference of the sides is $$({p}x - {q})^2 \ge 0.$$ Equality holds at its root.",
    )


def _reciprocal(p: int, q: int) -> tuple[str, str]:
    # p + q keeps it apart from the parabolas, which it equals once the denominator is cleared.
    left = rf"{p * p}x^2 + \frac{{{(p + q) ** 2}}}{{x^2}}"
    return (
        rf"Let $x > 0$. Prove that ${left} \ge {2 * p * (p + q)}$.",
        rf"By AM-GM, $${left} \ge 2\sqrt{{{(p * (p + q)) ** 2}}} = {2 * p * (p + q)}.$$",
    )


def _interval(p: int, q: int) -> tuple[str, str]:
    return (
        rf"Let $0 \le t \le {p}$. Prove that $t^2 + {q}t \le {p * p + p * q}$.",
        rf"Both terms grow with $t$, so the left side is at most ${p}^2 + {q} \cdot {p}$.",
    )


def _line(p: int, q: int) -> tuple[str, str]:
    norm = p * p + q * q
    return (
        rf"Let $a, b$ be real numbers with ${p}a + {q}b = {norm}$. "
        rf"Prove that $a^2 + b^2 \ge {norm}$.",
        rf"By Cauchy-Schwarz, $$({p}^2 + {q}^2)(a^2 + b^2) \ge ({p}a + {q}b)^2 = {norm}^2.$$",
    )


_KINDS = (*[_parabola] * 3, *[_interval] * 4, *[_reciprocal] * 2, _line)


def problems() -> Iterator[dict[str, str]]:
    pairs = [(p, q) for p in range(2, 420) for q in range(p + 1, 420) if gcd(p, q) == 1]
    random.Random(0).shuffle(pairs)
    for number, pair in enumerate(pairs):
        problem, solution = _KINDS[number % len(_KINDS)](*pair)
        credit = {"author": "Generated", "license": "Apache-2.0"}
        yield {"id": f"generated-{number}", "problem": problem, "solution": solution, **credit}


def write_corpus(count: int, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    rows = [json.dumps(row) + "\n" for row in islice(problems(), count)]
    if len(rows) < count:
        raise SystemExit(f"There are only {len(rows):,} of these problems.")
    for start in range(0, count, PER_FILE):
        (folder / f"{start:06}.jsonl").write_text("".join(rows[start : start + PER_FILE]))


if __name__ == "__main__":
    write_corpus(int(sys.argv[1]), Path(sys.argv[2]))
