"""`curate compose`."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curation.support.errors import CannotRun
from curation.support.terminal import counted, printable, progress

if TYPE_CHECKING:
    from curation.records.items import Reading

_MOST, _GUESSABLE = 5000, 16


def compose(
    out: Annotated[Path, typer.Argument(metavar="OUT.jsonl", help="The source file to write.")],
    count: Annotated[int, typer.Option(min=1, max=_MOST, help="How many problems.")] = 50,
    seed: Annotated[
        str | None, typer.Option(help="As secret as the key. By default, the workspace's own.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="FILE", help="Also vary these problems.")
    ] = None,
    avoid: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Give none of these, nor a relative."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CONSTRUCTION", help="Use only these.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=0, help="Worker processes; 0 is one a core.")] = 0,
) -> None:
    """Write new problems, each with a solution and an answer that is certified from its text.

    Exits with 0 if it wrote as many as were asked for, 1 if fewer, and 2 if it could not run.
    """
    from curation.composing.compose import Composer
    from curation.support.jsonl import json_bytes, replace_file

    _check_file(out)
    originals = _read(vary or [])
    _check_constructions(only or [], originals, bool(vary))
    composer = Composer(_seed(seed), originals, _read(avoid or []), only or (), jobs)
    made = list(progress(composer.compose(count), count, "Composing"))
    if made:
        replace_file(out, b"".join(json_bytes(one.row) + b"\n" for one in made))
        print(printable(f"Wrote {counted(len(made), 'problem')} to {out}."))
        print(f"By construction: {_tally(Counter(one.construction for one in made))}.")
    if composer.thrown_away:
        print(f"Presentable proposals thrown away: {_tally(composer.thrown_away)}.")
    if len(made) < count:
        print(f"The constructions have no more to give: {count:,} were asked for.", file=sys.stderr)
        raise typer.Exit(1)


def _tally(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def _check_file(out: Path) -> None:
    from curation.records.problems import COMPOSER

    if out.suffix != ".jsonl" or out.is_dir():
        raise CannotRun(f"{out}: name a file that ends in .jsonl.")
    rows = out.read_bytes().splitlines() if out.exists() else []
    if not all(COMPOSER.encode() in row for row in rows if row.strip()):
        raise CannotRun(f"{out} holds problems that were not composed. Name another file.")


def _check_constructions(only: list[str], originals: list["Reading"], varies: bool) -> None:
    from curation.composing.constructions import CONSTRUCTIONS
    from curation.composing.varying import VARIATIONS, can_vary

    if varies and not any(can_vary(q) for reading in originals for q in reading.questions):
        raise CannotRun(
            "--vary needs an inequality in two to four real variables, or in a triangle."
        )
    for name in only:
        if name in VARIATIONS and not varies:
            raise CannotRun(f"--only {name} varies your own problems: name them with --vary.")
        if name not in (names := [*CONSTRUCTIONS, *VARIATIONS]):
            raise CannotRun(f"--only: there is no `{name}`. There are {', '.join(names)}.")


def _read(sources: list[str]) -> list["Reading"]:
    from curation.reading.problems import understand
    from curation.records.items import Reading
    from curation.records.problems import Problem
    from curation.sources.arguments import problems_in

    found = [understand(p) if isinstance(p, Problem) else p for p in problems_in(sources)]
    readings = [one for one in found if isinstance(one, Reading)]
    if unread := len(found) - len(readings):
        left_out = f"{counted(unread, 'problem')} of {', '.join(sources)} could not be read"
        print(printable(f"{left_out}, and had no part. `curate check` says why."), file=sys.stderr)
    return readings


def _seed(given: str | None) -> str:
    from curation.composing.seeds import own_seed
    from curation.records.params import PARAMS

    if given is None:
        if not PARAMS.is_file():
            raise CannotRun("This is no workspace, so it has no seed of its own. Give --seed.")
        return own_seed(Path())
    if len(given) < _GUESSABLE:
        print("A seed this short can be guessed: do not test on these problems.", file=sys.stderr)
    return given
