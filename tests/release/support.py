"""Rerunning the release stage alone, in the current folder, on edited items."""

import json
from dataclasses import replace
from pathlib import Path

from curation.records.params import load_params
from curation.records.releases import path_of, read_record, write_record
from curation.stages import release
from tests.pipeline.support import lines

RELEASE, KEY = Path("processed/release"), Path("processed/key")
_ITEMS = Path("processed/stages/review/kept.jsonl")


def rebuild(edit=lambda item: item, **settings):
    """`edit` returns an item's JSON, or None to drop it."""
    _ITEMS.write_text("".join(json.dumps(i) + "\n" for i in map(edit, lines(_ITEMS)) if i))
    params = load_params()
    release.run(replace(params, release=replace(params.release, **settings)))
    return read_record(KEY / "record.json")


def in_split(split, **fields):
    return lambda item: item | fields if item["split"] == split else item


def publish(record):
    write_record(record, path_of(record.version))


def public_files():
    paths = [*RELEASE.rglob("*"), Path("processed/funnel.json")]
    return {str(path): path.read_bytes() for path in paths if path.is_file()}


def manifest():
    return json.loads((RELEASE / "manifest.json").read_text())


def card():
    return (RELEASE / "README.md").read_text()
