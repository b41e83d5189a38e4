"""What a task puts before the standard prompt: worked examples, or theorems as hints."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random

from curation.scoring.models.splits import Row
from curation.support.errors import CannotRun
from curation.tagging.catalogue import Theorem

_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z]{4,}|[A-Za-z]|\d+|[-+^=<>(|]")
_RELATIONS = {"\\geq", "\\ge", "\\leq", "\\le", "<", ">"}
_LAYOUT = {"\\left", "\\right", "\\quad", "\\cdot"}
# Every item's closing question is the same, and would only add noise.
_CLOSING = "Determine the correct inequality relation"
_LONGEST_RUN = 4


def choose_examples(item: Row, train: Sequence[Row], shots: int, seed: int) -> list[Row]:
    """Of the item's type, each from another family, and none from its own.

    A test row withholds its family, but no family spans two splits.
    """
    random = Random(f"{seed}:{item.data_id}")
    pool = [row for row in train if row.type == item.type and row.solution_status == "complete"]
    taken = {item.family}
    chosen: list[Row] = []
    while pool and len(chosen) < shots:
        row = pool.pop(random.randrange(len(pool)))
        if row.family not in taken:
            taken.add(row.family)
            chosen.append(row)
    if len(chosen) < shots:
        raise CannotRun(
            f"Item {item.data_id} needs {shots} examples, and train has only {len(chosen)} other "
            f"families with a solved {item.type} item. Lower `shots`."
        )
    return chosen


def examples_text(examples: Sequence[Row]) -> str:
    parts = [
        f"Example {number}\n\nProblem: {row.problem}\n\nSolution: {row.solution}"
        for number, row in enumerate(examples, 1)
    ]
    return "\n\n".join(["Here are some solved problems.", *parts, "Now the problem to solve."])


class TheoremIndex:
    """TF-IDF with cosine similarity, over words and short runs of symbols.

    Only a problem's text is seen, so its tags cannot leak.
    """

    def __init__(self, theorems: Iterable[Theorem]) -> None:
        terms = {t: _terms(f"{t.name} {t.statement} {t.instance or ''}") for t in theorems}
        spread = Counter(term for found in terms.values() for term in found)
        self._rarity = {term: math.log(1 + len(terms) / count) for term, count in spread.items()}
        self._vectors = {theorem: self._vector(found) for theorem, found in terms.items()}

    def nearest(self, problem: str, k: int) -> list[Theorem]:
        wanted = self._vector(_terms(problem.partition(_CLOSING)[0]))

        def rank(theorem: Theorem) -> tuple[float, str]:
            vector = self._vectors[theorem]
            return -sum(weight * vector.get(term, 0) for term, weight in wanted.items()), theorem.id

        return sorted(self._vectors, key=rank)[:k]

    def _vector(self, terms: Counter[str]) -> dict[str, float]:
        weights = {
            term: (1 + math.log(count)) * self._rarity[term]
            for term, count in terms.items()
            if term in self._rarity
        }
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


def hints_text(theorems: Sequence[Theorem]) -> str:
    lines = [f"- {theorem.name}: {theorem.statement}" for theorem in theorems]
    return "\n".join(["These theorems may or may not help.", "", *lines])


def _terms(text: str) -> Counter[str]:
    # Short words outside formulas would be taken for products of variables.
    pieces = re.split(r"\$+", text)
    prose = re.findall(r"[a-z]{4,}", " ".join(pieces[::2]).lower())
    terms = Counter(prose)
    for formula in pieces[1::2]:
        symbols = [_plain(token) for token in _TOKEN.findall(formula) if token not in _LAYOUT]
        for size in range(1, _LONGEST_RUN + 1):
            terms.update(" ".join(symbols[at : at + size]) for at in range(len(symbols) - size + 1))
    return terms


def _plain(token: str) -> str:
    """The letter of a variable and the direction of a sign say nothing of the method."""
    if token in _RELATIONS:
        return "~"
    return "x" if len(token) == 1 and token.isalpha() else token.replace("dfrac", "frac")
