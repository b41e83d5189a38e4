"""What every command does at the terminal: plain text, progress, and errors as one sentence."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from curation.support.errors import CannotRun

T = TypeVar("T")
_LOG_EVERY_SECONDS = 10


def printable(text: str) -> str:
    """One line, without the control characters that would steer a terminal."""
    return "".join(c if c.isprintable() else "?" for c in " ".join(text.split()))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def progress(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    """A bar on a terminal, and a line now and then in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import track

        yield from track(steps, label, total, console=Console(stderr=True), transient=True)
        return
    logged = time.monotonic()
    for done, step in enumerate(steps, 1):
        if time.monotonic() - logged > _LOG_EVERY_SECONDS:
            logged = time.monotonic()
            print(f"{label}: {done:,} of {total:,}", file=sys.stderr, flush=True)
        yield step


@contextmanager
def plain_errors() -> Iterator[None]:
    """Exit with 2 and one sentence when the command cannot run, and with 130 on Ctrl-C."""
    try:
        yield
    except BrokenPipeError:
        # The reader of our output has seen enough. Python would complain again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(141) from None
    except (CannotRun, OSError) as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        raise SystemExit(2) from None
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        raise SystemExit(130) from None
