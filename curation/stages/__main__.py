"""`python -m curation.stages NAME` runs one stage, as dvc.yaml does."""

import sys
from importlib import import_module

from curation.errors import CannotRun
from curation.params import load_params
from curation.stages import RUNNABLE
from curation.terminal import plain_errors

with plain_errors():
    if len(sys.argv) != 2 or sys.argv[1] not in RUNNABLE:
        raise CannotRun(f"Name one stage: {', '.join(RUNNABLE)}.")
    import_module(f"curation.stages.{sys.argv[1]}").run(load_params())
