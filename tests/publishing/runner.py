"""Runs `curate publish` once for each line of its input, each time in a process of its own.

The Hub's client reads its environment at import. Forking after the imports saves seconds a run.
"""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

import curation.release.hub.publish  # noqa: F401
from curation.cli.commands import app

# DVC imports most of itself on first use.
for name in ("dvc.repo.index", "dvc.repo.status", "dvc.scm", "networkx", "ruamel.yaml", "fsspec"):
    import_module(name)

for line in sys.stdin:
    job = json.loads(line)
    if child := os.fork():
        print(child, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    for descriptor, path in enumerate(job["outputs"], 1):
        with Path(path).open("w") as file:
            os.dup2(file.fileno(), descriptor)
    os.chdir(job["cwd"])
    os.environ["HF_TOKEN"] = job["token"]
    app(["publish", *job["arguments"]], "curate")
