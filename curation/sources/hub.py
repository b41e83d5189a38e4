"""A dataset on the Hugging Face Hub, streamed at a pinned revision."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from curation.records.problems import Problem, SetAside
from curation.sources.formats.parquet import used_columns
from curation.sources.rows import records
from curation.sources.settings import HubDataset, SourceSettings
from curation.sources.source import Fault, Row, brief

_TIMEOUT_SECONDS = 30


def load_hub(entry: HubDataset, defaults: SourceSettings) -> Iterator[Problem | SetAside]:
    settings = defaults.overlaid(entry.settings)
    settings = replace(
        settings,
        via=settings.via or settings.source or entry.dataset,
        # Somebody else's `split: test` must not put public problems into our test split,
        # and their `format` is not ours.
        columns={"split": "", "format": "", **settings.columns},
    )
    stem = "/".join(filter(None, (entry.dataset, entry.config, entry.data_files, entry.hub_split)))
    return records(_rows(entry, settings), f"hub:{stem}@{entry.revision}", stem, settings)


def _rows(entry: HubDataset, settings: SourceSettings) -> Iterator[Row | Fault]:
    line = 0
    try:
        stream = _open(entry)
        if stream.column_names:
            stream = stream.select_columns(used_columns(stream.column_names, settings))
        for line, cells in enumerate(stream, 1):
            yield Row(line, cells)
    except Fault:
        raise
    except Exception as error:  # The client's errors share no base class.
        raise Fault("hub_unavailable", _explained(error, entry, line), line + 1) from error
    if not line:
        raise Fault("empty_file", "The split has no rows.")


def _open(entry: HubDataset) -> Any:
    import datasets
    from huggingface_hub import HfApi

    # Offline, and after most errors, `datasets` falls back on its newest cached copy, whatever the
    # revision. So we resolve the revision first, stream, and check what the files' addresses say.
    info = HfApi().dataset_info(entry.dataset, revision=entry.revision, timeout=_TIMEOUT_SECONDS)
    builder = datasets.load_dataset_builder(
        entry.dataset,
        entry.config,
        data_files={entry.hub_split: entry.data_files} if entry.data_files else None,
        revision=info.sha,
    )
    files = (builder.config.data_files or {}).get(entry.hub_split)
    if builder.config.data_files and files is None:
        names = brief(", ".join(map(str, builder.config.data_files)), 120)
        message = (
            f"The dataset has no split `{entry.hub_split}`. Set `hub_split` to one of: {names}."
        )
        raise Fault("hub_unavailable", message)
    if not files or not all(f"@{info.sha}/" in str(file) for file in files):
        raise Fault(
            "hub_unavailable",
            f"The Hub did not give the files of revision {entry.revision}, and a cached copy may "
            "be of another. Run again when the Hub answers.",
        )
    return builder.as_streaming_dataset(split=entry.hub_split)


def _explained(error: Exception, entry: HubDataset, rows_read: int) -> str:
    kind = type(error).__name__
    causes = {
        "RevisionNotFoundError": f"it has no revision {entry.revision}",
        "RepositoryNotFoundError": "it does not exist, or is private and HF_TOKEN is not set",
        "GatedRepoError": "it is gated: accept its terms on the Hub, and set HF_TOKEN",
        "OfflineModeIsEnabled": "HF_HUB_OFFLINE is set, and a cached copy may be another revision",
    }
    if entry.data_files:
        causes["FileNotFoundError"] = f"it has no file `{brief(entry.data_files)}`"
    # Addresses and request ids would make the stage's output differ from run to run.
    detail = re.sub(r"\S*(?:://|/\S+/)\S*|\(Request ID[^)]*\)", "", str(error).split("\n")[0])
    cause = causes.get(kind, f"{kind}: {brief(detail, 160).rstrip('.')}")
    where = f" after row {rows_read:,}" if rows_read else ""
    return f"{entry.dataset} could not be read{where}: {cause}."
