"""`curate overlap`. It imports what it needs when it runs."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from curation.support.terminal import counted, plain_errors, printable

if TYPE_CHECKING:
    from curation.families.overlap import Dataset
    from curation.records.problems import Problem

_DATASET = "A file, a folder or a release."


def overlap(
    first: Annotated[Path, typer.Argument(metavar="A", help=_DATASET)],
    second: Annotated[Path, typer.Argument(metavar="B", help=_DATASET)],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object.")] = False,
) -> None:
    """List the families of inequalities that two datasets share.

    Exits with 0 if they share none, 1 if they share any, and 2 if it could not run.
    """
    with plain_errors():
        from curation.families.overlap import shared_families

        a, b = _dataset(first), _dataset(second)
        shared = shared_families(a.readings, b.readings)
        if as_json:
            families = [
                {"family": s.family, "a": [*map(_row, s.first)], "b": [*map(_row, s.second)]}
                for s in shared
            ]
            print(json.dumps({"a": _tally(first, a), "b": _tally(second, b), "families": families}))
        else:
            for family in shared:
                print(f"Family {family.family}")
                for name, problems in (("A", family.first), ("B", family.second)):
                    for problem in problems:
                        # The options of a relation item are the same in every row.
                        statement = problem.text.partition("Options:")[0]
                        print("  " + printable(f"{name} {problem.id} ({problem.place})"))
                        print("    " + printable(statement))
                print()
            print(f"{counted(len(shared), 'family', 'families')} in both.")
            for name, path, dataset, rows in (
                ("A", first, a, {p for family in shared for p in family.first}),
                ("B", second, b, {p for family in shared for p in family.second}),
            ):
                print(
                    printable(f"{name}, {path}: {counted(len(dataset.readings), 'row')} read,"),
                    f"{len(rows):,} of them in those families;",
                    f"{len(dataset.unread):,} not read, and so not compared.",
                )
    raise typer.Exit(1 if shared else 0)


def _dataset(path: Path) -> "Dataset":
    """To compare nothing would look like a clean result."""
    from curation.families.overlap import read_dataset
    from curation.support.errors import CannotRun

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
