"""`curate check`."""

import json
from contextlib import closing
from itertools import chain, islice
from typing import Annotated

import typer

from curation.support.terminal import plain_errors


def check(
    problems: Annotated[
        list[str], typer.Argument(metavar="TEXT_OR_FILE...", help="Problems, files or folders.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a problem.")] = False,
    jobs: Annotated[int, typer.Option(min=0, help="Worker processes; 0 is one a core.")] = 0,
    effort: Annotated[float, typer.Option(min=0.01, max=1000, help="Scales the search.")] = 1.0,
    seconds: Annotated[float, typer.Option(min=0.01, help="Hard limit for a question.")] = 60.0,
) -> None:
    """Read and verify proofs, extremum problems or finished items.

    Exits with 0 if all are confirmed, 1 if any is not, and 2 if it could not run.
    """
    with plain_errors():
        from curation.cli import check_display as display
        from curation.items import checking
        from curation.records.verdicts import Budget
        from curation.runtime.workers import Limits
        from curation.sources import arguments
        from curation.support.errors import CannotRun

        found = arguments.problems_in(problems)
        head = list(islice(found, display.MOST_IN_FULL + 1))
        if not head:
            raise CannotRun("There is nothing to check: the folder is empty.")
        screen = display.Display(brief=len(head) > display.MOST_IN_FULL)
        all_confirmed = True
        checked = checking.check(chain(head, found), Budget(effort), Limits(seconds), jobs)
        with closing(checked):
            for result in checked:
                all_confirmed &= result["verdict"] == "confirmed"
                if as_json:
                    print(json.dumps(result), flush=True)
                else:
                    screen.show(result)
        screen.summary()
    raise typer.Exit(0 if all_confirmed else 1)
