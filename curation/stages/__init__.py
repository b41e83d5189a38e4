"""One thin module for each DVC stage: load, call, store. Paths are relative to the workspace."""

STAGES = ("ingest", "read", "verify", "items", "tag", "split", "review", "release")
