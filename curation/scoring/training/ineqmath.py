"""A release -> train.json, dev.json and test.json, with IneqMath's fields and no others."""

from __future__ import annotations

import json
import re
import zlib
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from curation.release.manifest import read_manifest
from curation.release.rows import Row, joined
from curation.scoring.training.exporting import (
    DRAFT,
    Exported,
    check_outside,
    checked_rows,
    why_left_out,
)
from curation.support.errors import CannotRun
from curation.support.jsonl import json_bytes, replacing
from curation.support.terminal import counted

NOTICE = "NOTICE"
# IneqMath's own numbers, for the theorems that its training rows show. Never change one.
_NUMBERS = {
    **{"abel-summation": 1, "am-gm": 2, "turkevici": 20, "bernoulli": 25, "cauchy-schwarz": 26},
    **{"chebyshev": 28, "suranyi": 30, "rearrangement": 36, "jensen": 40, "weighted-am-gm": 43},
    **{"holder": 48, "weighted-minkowski": 54, "weighted-chebyshev": 57, "power-mean": 58},
    **{"weighted-power-mean": 59, "maclaurin": 61, "schur": 62, "muirhead": 66, "karamata": 68},
    **{"sum-of-squares": 78, "smv": 79, "lagrange-multipliers": 80, "heron": 81, "nesbitt": 83},
}
_SOURCES = re.compile(r"^## Sources and licences\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)


def export_ineqmath(release: Path, folder: Path, proved_only: bool = False) -> list[str]:
    """Writes all files or none, and says what they hold. Only train may lose items."""
    manifest = read_manifest(release)
    check_outside(release, folder)
    if folder.is_file():
        raise CannotRun(f"{folder} is a file. For ineqmath, name a folder.")
    notice = _notice(release, manifest)
    ids_by_credit: defaultdict[str, list[str]] = defaultdict(list)
    lines, partial = [], 0
    with ExitStack() as files:
        for split in ("train", "dev", "test"):
            path, written, left_out = folder / f"{split}.json", 0, Counter[str]()
            file = files.enter_context(replacing(path))
            file.write(b"[")
            for row in checked_rows(release, split) if split in manifest["splits"] else ():
                if split == "train" and (reason := why_left_out(row, manifest, proved_only)):
                    left_out[reason] += 1
                    continue
                file.write((b",\n" if written else b"\n") + json_bytes(_ineqmath_row(row)))
                written += 1
                partial += row["solution_status"] == "partial"
                for credit in _credits(row):
                    ids_by_credit[credit].append(row["data_id"])
            file.write(b"\n]\n")
            lines += Exported(split, path, written, left_out).lines()
        notice += "".join(f"\n- {by}: {' '.join(ids)}" for by, ids in sorted(ids_by_credit.items()))
        files.enter_context(replacing(folder / NOTICE)).write(f"{notice}\n".encode())
    if partial:
        lines.append(f"Left empty: {counted(partial, 'partial solution')}.")
    lines.append(f"Credits and licences are in {folder / NOTICE}. Pass it on with any copy.")
    return lines + [DRAFT] * manifest["draft"]


def theorem_key(theorem: str) -> str:
    """It depends on the id alone, so every release agrees, on a curator's own theorems too."""
    number = _NUMBERS.get(theorem) or 10**6 + zlib.crc32(theorem.encode()) % (9 * 10**6)
    return f"Theorem {number}"


def _ineqmath_row(row: Row) -> Row:
    """IneqMath has no nulls: a missing text is empty, and a bound row has no `choices`."""
    return {
        **{name: row[name] for name in ("data_id", "problem", "type", "data_split")},
        "answer": row["answer"] or "",
        # No field could say what a partial one lacks.
        "solution": row["solution"] if row["solution_status"] == "complete" else "",
        "theorems": _theorems(json.loads(row["theorems"] or "{}")),
        **({"choices": row["choices"]} if row["choices"] else {}),
    }


def _theorems(entries: dict[str, Any]) -> dict[str, Any]:
    keyed = {
        theorem_key(theorem): entry | {"Nickname": [name.lower() for name in entry["Nickname"]]}
        for theorem, entry in entries.items()
    }
    if len(keyed) < len(entries):
        raise CannotRun(f"Two of {', '.join(entries)} get the same number. Change one's id.")
    return keyed


def _credits(row: Row) -> set[str]:
    """A test row gives only its licence, since its source would lead to its answer."""
    credits = row["credits"] or [{"license": row["license"]}]
    parts = ("title", "author", "source", "license")
    return {joined(map(credit.get, parts)) or "not stated" for credit in credits}


def _notice(release: Path, manifest: Row) -> str:
    """The card alone credits the test split's sources."""
    if not (path := release / "README.md").is_file():
        raise CannotRun(f"{path} is missing, and it holds the release's credits.")
    card = path.read_text(encoding="utf-8", errors="replace")
    sources = found[0] if (found := _SOURCES.search(card)) else card
    return (
        f"# {manifest['name']} {manifest['version']}{' (draft)' * manifest['draft']}\n\n"
        f"Licence: {manifest['license']}. Keep this file with train.json, dev.json and test.json.\n"
        f"Keep dev and test out of training corpora: canary GUID {manifest['canary']}\n\n"
        f"{sources.strip()}\n\n## Each credit, with the `data_id` of its items\n"
    )
