"""One thin module for each DVC stage: load, call, store. Paths are relative to the workspace.

May import `release` and the layers below it.
"""

from curation.records.stages import STAGES

# These talk to the review server or the Hub, and stand in files of their own under pipelines/.
SERVER_STAGES = ("pull", "push", "publish")
# `report` only describes the build, and has no place in the funnel.
RUNNABLE = (*STAGES, "report", *SERVER_STAGES)
