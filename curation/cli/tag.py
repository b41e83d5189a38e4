"""`curate tag`."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from curation.support.terminal import plain_errors


def tag(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a problem.")] = False,
) -> None:
    """Find the theorems that each problem's solutions use. A row's own tags are ignored.

    Exits with 0 if every row was loaded, 1 if any was not, and 2 if it could not run.
    """
    with plain_errors():
        from curation.sources.arguments import problems_in
        from curation.support.errors import CannotRun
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
