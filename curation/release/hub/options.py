"""What the curator says for one run. None of it is a parameter, so none of it stays on."""

from __future__ import annotations

from dataclasses import dataclass

TIMEOUT_SECONDS = 120.0


@dataclass(frozen=True, slots=True)
class Options:
    dry_run: bool = False
    allow_draft: bool = False
    allow_licence_faults: bool = False
    # How long the Hub may stay silent in one request.
    timeout: float = TIMEOUT_SECONDS
