"""A workspace's own seed. It gives the problems and answers again, so it is kept with the keys."""

from __future__ import annotations

import secrets
from pathlib import Path

SEED = Path("keys/compose-seed.txt")


def own_seed(workspace: Path) -> str:
    """Made when it is first asked for. Git ignores its folder."""
    path = workspace / SEED
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.touch(mode=0o600)
    if not (seed := path.read_text("utf-8-sig").strip()):
        path.write_text(f"{(seed := secrets.token_hex(16))}\n", "utf-8")
    return seed
