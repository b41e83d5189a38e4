"""Which of a row's solutions a model is to learn from."""

from __future__ import annotations

from dataclasses import dataclass

from curation.records.items import Writer
from curation.release.rows import ABOUT_A_SOLUTION, Row, whole_text
from curation.solutions.language import ENGLISH, language_of

ANY = "any"


@dataclass(frozen=True, slots=True)
class Wanted:
    writer: Writer | None = None
    # By default the questions' own.
    language: str = ENGLISH


def with_solution(row: Row, wanted: Wanted) -> Row | str:
    """The row with its first complete solution of that kind as `solution`, or why it has none."""
    if row["solution_status"] != "complete":
        partial = row["solution_status"] == "partial"
        return "the solution is partial" if partial else "there is no solution"
    texts = [row["solution"], *map(whole_text, row["solutions"][1:])]
    solutions = [
        _described(solution, row) | {"whole": text}
        for solution, text in zip(row["solutions"], texts, strict=False)
        if solution["status"] == "complete"
    ]
    if not (solutions := [s for s in solutions if wanted.writer in (None, s["writer"])]):
        return f"no complete solution is by the {wanted.writer}"
    if not (fitting := [s for s in solutions if wanted.language in (ANY, s["language"])]):
        return f"the solution is in `{solutions[0]['language']}`, not `{wanted.language}`"
    about = {f"solution_{name}": fitting[0][name] for name in ABOUT_A_SOLUTION}
    return row | about | {"solution": fitting[0]["whole"]}


def _described(solution: Row, row: Row) -> Row:
    """An earlier release does not say these things, and its only texts are the authors'."""
    if "writer" in solution:
        return solution
    text = solution["text"]
    return solution | {
        "writer": "author" if text else "program",
        "language": language_of(text or ""),
        "reviewed": bool(text) and row["review_status"].startswith("approved"),
    }
