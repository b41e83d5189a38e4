"""Whether each source's licence lets it into a release. A first check, and no legal advice."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from pathlib import Path

from curation.records.items import Item
from curation.records.licences import Licence, parsed
from curation.release.manifest import read_manifest
from curation.support.errors import CannotRun
from curation.support.jsonl import replace_file
from curation.support.terminal import counted, printable

SOURCES = "sources.json"

_FREE = re.compile(r"(cc )?cc0|(cc )?public ?domain( mark| dedication)?|pd|pddl|unlicense|0bsd")
_PERMISSIVE = re.compile(r"mit|isc|apache|bsd( clause)?|cc by|odc by|cdla permissive")
_COPYLEFT = re.compile(r"[al]?gpl|gfdl|mpl|odbl|cdla sharing|cc by( nc)? sa")
_CREATIVE_COMMONS = re.compile(r"cc by( nc)?( sa| nd)?")
_SAYS_NOTHING = ("", "other", "unknown", "none", "n a", "all rights reserved")


def conflict(source: str | None, release: str) -> str | None:
    """Why work under `source` cannot be released under `release`, as the end of a sentence."""
    if not source or not source.strip():
        return "has no licence"
    choices = [
        [_conflict(parsed(part), parsed(release)) for part in re.split(r" AND |;", choice)]
        for choice in re.split(r"(?i) or (?!(?:any )?later)", source)
    ]
    if any(not any(reasons) for reasons in choices):
        return None
    reason = next(filter(None, choices[0]))
    return f"is under `{source}`, which {reason}; the release is under `{release}`"


def write_sources(items: Iterable[Item], key_folder: Path) -> None:
    """Kept with the key, since it holds paths and the sources of test items."""
    problems: dict[tuple[str, str, str], set[str]] = {}
    for item in items:
        for credit in item.credits:
            source = (credit.place.path, credit.source or "", credit.license or "")
            problems.setdefault(source, set()).add(credit.problem_id)
    rows = [[*source, len(ids)] for source, ids in sorted(problems.items())]
    replace_file(key_folder / SOURCES, json.dumps(rows, indent=0).encode())


def faults(key_folder: Path, release_folder: Path) -> list[str]:
    """One line for each source file whose licence is missing, unknown or in conflict.

    The folders are a build's processed/key and processed/release. The lines are for the curator:
    they name private paths.
    """
    release = read_manifest(release_folder)["license"]
    path = key_folder / SOURCES
    try:
        sources = [(f, s, licence, int(n)) for f, s, licence, n in json.loads(path.read_bytes())]
    except (OSError, ValueError, TypeError):
        raise CannotRun(f"{path} is missing or damaged. Run `dvc repro`.") from None
    return [
        printable(f"{file} ({f'{source}, ' * bool(source)}{counted(count, 'problem')}) {reason}.")
        for file, source, licence, count in sources
        if (reason := conflict(licence, release))
    ]


def _conflict(source: Licence, release: Licence) -> str | None:
    terms = source.name.split() if _CREATIVE_COMMONS.fullmatch(source.name) else []
    if _FREE.fullmatch(source.name):
        return None
    if _PERMISSIVE.fullmatch(source.name):
        return "requires credit" if _FREE.fullmatch(release.name) else None
    if "nd" in terms:
        return "allows no derivatives, and every item is one"
    if "nc" in terms and "nc" not in release.name.split():
        return "allows only non-commercial use"
    if _COPYLEFT.fullmatch(source.name):
        return None if _continues(source, release) else "is share-alike: it must stay the licence"
    if terms or (source == release and source.name not in _SAYS_NOTHING):
        return None
    return "is not a licence that this check knows"


def _continues(source: Licence, release: Licence) -> bool:
    if source.name != release.name:
        return False
    # The Hub's names for some licences, such as `gfdl`, have no version.
    if source.version is None or release.version is None:
        return True
    if source.or_later or (source.name.startswith("cc ") and source.version >= 2):
        return release.version >= source.version
    return release.version == source.version
