"""Which Label Studio to talk to, and with what token."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from curation.records.params import PARAMS, load_params
from curation.review.studio.state import HOME, Account, recall, running
from curation.support.errors import CannotRun

URL_VARIABLE = "LABEL_STUDIO_URL"
TOKEN_VARIABLE = "LABEL_STUDIO_API_KEY"


@dataclass(frozen=True, slots=True)
class Connection:
    url: str
    token: str = field(repr=False)


class NoServer(CannotRun):
    """None is set up for this user, as opposed to one that is set up and fails."""


def find_connection() -> Connection:
    return team_connection() or _managed_connection()


def team_connection() -> Connection | None:
    """The server that the environment or params.yaml names. Its token is never a saved one."""
    url, place = os.environ.get(URL_VARIABLE, "").strip(), URL_VARIABLE
    if not url and PARAMS.exists():
        url, place = load_params().review.url or "", f"{PARAMS}: review.url"
    if not url:
        return None
    if not _is_address(url):
        # Not repeated, because it may hold a password.
        raise CannotRun(f"{place} must be a plain address, such as https://studio.example.org.")
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    if not token:
        raise NoServer(f"{place} names {url}: set {TOKEN_VARIABLE} to your token for that server.")
    if not all("!" <= character <= "~" for character in token):
        raise CannotRun(f"{TOKEN_VARIABLE} holds a space or a character that no token has.")
    return Connection(url.rstrip("/"), token)


def _is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    extras = parts.username or parts.password or parts.query or parts.fragment
    plain = url.isprintable() and " " not in url and not extras
    return parts.scheme in ("http", "https") and has_host and plain


def _managed_connection() -> Connection:
    account = recall(HOME, Account)
    if account is None:
        raise NoServer(
            "No review server is set up. Run `make review`, or set "
            f"{URL_VARIABLE} and {TOKEN_VARIABLE} for your team's."
        )
    # Once ours has stopped, its port may be another program's, which must not get the token.
    launch = running(HOME)
    if launch is None:
        raise CannotRun("The review server is not running. Start it with `curate review start`.")
    return Connection(launch.url, account.token)
