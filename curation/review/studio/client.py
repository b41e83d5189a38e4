"""The SDK's client, with every failure as one line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
from label_studio_sdk import LabelStudio
from label_studio_sdk.core.api_error import ApiError
from label_studio_sdk.core.parse_error import ParsingError

from curation.review.studio.connection import TOKEN_VARIABLE, Connection
from curation.support.errors import CannotRun
from curation.support.terminal import printable

TIMEOUT_SECONDS = 120.0
FAILURES = (ApiError, ParsingError, httpx.HTTPError, json.JSONDecodeError)
_LISTINGS = {"projects": b'"results"', "tasks": b'"tasks"'}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@contextmanager
def connect(connection: Connection) -> Iterator[LabelStudio]:
    # The user's proxy must not see the token of a server on their own machine.
    remote = urlsplit(connection.url).hostname not in _LOOPBACK
    try:
        with httpx.Client(
            timeout=TIMEOUT_SECONDS,
            trust_env=remote,
            event_hooks={"response": [_require_listing]},
            # Label Studio's own web server answers more slowly on a connection that is reused.
            headers={} if remote else {"Connection": "close"},
        ) as http:
            yield LabelStudio(  # type: ignore[no-untyped-call]
                # Without the slash, a token is refreshed outside a server's path prefix.
                base_url=f"{connection.url}/",
                api_key=connection.token,
                httpx_client=http,
                timeout=TIMEOUT_SECONDS,
                # A retry of a request that the server did commit makes a second copy.
                max_retries=0,
            )
    except FAILURES as error:
        raise CannotRun(f"{connection.url} {cause(error)}") from None


def _require_listing(reply: httpx.Response) -> None:
    """The SDK checks no reply, and would take any other JSON for an empty list."""
    field = _LISTINGS.get(reply.url.path.rstrip("/").rpartition("/api/")[2])
    if field and reply.request.method == "GET" and reply.is_success and field not in reply.read():
        raise ApiError(status_code=reply.status_code)


def cause(error: Exception) -> str:
    """A sentence that follows the server's name."""
    again = "It is safe to run this again."
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return f"cannot be reached: {one_line(error)}. Is the server running?"
    if isinstance(error, httpx.TimeoutException):
        return f"did not answer in {TIMEOUT_SECONDS:g} s. {again}"
    if isinstance(error, httpx.HTTPError):
        return f"broke off the connection: {one_line(error)}. {again}"
    status = error.status_code if isinstance(error, ApiError) else None
    if not isinstance(error, ApiError) or status is None or status < httpx.codes.BAD_REQUEST:
        return "does not answer as Label Studio does. Check the address."
    body = error.body if isinstance(error.body, dict) else {}
    detail = one_line(body.get("validation_errors") or body.get("detail") or "no reason given")
    if status in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        return f"refuses the token: {detail}. Check {TOKEN_VARIABLE}."
    if status == httpx.codes.NOT_FOUND:
        return f"answered 404: the project was deleted, or the address is wrong. {again}"
    if status == httpx.codes.BAD_REQUEST:
        return f"refuses the request: {detail}."
    return f"answered {status}: {detail}. {again}"


def one_line(text: object) -> str:
    """Others' text, fit for a terminal."""
    return printable(str(text))[:300].rstrip(".")
