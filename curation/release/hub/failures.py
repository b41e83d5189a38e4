"""Whatever the Hub's client raises, as one sentence that holds no token and no signed address."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from huggingface_hub import get_token
from huggingface_hub.errors import OfflineModeIsEnabled
from huggingface_hub.utils import httpx  # Its own HTTP library, which version 2 changed.

from curation.support.errors import CannotRun

_AGAIN = "Publish again to go on."
_BY_STATUS = {
    401: "the Hub does not accept the token (401). Set HF_TOKEN, or run `hf auth login`.",
    403: "the Hub forbids it (403). The token needs write access to that repository.",
    412: "somebody else committed meanwhile (412). Look at their commit, and then publish "
    "again, which replaces the release's own files.",
    429: f"the Hub limits the rate of requests (429). Wait a few minutes. {_AGAIN}",
}


class HubFailure(CannotRun):
    def __init__(self, message: str, status: int | None = None, path: str | None = None) -> None:
        super().__init__(message)
        # The Hub's answer, and the path of the request that failed, where they are known.
        self.status, self.path = status, path


@contextmanager
def explained(doing: str) -> Iterator[None]:
    try:
        yield
    except CannotRun:
        raise
    except Exception as error:  # The client's errors share no base class.
        raise _failure(doing, error) from None


def _failure(doing: str, error: BaseException) -> HubFailure:
    status = path = None
    # Downloads and uploads wrap the error that says what happened.
    while not isinstance(error, httpx.HTTPError) and error.__cause__:
        if str(error).startswith("Invalid metadata"):  # This wrapper says more than its cause.
            path = "/api/validate-yaml"
            break
        error = error.__cause__
    if isinstance(response := getattr(error, "response", None), httpx.Response):
        status, path = response.status_code, response.request.url.path
        cause = _refusal(status, getattr(error, "server_message", None))
    elif isinstance(error, httpx.TimeoutException):
        path, cause = error.request.url.path, f"the Hub did not answer in time. {_AGAIN}"
    elif isinstance(error, httpx.TransportError):
        path, cause = error.request.url.path, f"the connection failed ({_safe(error)}). {_AGAIN}"
    elif isinstance(error, OfflineModeIsEnabled):
        cause = "HF_HUB_OFFLINE is set."
    else:
        cause = f"{type(error).__name__}: {_safe(error)}."
    return HubFailure(f"Could not {doing}: {cause}", status, path)


def _refusal(status: int, message: str | None) -> str:
    if status >= 500:
        return f"the Hub failed ({status}). {_AGAIN}"
    return _BY_STATUS.get(status, f"the Hub answered {status}, {_safe(message or 'and no more')}.")


def _safe(detail: object) -> str:
    text = str(detail)
    if token := get_token():
        text = text.replace(token, "[token]")
    text = re.sub(r"\bhf_\w+|Bearer [^']*", "[token]", text)
    return " ".join(re.sub(r"\S+://\S+", "[address]", text).split())[:300].rstrip(".")
