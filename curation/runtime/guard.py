"""A stage must not outlive the `dvc repro` that started it.

DVC leaves its child running when it is killed, and the next run would write to the same folder.
"""

from __future__ import annotations

import os
import signal
import threading
import time

import psutil

_POLL_SECONDS = 0.1


def end_with_dvc() -> None:
    if "DVC_STAGE" not in os.environ:
        return
    # DVC is the parent, or the parent's parent where a shell stands between them.
    parent = psutil.Process().parent()
    watched = [psutil.Process()]
    if parent and parent.cmdline()[-2:-1] == ["-c"] and "python" not in parent.name():
        watched.append(parent)
    parents = [process.ppid() for process in watched]

    def watch() -> None:
        try:
            while [process.ppid() for process in watched] == parents:
                time.sleep(_POLL_SECONDS)
        finally:
            os.kill(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()
