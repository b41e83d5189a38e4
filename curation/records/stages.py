"""The stages that problems pass through, in order."""

STAGES = ("ingest", "read", "verify", "items", "tag", "split", "review", "release")
