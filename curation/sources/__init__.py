"""Files and Hub datasets -> problems. May import `ledger` and the layers below it.

Every row, broken line and unusable file comes out as a `Problem` or a `SetAside`; bad input never
raises. Only `parse_settings` and `check_patterns` do, with a `SettingsError` that names the key.
"""

from curation.sources.formats import SUFFIXES
from curation.sources.loading import check_patterns, load_file, load_folder, skipped_line
from curation.sources.rows import typed_problem
from curation.sources.settings import (
    HubDataset,
    Settings,
    SettingsError,
    SourceSettings,
    parse_settings,
)

__all__ = [
    "SUFFIXES",
    "HubDataset",
    "Settings",
    "SettingsError",
    "SourceSettings",
    "check_patterns",
    "load_file",
    "load_folder",
    "parse_settings",
    "skipped_line",
    "typed_problem",
]
