"""A solution's false steps as notes for the curator, each at its line of the source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from curation.records.problems import Place, SetAside
from curation.records.solutions import OUTDATED, Authored, refutation
from curation.records.steps import Step
from curation.support.zips import stored_bytes

FLAWED, UNCHECKED = "flawed_solution", "unchecked_solution"
_MOST_A_SOLUTION = 3
# In the other formats, a row's place is as near as one can get.
_DOCUMENTS = (".tex", ".md", ".markdown", ".txt")
_ANCHOR = 24


def flaw_notes(
    name: str,
    place: Place,
    stage: str,
    solutions: Sequence[Authored],
    folder: Path | None = None,
    elsewhere: Sequence[Place] = (),
) -> Iterator[SetAside]:
    """`place` is the problem's. Given the sources' `folder`, a note has its step's own line."""
    for number, solution in enumerate(solutions, 1):
        label = f"Solution {number}" if solutions[1:] else "The solution"
        for step in solution.refuted[:_MOST_A_SOLUTION]:
            at = place_of(solution.text, step, place, folder, elsewhere) if folder else place
            message = f"{label} is flawed, and is left out. {refutation(step)}"
            yield SetAside(name, at, stage, FLAWED, message, step.witness or None)
        if solution.outdated and not solution.refuted:
            advice = f"If it does fit, say so with `curate edit ID --solution {number}`."
            message = f"{label} is left out. {OUTDATED} {advice}"
            yield SetAside(name, place, stage, "outdated_solution", message)
        if solution.unchecked:
            yield SetAside(name, place, stage, UNCHECKED, f"{label}: {solution.unchecked}")


def place_of(
    text: str, step: Step, problem: Place, folder: Path = Path(), elsewhere: Sequence[Place] = ()
) -> Place:
    """Macros were expanded in `text`. So failing the step, the nearest words before it will do."""
    if not problem.file.lower().endswith(_DOCUMENTS):
        return problem
    kept = [line for start in (*elsewhere, problem) for line in _lines_from(start, folder)]
    source, before, quote = (
        "".join(line for line, _, _ in kept),
        _squeezed(text[: step.start]),
        _squeezed(step.text),
    )
    # Each is a piece to look for, and where in it the step is taken to start.
    pieces = [(before[-_ANCHOR:] + quote, len(before[-_ANCHOR:])), (quote, 0)]
    pieces += [
        (piece := before[max(0, end - _ANCHOR) : end], len(piece) - (end < len(before)))
        for end in range(len(before), max(0, len(before) - 2000), -4)
    ]
    for piece, into in pieces:
        if (offset := source.find(piece)) >= 0:
            offset += into
            for line, file, number in kept:
                if (offset := offset - len(line)) < 0:
                    return Place(file, number)
    return problem


def _lines_from(start: Place, folder: Path) -> list[tuple[str, str, int]]:
    lines = stored_bytes(folder / start.file).decode(errors="replace").split("\n")
    numbered = enumerate(lines[start.line - 1 :], start.line)
    return [(_squeezed(line), start.file, number) for number, line in numbered]


def _squeezed(text: str) -> str:
    return re.sub(r"\s", "", text)
