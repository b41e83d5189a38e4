"""The list of commands."""

from typing import Any

import typer
from typer.core import TyperGroup

from curation.cli import calibrate, models, review
from curation.cli.compose import compose
from curation.cli.edit import edit
from curation.cli.leaderboard import leaderboard
from curation.cli.problems import check, overlap, tag
from curation.cli.releases import diff, export, publish, recheck
from curation.cli.score import score
from curation.cli.workspace import dvc, init, stage, upgrade
from curation.support.terminal import plain_errors


class _WithPlainErrors(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        with plain_errors():
            return super().invoke(ctx)


app = typer.Typer(
    cls=_WithPlainErrors,
    help="Check inequality problems and the datasets built from them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(review.app, name="review")
app.add_typer(models.app, name="models")
app.add_typer(calibrate.app, name="calibrate")
for command in (check, tag, compose, recheck, score, export, overlap, diff, publish, init, upgrade):
    app.command()(command)
app.command()(edit)
app.command()(leaderboard)
app.command(hidden=True)(stage)
app.command(
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    add_help_option=False,
)(dvc)
