"""Fuzz the reader with atheris, which is installed separately.

python benchmarks/fuzz_reading.py CORPUS_FOLDER -max_total_time=300 -timeout=5

A text must be read, or refused with a span inside it. Anything else is a crash. An empty corpus
is first filled with the problems of the reader's tests.
"""

from __future__ import annotations

import random
import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["curation"]):
    from curation.reading import Unreadable, read
    from curation.statement.prose import question_text

TABLES = Path(__file__).parents[1] / "tests" / "reading"
SEEDS = [
    line.split("  ==>  ")[0]
    for table in sorted(TABLES.glob("*.txt"))
    for line in table.read_text(encoding="utf-8").splitlines()
    if "  ==>  " in line
]
PIECE = re.compile(r"\\[A-Za-z]+|[A-Za-z]+|.", re.DOTALL)


def mutate(data: bytes, most: int, seed: int) -> bytes:
    """Mostly splice whole words and commands, since changed bytes are refused at once."""
    chance = random.Random(seed)
    if chance.random() < 0.15:
        return bytes(atheris.Mutate(data, most))
    pieces, other = PIECE.findall(data.decode(errors="ignore")), PIECE.findall(chance.choice(SEEDS))
    place, start = chance.randint(0, len(pieces)), chance.randrange(len(other))
    removed, added = (chance.choice((0, 1, 1, 2, 3, 8)) for _ in range(2))
    pieces[place : place + removed] = other[start : start + added]
    return "".join(pieces).encode()[:most]


def check(data: bytes) -> None:
    text = data.decode(errors="ignore")
    try:
        for question in read(text):
            question_text(question)
    except Unreadable as refusal:
        assert 0 <= refusal.span[0] <= refusal.span[1] <= len(text), refusal.span


def main() -> None:
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    if not any(corpus.iterdir()):
        for number, seed in enumerate(SEEDS):
            (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    atheris.Setup(sys.argv, check, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
