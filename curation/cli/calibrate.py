"""`curate calibrate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(
    help="Measure the step judges against people, in Label Studio.", no_args_is_help=True
)

_TITLE = "Judge calibration"
_Judgements = Annotated[Path, typer.Argument(help="What `curate score --judgements` wrote.")]
_Project = Annotated[str, typer.Option(metavar="TITLE", help="The project on the server.")]


@app.command()
def push(
    judgements: _Judgements,
    size: Annotated[int, typer.Option(min=1, help="How many responses to sample.")] = 100,
    seed: Annotated[int, typer.Option(help="The same seed draws the same sample.")] = 0,
    project: _Project = _TITLE,
) -> None:
    """Send a random sample of responses to the review server, without the judges' verdicts."""
    from curation.review.studio.connection import find_connection
    from curation.scoring.calibration import syncing
    from curation.scoring.calibration.labels import LABELS
    from curation.scoring.calibration.sample import draw, read_judged

    sample = draw(read_judged(judgements), size, seed)
    print(*syncing.push(find_connection(), sample, project, LABELS), sep="\n")


@app.command()
def pull(project: _Project = _TITLE) -> None:
    """Add the reviewers' new labels to raw/calibration/."""
    from curation.review.studio.connection import find_connection
    from curation.scoring.calibration import syncing
    from curation.scoring.calibration.labels import LABELS

    print(*syncing.pull(find_connection(), project, LABELS), sep="\n")


@app.command()
def report(
    judgements: _Judgements,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Show each judge's precision, recall and F1 against the reviewers. Needs no server."""
    from curation.scoring.calibration.labels import LABELS, read_labels
    from curation.scoring.calibration.measuring import measure
    from curation.scoring.calibration.sample import read_judged

    measured = measure(read_judged(judgements), read_labels(LABELS))
    print(json.dumps(measured.as_json()) if as_json else "\n".join(measured.lines()))
