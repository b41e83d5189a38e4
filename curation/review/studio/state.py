"""What a workspace remembers about its own server, in a folder that only its owner can read."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypeVar

from curation.support.errors import CannotRun
from curation.support.jsonl import replacing

HOME = Path(".review")
LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8080
MARK = "CURATION_REVIEW_MARK"


@dataclass(frozen=True, slots=True)
class Account:
    email: str
    password: str = field(repr=False)
    token: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Launch:
    """The process that was last started."""

    pid: int
    port: int
    # Random, and in the process's environment: a pid alone may since have gone to another program.
    mark: str

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"


Record = TypeVar("Record", Account, Launch)


def file_of(home: Path, kind: type[Record]) -> Path:
    return home / f"{kind.__name__.lower()}.json"


def recall(home: Path, kind: type[Record]) -> Record | None:
    path = file_of(home, kind)
    try:
        return kind(**json.loads(path.read_bytes()))
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        raise CannotRun(f"{path} is damaged: it is not what `curate review start` wrote.") from None


def remember(home: Path, record: Record) -> None:
    with replacing(file_of(home, type(record))) as file:
        os.fchmod(file.fileno(), 0o600)
        file.write(json.dumps(asdict(record), indent=2).encode())


def running(home: Path) -> Launch | None:
    """The launch, if that very process is alive."""
    import psutil

    launch = recall(home, Launch)
    if launch is None:
        return None
    try:
        return launch if psutil.Process(launch.pid).environ().get(MARK) == launch.mark else None
    except psutil.Error:
        return None
