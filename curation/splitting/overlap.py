"""Which rows of another dataset belong to a family."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from curation.errors import CannotRun
from curation.items.placement import settled
from curation.items.records import Item
from curation.items.understanding import Refusal, understand
from curation.records import SetAside
from curation.sources import load_file, load_folder
from curation.statement.expr import Expr
from curation.statement.fingerprint import family_key
from curation.statement.model import Answer, Question

Entry = tuple[str, Question, Answer | None]


class Index:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._labels: dict[str, set[str]] = defaultdict(set)
        for label, question, answer in entries:
            self._labels[family_key(question.statement)].add(label)
            if question.constant and isinstance(answer, Expr):
                self._labels[family_key(settled(question, answer))].add(label)

    def labels_of(self, family: Sequence[Item]) -> list[str]:
        keys = {key for item in family for key in item.family_keys}
        return sorted({label for key in keys for label in self._labels.get(key, ())})


def index_of_files(paths: Sequence[Path]) -> tuple[Index, list[SetAside]]:
    entries: list[Entry] = []
    unread = []
    for path in paths:
        if not path.exists():
            raise CannotRun(f"There is no file or folder `{path}`.")
        folder = path / "data" if (path / "manifest.json").is_file() else path
        for row in load_folder(folder) if path.is_dir() else load_file(path):
            if isinstance(row, SetAside):
                unread.append(row)
            elif isinstance(reading := understand(row), Refusal):
                unread.append(reading.set_aside())
            else:
                entries += [(row.id, question, reading.answer) for question in reading.questions]
    return Index(entries), unread
