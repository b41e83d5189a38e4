"""`curate review`."""

import re
import subprocess
from typing import Annotated, Literal

import typer

from curation.support.errors import CannotRun
from curation.support.terminal import printable

app = typer.Typer(help="Have experts review the items in Label Studio.", no_args_is_help=True)

_EMAIL = re.compile(r"[\w.+-]+@([a-z0-9]([a-z0-9-]*[a-z0-9])?\.)+[a-z]{2,}", re.ASCII | re.I)


@app.command()
def start(
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the last one, at first 8080.")
    ] = None,
    email: Annotated[
        str | None, typer.Option(help="Your login, on the first start. Default: git's user.email.")
    ] = None,
) -> None:
    """Start the review server in the background, and send it the queue.

    With a team's server set up, this only sends the queue.
    """
    from curation.records.params import load_params
    from curation.review.queue import load_queue
    from curation.review.studio import server
    from curation.review.studio.connection import team_connection
    from curation.review.studio.state import HOME
    from curation.stages.push import send

    # These fail in a moment, and a first start takes minutes.
    params, cases, login = load_params(), load_queue(), _login(email)
    if team := team_connection():
        if port or email:
            raise CannotRun(f"--port and --email do not apply to the team's server {team.url}.")
        send(team, cases, params)
        return
    started = server.start(HOME, port, login or server.DEFAULT_EMAIL)
    if email and email.lower() != started.account.email:
        print(f"--email was not used: the account {started.account.email} exists already.")
    try:
        send(started.connection, cases, params)
    finally:
        print("", *started.directions(), sep="\n")


@app.command()
def stop() -> None:
    """Stop the server that `start` started. Its accounts and annotations are kept."""
    from curation.review.studio import server
    from curation.review.studio.state import HOME

    stopped = server.stop(HOME)
    print("Stopped the review server." if stopped else "No review server is running here.")


@app.command()
def push() -> None:
    """Send the last build's queue to the server."""
    from curation.records.params import load_params
    from curation.review.queue import load_queue
    from curation.review.studio.connection import find_connection
    from curation.stages.push import send

    send(find_connection(), load_queue(), load_params())


@app.command()
def pull() -> None:
    """Add the server's new decisions to the ledger. The next build applies them."""
    from curation.records.params import load_params
    from curation.review.studio.connection import find_connection
    from curation.stages.pull import fetch

    fetch(find_connection(), load_params())


@app.command()
def status(
    author: Annotated[
        str | None, typer.Option(metavar="NAME", help="List this author's rejected problems.")
    ] = None,
) -> None:
    """Show progress and agreement between reviewers. Needs no server."""
    from curation.review.status import status_lines

    print(*status_lines(author), sep="\n")


@app.command()
def settle(
    case: Annotated[str, typer.Argument(help="As `status` names it.")],
    decision: Annotated[Literal["accept", "reject"], typer.Argument()],
    reason: Annotated[str, typer.Option(help="Why. It goes into the ledger.")],
    by: Annotated[
        str | None, typer.Option(metavar="EMAIL", help="Default: git's user.email.")
    ] = None,
) -> None:
    """Decide a case on which reviewers disagree. Needs no server."""
    from curation.review.adjudication import adjudicate

    curator = by or _git_email()
    if not curator:
        raise CannotRun("Say who decides, with --by EMAIL: git has no user.email.")
    print(printable(adjudicate(case, decision, curator, reason)))


def _login(email: str | None) -> str | None:
    """Label Studio makes an account for any text, but its login form takes only an address."""
    if email is None:
        return found if _EMAIL.fullmatch(found := _git_email()) else None
    if not _EMAIL.fullmatch(email):
        raise CannotRun(f"--email: `{email}` is not an e-mail address.")
    return email


def _git_email() -> str:
    try:
        done = subprocess.run(["git", "config", "user.email"], capture_output=True, check=False)
    except FileNotFoundError:
        return ""
    return done.stdout.decode(errors="replace").strip()
