"""What runs on a Dask worker."""

from __future__ import annotations

from functools import lru_cache, partial

from distributed import get_worker

from curation.stages.verifying.jobs import Job, run_job, verifier_version
from curation.stages.verifying.pools import WarmWorkers
from curation.stages.verifying.results import Result
from curation.support.errors import CannotRun

_WORKERS = WarmWorkers()
# An upgrade changes the files, but not what this process has imported.
_IMPORTED_VERSION = verifier_version()


def check_version(version: str, run: str) -> None:
    if not version == _IMPORTED_VERSION == _installed_version(run):
        raise CannotRun("has another version of the verifier or of its libraries")


def verify_job(job: Job, run: str) -> Result:
    worker = get_worker()
    try:
        # A worker may have joined since the run began.
        check_version(job.version, run)
    except CannotRun as error:
        raise CannotRun(f"The worker {worker.address} {error}") from None
    task = worker.state.tasks[worker.get_current_task()]
    # Dask cannot interrupt a thread. It only marks a task that nobody waits for any more.
    return run_job(job, partial(_WORKERS.run, cancelled=lambda: task.state == "cancelled"))


@lru_cache(maxsize=8)
def _installed_version(run: str) -> str:
    """Read once for each run."""
    return verifier_version()
