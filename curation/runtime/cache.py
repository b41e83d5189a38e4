"""Results of per-problem steps, kept between runs in a folder that DVC and git know nothing of.

A cache only ever saves time. A damaged entry is a miss, and a damaged file is begun again. Each
step has a file, and `trim` keeps them all under one limit.

It is not built on diskcache, which checks no entry, and writes to the disk for each lookup in
order to know what was used last.
"""

from __future__ import annotations

import hashlib
import sqlite3
import time
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import accumulate
from pathlib import Path
from types import TracebackType
from typing import Self

from curation.support.errors import CannotRun

CACHE = Path(".cache")
_COMMIT_EVERY_SECONDS = 1.0
# Of the limit. To shrink a file is to copy it, so room is made for many runs at once.
_TRIM_TO = 0.8
# The uses stand apart, since SQLite would write a whole entry again to change one of its columns.
_TABLES = """
    CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, entry);
    CREATE TABLE IF NOT EXISTS uses (key BLOB PRIMARY KEY, time REAL) WITHOUT ROWID;
"""
_JOINED = "entries LEFT JOIN uses USING (key)"
# An entry with no record of a use is the oldest.
_USED = "CAST(ifnull(time, 0) AS REAL)"
# A damaged header can also make the file look read-only.
_DAMAGED = (
    sqlite3.SQLITE_CORRUPT,
    sqlite3.SQLITE_NOTADB,
    sqlite3.SQLITE_ERROR,
    sqlite3.SQLITE_READONLY,
)


class Cache:
    """One step's results, by input. `version` stands for its code and settings."""

    def __init__(self, step: str, version: str, folder: Path = CACHE) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._path = folder / f"{step}.sqlite"
        self._version = version.encode() + b"\0"
        self._database: sqlite3.Connection | None = None
        self._pending: dict[bytes, bytes] = {}
        self._used: dict[bytes, float] = {}
        self._saved = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        try:
            self.save()
        except CannotRun:
            if kind is None:  # Otherwise the run is ending already, as a rule for the same cause.
                raise
        finally:
            self._close()

    def get(self, given: bytes) -> bytes | None:
        key = _hash(given)
        entry = self._pending.get(key)
        if entry is None:
            with self._recovering():
                rows = self._open().execute("SELECT entry FROM entries WHERE key = ?", (key,))
                (entry,) = rows.fetchone() or (None,)
        if not isinstance(entry, bytes) or entry[:16] != self._check(key, value := entry[16:]):
            return None
        self._used[key] = time.time()
        return value

    def put(self, given: bytes, value: bytes) -> None:
        """It is saved within a second of the next call, so a kill loses little."""
        key = _hash(given)
        self._pending[key] = self._check(key, value) + value
        self._used[key] = time.time()
        if time.monotonic() - self._saved > _COMMIT_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        entries, uses = self._pending, self._used
        self._pending, self._used, self._saved = {}, {}, time.monotonic()
        for _ in range(2 if uses else 0):
            with self._recovering(), self._open() as database:
                database.executemany("REPLACE INTO entries VALUES (?, ?)", entries.items())
                database.executemany("REPLACE INTO uses VALUES (?, ?)", sorted(uses.items()))
                database.commit()
                return

    def uses(self) -> list[tuple[float, int]]:
        """When each entry was last used, and its size."""
        with self._recovering():
            size = "ifnull(length(entry), 0) + 80"  # Its row and its keys take about that.
            return self._open().execute(f"SELECT {_USED}, {size} FROM {_JOINED}").fetchall()
        return []

    def forget(self, until: float) -> None:
        """Drop what has not been used since, and give the space back."""
        with self._recovering():
            with self._open() as database:
                old = f"SELECT key FROM {_JOINED} WHERE {_USED} <= ?"
                database.execute(f"DELETE FROM entries WHERE key IN ({old})", (until,))
                database.execute("DELETE FROM uses WHERE time <= ?", (until,))
            if database.execute("PRAGMA freelist_count").fetchone()[0]:
                database.execute("VACUUM")

    def _check(self, key: bytes, value: bytes) -> bytes:
        """With the version in it, an entry of other code is a miss, and is written over."""
        return _hash(self._version + key + value)

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = sqlite3.connect(self._path, timeout=60)
            # What a power cut damages is found out, so there is no need to wait for the disk.
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.executescript(_TABLES)
        return self._database

    def _close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    @contextmanager
    def _recovering(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            self._close()
            # Damage to the schema can make SQLite's own message undecodable, and it has no code.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGED:
                raise CannotRun(f"{self._path} cannot be used: {error}.") from None
            self._path.unlink(missing_ok=True)
            self._path.with_suffix(".sqlite-journal").unlink(missing_ok=True)


def trim(megabytes: float, folder: Path = CACHE) -> int:
    """Keep the files under the limit: the least recently used entries go. Returns how many."""
    paths, limit = list(folder.glob("*.sqlite")), megabytes * 2**20
    on_disk = sum(path.stat().st_size for path in paths)
    if on_disk <= limit:
        return 0
    with ExitStack() as stack:
        caches = [stack.enter_context(Cache(path.stem, "", folder)) for path in paths]
        uses = sorted(use for cache in caches for use in cache.uses())
        sizes = list(accumulate((size for _, size in uses), initial=0))
        # A share of the entries' bytes, since the files also hold pages that are partly empty.
        dropped = bisect_left(sizes, sizes[-1] * (1 - _TRIM_TO * limit / on_disk))
        until = uses[dropped - 1][0] if dropped else 0.0
        for cache in caches:
            cache.forget(until)
    return sum(used <= until for used, _ in uses)


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]
