"""`curate edit`."""

from typing import Annotated, Any, Literal

import typer

from curation.support.errors import CannotRun
from curation.support.terminal import printable


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def edit(
    problem: Annotated[
        str, typer.Argument(metavar="ID", help="A problem's id, its FILE:LINE, or an item's id.")
    ],
    repair: Annotated[int | None, _option("N", "Take the report's Nth suggested repair.")] = None,
    restate: Annotated[str | None, _option("TEXT", "The whole problem, as it should be.")] = None,
    answer: Annotated[str | None, _option("TEXT", "In place of the source's answer.")] = None,
    constant: Annotated[
        str | None, _option("FORMULA", "The inequality with C where the bound item asks for it.")
    ] = None,
    solution: Annotated[
        str | None, _option("N|TEXT|none", "Use only the source's Nth solution, or this one.")
    ] = None,
    tag: Annotated[list[str] | None, _option("NAME", "A theorem or category. Repeat it.")] = None,
    split: Annotated[Literal["train", "dev", "test"] | None, typer.Option(help="Pin it.")] = None,
    show: Annotated[
        Literal["bound", "relation"] | None, typer.Option(help="What dev or test shows of it.")
    ] = None,
    variant: Annotated[
        str | None, _option("NAME", "Of the relation item, as faithful or loosened+swapped.")
    ] = None,
    keep: Annotated[
        bool, typer.Option("--keep", help="Keep its split, type and variant as last built.")
    ] = False,
    exclude: Annotated[str | None, _option("REASON", "Leave it out.")] = None,
    unset: Annotated[list[str] | None, _option("KEY", "Remove a key from its entry.")] = None,
) -> None:
    """Write a problem's entry in raw/edits.yaml, for the next build.

    With no option, it confirms that the entry is meant for the problem as it now stands.
    Exits with 0 if it was written, and 2 if not.
    """
    from curation.editing.command import write_edit

    given: dict[str, Any] = {"restate": restate, "answer": answer, "constant": constant}
    given |= {"solution": solution, "tags": tag or None, "split": split, "show": show}
    given |= {"variant": variant, "keep": keep or None, "exclude": exclude}
    if repair is not None and restate is not None:
        raise CannotRun("Give --repair or --restate, not both.")
    if unknown := [key for key in unset or () if key not in given]:
        raise CannotRun(f"--unset: there is no key `{unknown[0]}`. Known: {', '.join(given)}.")
    fields = dict.fromkeys(unset or ()) | {k: v for k, v in given.items() if v is not None}
    print("\n".join(map(printable, write_edit(problem, fields, repair))))
