"""The three step judges that need a model."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from curation.scoring.models.settings import JudgeSettings, require_inspect
from curation.scoring.records import Judgement, Response

__all__ = ["JudgeSettings", "judge_steps"]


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
