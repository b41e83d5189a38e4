"""A release's rows, from its folder or from the Hub."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Literal

from curation.scoring.files import read_key, rows_in
from curation.sources.source import brief
from curation.support.errors import CannotRun

SPLITS = ("train", "dev", "test")
_HUB_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Row:
    data_id: str
    problem: str
    type: Literal["bound", "relation"]
    # The test split withholds these.
    answer: str | None
    family: str | None
    solution: str | None
    solution_status: str | None


@dataclass(frozen=True, slots=True)
class Release:
    # A folder or, with a commit, a dataset on the Hub.
    name: str
    commit: str | None = None

    def rows(self, split: str) -> list[Row]:
        if split not in SPLITS:
            raise CannotRun(f"There is no split `{split}`. Choose from {', '.join(SPLITS)}.")
        names = [column.name for column in fields(Row)]
        found = rows_in(self._file(f"data/{split}.parquet"), *names)
        return [Row(*(cells[name] for name in names)) for _, cells in found]

    def _file(self, name: str) -> Path:
        if self.commit is None:
            if not (path := Path(self.name, name)).is_file():
                raise CannotRun(f"{path} is missing. Give a release's folder as `release`.")
            return path
        from huggingface_hub import hf_hub_download

        try:
            return Path(hf_hub_download(self.name, name, repo_type="dataset", revision=self.commit))
        except Exception as error:  # The client's errors share no base class.
            raise _unavailable(f"{name} of {self.name}", error) from None


def open_release(name: str, revision: str | None) -> Release:
    """The revision is resolved once, so that all splits come from one commit."""
    if revision is None:
        if not Path(name).is_dir():
            raise CannotRun(f"{name} is not a folder. For a dataset on the Hub, give `revision`.")
        return Release(name)
    from huggingface_hub import HfApi

    try:
        info = HfApi().dataset_info(name, revision=revision, timeout=_HUB_SECONDS)
    except Exception as error:  # As above.
        raise _unavailable(f"{name} at revision {revision}", error) from None
    return Release(name, info.sha or revision)


def with_key(rows: list[Row], key: Path) -> list[Row]:
    """The rows, with the answers that they withhold."""
    entries = {(item.data_id, item.problem): item.answer for item in read_key(key)}
    rows = [replace(r, answer=r.answer or entries.get((r.data_id, r.problem))) for r in rows]
    if lacking := [row.data_id for row in rows if not row.answer]:
        raise CannotRun(f"{key} is not this release's key: it lacks item {lacking[0]}.")
    return rows


def _unavailable(what: str, error: Exception) -> CannotRun:
    return CannotRun(f"The Hub did not give {what}: {type(error).__name__}: {brief(error, 160)}")
