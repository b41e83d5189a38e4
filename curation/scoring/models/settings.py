"""How the judges' model is called."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curation.runtime.cache import CACHE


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
