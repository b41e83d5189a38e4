"""How the judges' model is called, and whether Inspect is there to call it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from curation.runtime.cache import CACHE
from curation.support.errors import CannotRun


@dataclass(frozen=True, slots=True)
class JudgeSettings:
    # Without one, the provider takes its own, or one from the environment.
    base_url: str | None = None
    retries: int = 3
    attempt_seconds: int = 180
    max_tokens: int = 8192
    connections: int = 8
    cache: Path = CACHE
    # For the provider, like `-M` of `inspect eval`.
    model_args: Mapping[str, Any] = field(default_factory=dict)


def require_inspect() -> None:
    if find_spec("inspect_ai") is None:
        raise CannotRun(
            "This needs Inspect, which is in the extra `models`: "
            "run `pip install '.[models]'` in the project's folder."
        )
