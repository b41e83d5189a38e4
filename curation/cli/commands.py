"""The list of commands."""

import typer

from curation.cli import calibrate, models, review, workspace
from curation.cli.check import check
from curation.cli.diff import diff
from curation.cli.export import export
from curation.cli.overlap import overlap
from curation.cli.publish import publish
from curation.cli.recheck import recheck
from curation.cli.score import score
from curation.cli.tag import tag

app = typer.Typer(
    help="Check inequality problems and the datasets built from them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(review.app, name="review")
app.add_typer(models.app, name="models")
app.add_typer(calibrate.app, name="calibrate")
for command in (
    check,
    tag,
    recheck,
    score,
    export,
    overlap,
    diff,
    publish,
    workspace.init,
    workspace.upgrade,
):
    app.command()(command)
app.command(hidden=True)(workspace.stage)
app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)(workspace.dvc)
