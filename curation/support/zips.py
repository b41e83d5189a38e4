"""Files inside .zip archives, under the names that places give them."""

from __future__ import annotations

import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

# What zipfile raises on an archive that is damaged, encrypted or packed in an unknown way.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


def is_archive(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def stored_bytes(path: Path) -> bytes:
    """Of a file, or of a member as a place names it: `book.zip/main.tex`. Empty if it is gone."""
    with suppress(*ZIP_ERRORS, OSError, KeyError):
        if not (outer := next(filter(is_archive, path.parents), None)):
            return path.read_bytes()
        with zipfile.ZipFile(outer) as archive:
            members = {member_name(member): member for member in archive.infolist()}
            member = members[path.relative_to(outer).as_posix()]
            with archive.open(member) as stream:
                return stream.read(member.file_size)
    return b""


def member_name(member: zipfile.ZipInfo) -> str:
    """Windows' tools write backslashes, and a Mac writes UTF-8 without saying so."""
    name = member.filename
    with suppress(UnicodeError):
        name = name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./")
