"""The commands on files of problems: `check`, `tag` and `overlap`."""

import json
from collections import Counter
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curation.support.errors import CannotRun
from curation.support.terminal import counted, printable

if TYPE_CHECKING:
    from curation.families.overlap import Dataset, Shared
    from curation.records.problems import Problem

_DATASET = "A file, a folder or a release."


def check(
    problems: Annotated[
        list[str], typer.Argument(metavar="TEXT_OR_FILE...", help="Problems, files or folders.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a problem.")] = False,
    jobs: Annotated[int, typer.Option(min=0, help="Worker processes; 0 is one a core.")] = 0,
    effort: Annotated[float, typer.Option(min=0.01, max=1000, help="Scales the search.")] = 1.0,
    seconds: Annotated[float, typer.Option(min=0.01, help="Hard limit for a question.")] = 60.0,
    solutions: Annotated[
        bool, typer.Option("--solutions", help="Check the solutions' steps, and write our own.")
    ] = False,
) -> None:
    """Read and verify proofs, extremum problems or finished items.

    Exits with 0 if all are confirmed, 1 if any is not, and 2 if it could not run.
    """
    from curation.cli import check_display as display
    from curation.items import checking
    from curation.records.verdicts import Budget
    from curation.runtime.workers import Limits
    from curation.sources import arguments

    found = arguments.problems_in(problems)
    head = list(islice(found, display.MOST_IN_FULL + 1))
    if not head:
        raise CannotRun("There is nothing to check: the folder is empty.")
    screen = display.Display(brief=len(head) > display.MOST_IN_FULL)
    all_confirmed = True
    checked = checking.check(chain(head, found), Budget(effort), Limits(seconds), jobs, solutions)
    with closing(checked):
        for result in checked:
            all_confirmed &= result["verdict"] == "confirmed"
            if as_json:
                print(json.dumps(result), flush=True)
            else:
                screen.show(result)
    screen.summary()
    raise typer.Exit(0 if all_confirmed else 1)


def tag(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a problem.")] = False,
) -> None:
    """Find the theorems that each problem's solutions use. A row's own tags are ignored.

    Exits with 0 if every row was loaded, 1 if any was not, and 2 if it could not run.
    """
    from curation.sources.arguments import problems_in
    from curation.tagging.catalogue import load_catalogue
    from curation.tagging.report import lines, tag_row

    for path in files:
        if not path.exists():
            raise CannotRun(f"There is no file or folder `{path}`.")
    book, loaded = load_catalogue(), Counter[bool]()
    for row in problems_in([str(path) for path in files]):
        result = tag_row(row, book)
        loaded[result["error"] is None] += 1
        print(json.dumps(result) if as_json else "\n".join(lines(result, book)))
    if not loaded:
        raise CannotRun("There is nothing to tag: the folder is empty.")
    raise typer.Exit(1 if loaded[False] else 0)


def overlap(
    first: Annotated[Path, typer.Argument(metavar="A", help=_DATASET)],
    second: Annotated[Path, typer.Argument(metavar="B", help=_DATASET)],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """List the families of inequalities that two datasets share, and their groups of relatives.

    Exits with 0 if they share no family, 1 if they share any, and 2 if it could not run.
    """
    from curation.families.overlap import compared

    a, b = _dataset(first), _dataset(second)
    found = compared(a.readings, b.readings)
    if as_json:
        lists = {
            key: [
                {"family": s.family, "a": [*map(_row, s.first)], "b": [*map(_row, s.second)]}
                for s in groups
            ]
            for key, groups in (("families", found.families), ("related", found.related))
        }
        print(json.dumps({"a": _tally(first, a), "b": _tally(second, b), **lists}))
    else:
        for heading, groups in (("Family", found.families), ("Relatives", found.related)):
            for group in groups:
                _show(heading, group)
        print(f"{counted(len(found.families), 'family', 'families')} in both.")
        for name, path, dataset, rows in (
            ("A", first, a, {p for family in found.families for p in family.first}),
            ("B", second, b, {p for family in found.families for p in family.second}),
        ):
            print(
                printable(f"{name}, {path}: {counted(len(dataset.readings), 'row')} read,"),
                f"{len(rows):,} of them in those families;",
                f"{len(dataset.unread):,} not read, and so not compared.",
            )
        print(f"{counted(len(found.related), 'group', 'groups')} of relatives in both.")
    raise typer.Exit(1 if found.families else 0)


def _show(heading: str, group: "Shared") -> None:
    print(heading, group.family)
    for name, problems in (("A", group.first), ("B", group.second)):
        for problem in problems:
            # The options of a relation item are the same in every row.
            statement = problem.text.partition("Options:")[0]
            print("  " + printable(f"{name} {problem.id} ({problem.place})"))
            print("    " + printable(statement))
    print()


def _dataset(path: Path) -> "Dataset":
    """To compare nothing would look like a clean result."""
    from curation.families.overlap import read_dataset

    dataset = read_dataset([path])
    if not dataset.readings:
        why = "".join(f" {row.place}: {row.message}" for row in dataset.unread[:1])
        raise CannotRun(f"No row of `{path}` can be read.{why or ' The folder is empty.'}")
    return dataset


def _row(problem: "Problem") -> dict[str, str]:
    return {"id": problem.id, "place": str(problem.place), "problem": problem.text}


def _tally(path: Path, dataset: "Dataset") -> dict[str, object]:
    unread = [
        {"id": row.id, "place": str(row.place), "reason": row.reason, "message": row.message}
        for row in dataset.unread
    ]
    return {"path": str(path), "read": len(dataset.readings), "unread": unread}
