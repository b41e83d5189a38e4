"""A stage must not outlive the `dvc repro` that started it.

DVC leaves its child running when it is killed, and the next run would write to the same folder.
"""

from __future__ import annotations

import os
import signal
import threading
import time
from contextlib import suppress

import psutil

_POLL_SECONDS = 0.1


def end_with_dvc() -> None:
    if "DVC_STAGE" in os.environ:
        threading.Thread(target=_watch, daemon=True).start()


def _watch() -> None:
    with suppress(psutil.NoSuchProcess, ProcessLookupError):
        # Shells may stand between us and DVC, which is the first without the variable.
        chain = [psutil.Process()]
        while (parent := chain[-1].parent()) and _is_below_dvc(parent):
            chain.append(parent)
        # DVC shares its process group with its child. Whoever adopts an orphan does not.
        top = chain[-1].pid
        adopted = parent and os.getpgid(top) not in (os.getpgid(parent.pid), top)
        parents = [*(process.pid for process in chain[1:]), parent.pid if parent else 0]
        while not adopted and [process.ppid() for process in chain] == parents:
            time.sleep(_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)


def _is_below_dvc(process: psutil.Process) -> bool:
    try:
        return "DVC_STAGE" in process.environ()
    except psutil.AccessDenied:
        return False
