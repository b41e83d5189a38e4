"""Reading the earlier stages' files without holding them: by key, or in passing."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from curation.runtime.store import folder_of
from curation.support.jsonl import read_lines


class LineIndex:
    """Lines of JSON by key. Only their places are in memory."""

    def __init__(
        self, files: list[BinaryIO], key: Callable[[dict[str, Any]], Hashable | None]
    ) -> None:
        self._files = files
        # The file and the offset in one number, which takes a third of the memory of a pair.
        self._places: dict[Hashable, list[int]] = {}
        for number, file in enumerate(files):
            offset = 0
            for line in file:
                if line.strip() and (name := key(json.loads(line))) is not None:
                    self._places.setdefault(name, []).append(offset * len(files) + number)
                offset += len(line)

    def __iter__(self) -> Iterator[Hashable]:
        """The keys, in the order of their first lines."""
        return iter(self._places)

    def lines(self, name: Hashable) -> list[bytes]:
        found = []
        for place in self._places.get(name, ()):
            offset, number = divmod(place, len(self._files))
            self._files[number].seek(offset)
            found.append(self._files[number].readline())
        return found

    def rows(self, name: Hashable) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.lines(name)]


@contextmanager
def indexed(
    paths: Iterable[Path], key: Callable[[dict[str, Any]], Hashable | None]
) -> Iterator[LineIndex]:
    """A line whose key is None is left out."""
    with ExitStack() as files:
        yield LineIndex([files.enter_context(path.open("rb")) for path in paths], key)


def loss_rows(stages: Iterable[str], kind: str) -> Iterator[dict[str, Any]]:
    """`kind` is `set_aside` or `notes`."""
    return (row for stage in stages for row in read_lines(folder_of(stage) / f"{kind}.jsonl"))
