"""What scores on the dev items without solving them: the card's guesses, as rows to rank.

They are never run on the test split, where a guess's score would tell of the answers.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from curation.items.surface import surface_of
from curation.release.guessing import NaiveBayes
from curation.scoring.answers import score_answer
from curation.scoring.extraction import unwrapped
from curation.scoring.leaderboard.benchmark import Benchmark
from curation.scoring.leaderboard.scores import Score, Standing, groups_of, plots_of
from curation.support.jsonl import Row, read_lines


def baselines(benchmark: Benchmark) -> list[Standing]:
    items = benchmark.asked.get("dev", ())
    groups = groups_of(items)

    def standing(name: str, method: str, right: set[str]) -> Standing:
        return Standing(name, Score.exact(len(right), len(items)), plots_of(groups, right), method)

    guesses = {
        kind: guess
        for kind in groups["type"]
        if (guess := _commonest(benchmark.train, kind) or _commonest(benchmark.dev, kind))
    }
    blind = {
        item.data_id
        for item in items
        if score_answer(
            item.problem, item.type, item.answer or "", f"The answer is {guesses.get(item.type)}"
        ).correct
    }
    always = " or ".join(guesses.values())
    rows = [standing("Blind guess", f"always the commonest answer: {always}", blind)]
    shortcuts = {
        str(row["data_id"]): row["shortcuts"]
        for row in benchmark.dev
        if row.get("type") == "bound" and isinstance(row.get("shortcuts"), list)
    }
    if shortcuts:
        relations = blind - set(shortcuts)
        equal = {name for name, found in shortcuts.items() if "equal_variables" in found}
        method = "sets all variables equal for a bound, and guesses a relation blindly"
        rows.append(standing("Equal variables", method, equal | relations))
        method = "the luckiest of four guesses at a bound, and "
        if (by_looks := _by_looks(benchmark)) is None:
            by_looks, method = relations, method + "a blind guess at a relation"
        else:
            method += "a relation from its looks alone"
        lucky = {name for name, found in shortcuts.items() if found}
        rows.append(standing("Any shortcut", method, lucky | by_looks))
    return rows


def _commonest(rows: Sequence[Row], kind: str) -> str | None:
    answers = Counter(str(row["answer"]) for row in rows if row.get("type") == kind)
    counts: Counter[str] = Counter()
    for answer, count in answers.items():
        # The letter of the constant is no part of the guess.
        value = unwrapped(answer).split("=", 1)[-1].strip()
        counts[f"$C = {value}$" if kind == "bound" else answer] += count
    return max(sorted(counts), key=counts.__getitem__, default=None)


def _by_looks(benchmark: Benchmark) -> set[str] | None:
    """The dev relations that a classifier of surface features gets right, after the train split."""
    examples = [(looks, answer) for _, looks, answer in _looks(benchmark, "train", benchmark.train)]
    if not examples:
        return None
    model = NaiveBayes(examples)
    dev = _looks(benchmark, "dev", benchmark.dev)
    return {name for name, looks, answer in dev if model.guess(looks) == answer}


def _looks(
    benchmark: Benchmark, split: str, rows: Sequence[Row]
) -> Iterator[tuple[str, dict[str, str], str]]:
    answers = {row["data_id"]: row["answer"] for row in rows if row.get("type") == "relation"}
    path = benchmark.release and benchmark.release / "certificates" / f"{split}.jsonl"
    for proof in read_lines(path, "certificate") if path and path.is_file() else ():
        if proof["data_id"] in answers and proof["question"]:
            yield proof["data_id"], dict(surface_of(proof["question"])), answers[proof["data_id"]]
