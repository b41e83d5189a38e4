"""`python -m curation.stages NAME` runs one stage, as the checkout's dvc.yaml does."""

import gc
import sys
from importlib import import_module

from curation.records.params import load_params
from curation.runtime.cache import CACHE, trim
from curation.runtime.guard import end_with_dvc
from curation.stages import RUNNABLE
from curation.support.errors import CannotRun
from curation.support.terminal import counted, plain_errors


def run_stage(name: str) -> None:
    if name not in RUNNABLE:
        raise CannotRun(f"Name one stage: {', '.join(RUNNABLE)}.")
    end_with_dvc()
    gc.set_threshold(20_000)  # Records hold no cycles, and to search them often is costly.
    params = load_params()
    import_module(f"curation.stages.{name}").run(params)
    if (limit := params.cache.max_mb) and (dropped := trim(limit)):
        entries = counted(dropped, "entry", "entries")
        print(
            f"{CACHE} passed cache.max_mb: {limit:g}. Dropped {entries}, least recently used first."
        )
    gc.freeze()  # The process is about to end, and Python would search its objects once more.


if __name__ == "__main__":
    with plain_errors():
        run_stage(" ".join(sys.argv[1:]))
