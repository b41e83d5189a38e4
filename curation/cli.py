"""The `curate` command.

Each command imports what it needs when it runs, so that `--help` is quick and `recheck` works
where no search library is installed.
"""

import json
import sys
from collections import Counter
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer

from curation.publishing.commands import publish
from curation.release.commands import diff
from curation.review import commands as review
from curation.scoring.calibration import commands as calibration
from curation.scoring.commands import score
from curation.scoring.models import commands as models
from curation.scoring.training.commands import export
from curation.splitting.commands import overlap
from curation.terminal import counted, plain_errors, printable
from curation.workspace import commands as workspace

app = typer.Typer(
    help="Check inequality problems and the datasets built from them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(review.app, name="review")
app.add_typer(models.app, name="models")
app.add_typer(calibration.app, name="calibrate")
_RECHECKED = {
    "solver": "rechecked with the solver, which was run again",
    "numeric": "rechecked in part; the rest is a search, unproved",
    "unverified": "labelled as unverified, with no proof to recheck",
    "not rechecked": "not rechecked",
}


@app.command()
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
        from curation.check import display, inputs, results
        from curation.errors import CannotRun
        from curation.verification.verdict import Budget
        from curation.verification.workers import Limits

        found = inputs.problems_in(problems)
        head = list(islice(found, display.MOST_IN_FULL + 1))
        if not head:
            raise CannotRun("There is nothing to check: the folder is empty.")
        screen = display.Display(brief=len(head) > display.MOST_IN_FULL)
        all_confirmed = True
        checked = results.check(chain(head, found), Budget(effort), Limits(seconds), jobs)
        with closing(checked):
            for result in checked:
                all_confirmed &= result["verdict"] == "confirmed"
                if as_json:
                    print(json.dumps(result), flush=True)
                else:
                    screen.show(result)
        screen.summary()
    raise typer.Exit(0 if all_confirmed else 1)


@app.command()
def tag(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a problem.")] = False,
) -> None:
    """Find the theorems that each problem's solutions use. A row's own tags are ignored.

    Exits with 0 if every row was loaded, 1 if any was not, and 2 if it could not run.
    """
    with plain_errors():
        from curation.check.inputs import problems_in
        from curation.errors import CannotRun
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


@app.command()
def recheck(
    release: Annotated[
        Path, typer.Argument(help="A release's folder, or verdicts: processed/stages/verify.")
    ],
    key: Annotated[
        Path | None, typer.Option(help="The release's key, to recheck the test answers too.")
    ] = None,
) -> None:
    """Replay a release's certificates against all that its rows claim, or a build's verdicts.

    Exits with 0 if none fails, 1 if any does, and 2 if it could not run.
    """
    with plain_errors():
        from curation.release.recheck import recheck_release
        from curation.release.verdicts import holds_verdicts, recheck_verdicts

        noun, replays = "verdict", recheck_verdicts(release)
        if key or not holds_verdicts(release):
            noun, replays = "item", recheck_release(release, key)
        tally: Counter[str | None] = Counter()
        for replay in replays:
            cause = replay.fault or replay.not_rechecked
            outcome = "failed" if replay.fault else "not rechecked"
            tally[outcome if cause else replay.evidence] += 1
            if cause:
                print(printable(f"{outcome.upper()} {replay.subject}: {cause}"), flush=True)
        print(f"{counted(tally['certificate'], noun)} rechecked in full.")
        for outcome, words in _RECHECKED.items():
            if tally[outcome]:
                print(f"{counted(tally[outcome], noun)} {words}.")
        print(f"{tally['failed']:,} failed.")
    raise typer.Exit(1 if tally["failed"] else 0)


for command in (score, export, overlap, diff, publish, workspace.init, workspace.upgrade):
    app.command()(command)
app.command(hidden=True)(workspace.stage)
app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)(workspace.dvc)


def main() -> None:
    # A build starts ten stages, and Typer takes a fifth of a second to parse an argument.
    match sys.argv[1:]:
        case ["stage", name] if not name.startswith("-"):
            workspace.stage(name)
        case _:
            app()
