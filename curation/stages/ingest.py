"""Files under raw/problems/ -> problems."""

from __future__ import annotations

from curation.errors import CannotRun
from curation.params import PARAMS, PROBLEMS, Params
from curation.records import Problem
from curation.sources import Settings, SettingsError, load_folder, parse_settings
from curation.stages.store import store


def source_settings(params: Params) -> Settings:
    try:
        return parse_settings(params.sources)
    except SettingsError as error:
        raise CannotRun(f"{PARAMS}: {error}") from None


def run(params: Params) -> None:
    store("ingest", Problem, load_folder(PROBLEMS, source_settings(params)))
