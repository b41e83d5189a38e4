"""A .zip, such as Overleaf's, unpacked within limits into a folder of its own."""

from __future__ import annotations

import errno
import re
import shutil
import stat
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath

from curation.sources.formats import SUFFIXES
from curation.sources.leftovers import is_leftover, is_litter, is_notes
from curation.sources.limits import (
    ARCHIVE_DEPTH,
    ARCHIVE_MEMBERS,
    ARCHIVE_RATIO,
    MB,
    UNPACKED_BYTES,
)
from curation.sources.source import Fault, Source, brief
from curation.support.zips import ZIP_ERRORS, is_archive, member_name

# What a LaTeX project holds beside its text. Styles are unpacked, for their macros.
STYLES = (".sty", ".cls")
_ACCESSORY = re.compile(
    r".*\.(?:sty|cls|clo|cfg|def|bib|bst|[bc]bx|ist|png|jpe?g|gif|svg|e?ps|pdf|pdf_tex|tikz|pgf"
    r"|asy|[ot]tf)|\.?latexmkrc|Makefile",
    re.IGNORECASE,
)


def unpack(source: Source, folder: Path) -> dict[str, Fault | None]:
    """Each member that is to be reported on, with its fault if it was not unpacked."""
    source.require_size(UNPACKED_BYTES)
    found: dict[str, Fault | None] = {}
    try:
        with zipfile.ZipFile(source.path) as archive:
            members = _members(archive)
            skipped = set(_skipped(list(map(member_name, members))))
            for member in members:
                name = member_name(member)
                if name not in skipped:
                    found[name] = _unpacked(archive, member, folder)
                elif name.endswith(STYLES):
                    _unpacked(archive, member, folder)
    except ZIP_ERRORS:
        raise Fault("broken_file", "This is not a readable .zip. Download it again.") from None
    return dict(sorted(found.items()))


def listed(path: Path) -> tuple[list[str], list[str]]:
    """The names of an archive's members, and of those that are skipped."""
    with suppress(*ZIP_ERRORS, OSError, Fault):
        if is_archive(path) and path.stat().st_size <= UNPACKED_BYTES:
            with zipfile.ZipFile(path) as archive:
                names = list(map(member_name, _members(archive)))
            return names, _skipped(names)
    return [], []


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = archive.infolist()
    size = sum(member.file_size for member in members)
    if len(members) > ARCHIVE_MEMBERS or size > UNPACKED_BYTES:
        raise Fault(
            "too_large",
            f"The archive has {len(members):,} files of {size // MB:,} MB, and the limits are "
            f"{ARCHIVE_MEMBERS:,} files and {UNPACKED_BYTES // MB} MB. Unpack it yourself.",
        )
    kept = []
    for member in members:
        name = member_name(member)
        parts = PurePosixPath(name).parts
        if name.startswith("/") or ".." in parts or re.match(r"[A-Za-z]:", name):
            message = f"The member `{brief(name)}` leads out of the archive, so none is unpacked."
            raise Fault("broken_file", message)
        if parts and not name.endswith("/") and not any(is_litter(Path(p)) for p in parts):
            kept.append(member)
    return kept


def _skipped(names: list[str]) -> list[str]:
    project = any(name.lower().endswith(".tex") for name in names)

    def skips(path: Path) -> bool:
        if project and (_ACCESSORY.fullmatch(path.name) or is_notes(path)):
            return True
        return path.suffix.lower() != ".pdf" and any(is_leftover(Path(p)) for p in path.parts)

    return [name for name in names if skips(Path(name))]


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo, folder: Path) -> Fault | None:
    name = PurePosixPath(member_name(member))
    if stat.S_ISLNK(member.external_attr >> 16):
        return Fault("unsupported_file", "A link in an archive is not followed.")
    if name.suffix.lower() == ".zip":
        return Fault("unsupported_file", "An archive inside an archive is not read. Unpack it.")
    if member.flag_bits & 1:
        return Fault("broken_file", "It has a password. Pack it again without one.")
    # Only for these does zipfile bound what it unpacks at a time.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return Fault("unsupported_file", "It is packed in an unusual way. Unpack it yourself.")
    if len(name.parts) > ARCHIVE_DEPTH:
        return Fault("too_large", f"It lies more than {ARCHIVE_DEPTH} folders deep.")
    if member.file_size > max(MB, ARCHIVE_RATIO * member.compress_size):
        return Fault("too_large", f"It unpacks to over {ARCHIVE_RATIO} times its packed size.")
    try:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with archive.open(member) as packed, (folder / name).open("xb") as file:
            if name.suffix.lower() in (*SUFFIXES, *STYLES):
                shutil.copyfileobj(packed, file)
    except (FileExistsError, NotADirectoryError):
        return Fault("broken_file", "The archive holds this name twice.")
    except OSError as error:
        if error.errno != errno.ENAMETOOLONG:
            raise
        return Fault("broken_file", "It cannot be unpacked: its name is too long.")
    except ZIP_ERRORS:
        (folder / name).unlink(missing_ok=True)
        return Fault("broken_file", "It is damaged. Download the archive again.")
    return None
