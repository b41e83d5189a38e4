"""Lines of JSON by key, left on disk: a large corpus's records would fill the memory."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from curation.support.jsonl import Row, loads

# A line whose key is None is left out.
Key = Callable[[Row], Hashable | None]


class LineIndex:
    """Where the lines of each key are in one file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets: dict[Hashable, list[int]] = {}

    def scan(self, key: Key) -> Iterator[Row]:
        """Each row of the file, as it is indexed. Look nothing up before the last."""
        offset = 0
        for line in self._file:
            if line.strip() and (name := key(row := loads(line))) is not None:
                self._offsets.setdefault(name, []).append(offset)
                yield row
            offset += len(line)

    def append(self, name: Hashable, line: bytes) -> None:
        self._offsets.setdefault(name, []).append(self._file.seek(0, os.SEEK_END))
        self._file.write(line)

    def __iter__(self) -> Iterator[Hashable]:
        """The keys, in the order of their first lines."""
        return iter(self._offsets)

    def lines(self, name: Hashable) -> list[bytes]:
        found = []
        for offset in self._offsets.get(name, ()):
            self._file.seek(offset)
            found.append(self._file.readline())
        return found

    def rows(self, name: Hashable) -> list[Row]:
        return list(map(loads, self.lines(name)))


@contextmanager
def indexed(path: Path | None, key: Key) -> Iterator[LineIndex]:
    """Without a path, it is empty."""
    with (path or Path(os.devnull)).open("rb") as file:
        index = LineIndex(file)
        for _ in index.scan(key):
            pass
        yield index
