"""One thin module for each DVC stage: load, call, store. Paths are relative to the workspace."""

STAGES = ("ingest", "read", "verify", "items", "tag", "split", "review", "release")
# These talk to the review server, and stand in pipelines/review/dvc.yaml.
SERVER_STAGES = ("pull", "push")
