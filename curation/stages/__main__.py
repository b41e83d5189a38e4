"""`python -m curation.stages NAME` runs one stage, as dvc.yaml does."""

import sys
from importlib import import_module

from curation.errors import CannotRun
from curation.params import load_params
from curation.stages import SERVER_STAGES, STAGES
from curation.terminal import plain_errors

with plain_errors():
    if len(sys.argv) != 2 or sys.argv[1] not in STAGES + SERVER_STAGES:
        raise CannotRun(f"Name one stage: {', '.join(STAGES + SERVER_STAGES)}.")
    import_module(f"curation.stages.{sys.argv[1]}").run(load_params())
