"""Results of per-problem steps, kept between runs in a folder that DVC and git know nothing of.

A cache only ever saves time. A damaged entry is a miss, and a damaged file is begun again.
"""

from __future__ import annotations

import hashlib
import sqlite3
import time
from pathlib import Path
from types import TracebackType
from typing import Self

from curation.support.errors import CannotRun

CACHE = Path(".cache")
_COMMIT_EVERY_SECONDS = 1.0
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
            try:
                rows = self._open().execute("SELECT entry FROM entries WHERE key = ?", (key,))
                (entry,) = rows.fetchone() or (None,)
            except (sqlite3.Error, UnicodeDecodeError) as error:
                self._recover(error)
        if not isinstance(entry, bytes):
            return None
        check, value = entry[:16], entry[16:]
        return value if check == self._check(key, value) else None

    def put(self, given: bytes, value: bytes) -> None:
        """It is saved within a second of the next call, so a kill loses little."""
        key = _hash(given)
        self._pending[key] = self._check(key, value) + value
        if time.monotonic() - self._saved > _COMMIT_EVERY_SECONDS:
            self.save()

    def save(self) -> None:
        entries, self._pending, self._saved = self._pending, {}, time.monotonic()
        for _ in range(2 if entries else 0):
            try:
                with self._open() as database:
                    database.executemany("REPLACE INTO entries VALUES (?, ?)", entries.items())
                return
            except (sqlite3.Error, UnicodeDecodeError) as error:
                self._recover(error)

    def _check(self, key: bytes, value: bytes) -> bytes:
        """With the version in it, an entry of other code is a miss, and is written over."""
        return _hash(self._version + key + value)

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            self._database = sqlite3.connect(self._path, timeout=60)
            # What a power cut damages is found out, so there is no need to wait for the disk.
            self._database.execute("PRAGMA synchronous = OFF")
            self._database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB UNIQUE, entry)")
        return self._database

    def _close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _recover(self, error: Exception) -> None:
        self._close()
        # Damage to the schema can make SQLite's own message undecodable, and then it has no code.
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF not in _DAMAGED:
            raise CannotRun(f"{self._path} cannot be used: {error}.") from None
        self._path.unlink(missing_ok=True)
        self._path.with_suffix(".sqlite-journal").unlink(missing_ok=True)


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:16]
