"""The three step judges that need a model."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from curation.cache import CACHE
from curation.scoring.models.extra import require_inspect
from curation.scoring.records import Judgement, Response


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


def judge_steps(
    responses: Sequence[Response], model: str, settings: JudgeSettings | None = None
) -> list[tuple[Judgement, ...]]:
    """Toy case, logical gap and approximation, for each response. `model` is a name of Inspect's.

    A call that fails gives `not_judged`. A model that cannot be set up raises `CannotRun`.
    """
    require_inspect()
    from curation.scoring.models.calls import judge_all

    work = judge_all(responses, model, settings or JudgeSettings())
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook's loop is running in this thread.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, work).result()
    return asyncio.run(work)
