"""What editors, TeX and operating systems leave beside the sources. Nobody wrote it as a source."""

from __future__ import annotations

import re
from pathlib import Path

# These are everywhere, so they are not even mentioned.
_LITTER = re.compile(
    r"\.(?:DS_Store|git|gitattributes|gitignore|gitkeep|ipynb_checkpoints)"
    r"|Thumbs\.db|desktop\.ini|__MACOSX|(?:\._|~\$|\.~lock\.).*"
)
_BACKUP = re.compile(r".*(?:~|\.(?:bak\d*|backup|orig|rej|save|sw[nop]|tmp|wbk))|#.*#|\.#.*", re.I)
_BUILT = re.compile(
    r".*\.(?:aux|bbl|bcf|blg|dvi|fdb_latexmk|fls|idx|ilg|ind|lo[fgt]|nav|out|pre|run\.xml|snm"
    r"|synctex(?:\.gz|\(busy\))?|thm|toc|vrb|xdv)|_minted.*|\.obsidian|\.vscode",
    re.I,
)
_PRINTED_FROM = (".tex", ".md", ".docx")


def is_litter(path: Path) -> bool:
    return bool(_LITTER.fullmatch(path.name))


def is_notes(path: Path) -> bool:
    return bool(re.fullmatch(r"(?i)readme\.md|(?:readme|licen[cs]e|copying)(?:\.txt)?", path.name))


def is_leftover(path: Path) -> bool:
    """A PDF is one only beside its source. Alone, it holds problems that would be lost."""
    if path.suffix.lower() == ".pdf":
        return any(path.with_suffix(suffix).is_file() for suffix in _PRINTED_FROM)
    return bool(_BACKUP.fullmatch(path.name) or _BUILT.fullmatch(path.name))
