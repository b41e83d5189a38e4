"""Word's equations -> LaTeX, through pandoc.

Pandoc is shown the equations alone, one a paragraph. Given a whole document, it passes over
objects, text boxes and the words of automatic numbers in silence, and says nothing of places.
"""

from __future__ import annotations

import io
import json
import re
import shutil
import subprocess
import zipfile
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, register_namespace, tostring

from curation.sources.limits import PANDOC_MB, PANDOC_SECONDS
from curation.sources.source import Fault, brief
from curation.sources.word.package import M, W

_BATCH = 500
_OUT_OF_MEMORY = 251
_INSTALL = (
    "Install pandoc 2.15 or newer (`apt install pandoc`, `brew install pandoc`), or this "
    "package's extra `word` (`pip install '.[word]'` in its checkout)."
)
_SCRIPTED = (f"{M}sSup", f"{M}sSub", f"{M}sSubSup")
_LAST_ATOM = re.compile(
    r"(?:(?:arc)?(?:sin|cos|tan|cot|sec|csc)h?|log|ln|lg|max|min|\d{1,99}(?:\.\d{1,99})?|\S)"
    r"['′]{0,3}\s{0,9}\Z"
)
_RELATIONS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    '<Relationship Id="r" Target="word/document.xml" Type="http://schemas.openxmlformats.org/'
    'officeDocument/2006/relationships/officeDocument"/></Relationships>'
)


def as_latex(equations: Sequence[Element]) -> list[str | None]:
    """None for an equation that did not come through whole."""
    found: list[str | None] = []
    for start in range(0, len(equations), _BATCH):
        batch = equations[start : start + _BATCH]
        written = _converted(batch)
        found += [_checked(equation, written.get(k, "")) for k, equation in enumerate(batch)]
    return found


def program() -> str | None:
    """The extra's copy comes first: who installs it wants the same version as their team."""
    spec = find_spec("pypandoc")
    bundled = spec and spec.origin and shutil.which(Path(spec.origin).parent / "files/pandoc")
    return str(bundled) if bundled else shutil.which("pandoc")


def _converted(equations: Sequence[Element]) -> dict[int, str]:
    document = Element(f"{W}document")
    body = SubElement(document, f"{W}body")
    for number, equation in enumerate(equations):
        paragraph = SubElement(body, f"{W}p")
        SubElement(SubElement(paragraph, f"{W}r"), f"{W}t").text = str(number)
        paragraph.append(_as_shown(equation))
    # Pandoc knows these two namespaces by their usual prefixes.
    register_namespace("w", W.strip("{}"))
    register_namespace("m", M.strip("{}"))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("_rels/.rels", _RELATIONS)
        archive.writestr("word/document.xml", tostring(document, "utf-8"))
    paragraphs = (block["c"] for block in json.loads(_pandoc(packed.getvalue()))["blocks"])
    return {int(p[0]["c"]): p[1]["c"][1] for p in paragraphs if len(p) == 2 and p[1]["t"] == "Math"}


def _as_shown(equation: Element) -> Element:
    """The box under a power often holds more than its base, unseen: `2a` and ² show 2a²."""
    for parent in reversed(list(equation.iter())):
        parent[:] = [part for child in parent for part in (*_before_the_base(child), child)]
    return equation


def _before_the_base(scripted: Element) -> list[Element]:
    """Takes all but the last symbol or structure out of a script's box."""
    box = scripted.find(f"{M}e") if scripted.tag in _SCRIPTED else None
    parts = [] if box is None else [part for part in box if "".join(part.itertext()).strip()]
    if box is None or not parts:
        return []
    *before, last = parts
    texts = last.findall(f"{M}t")
    if len(texts) == 1 and (atom := _LAST_ATOM.search(whole := texts[0].text or "")):
        texts[0].text = whole[: atom.start()]
        before += [deepcopy(last)] if atom.start() else []
        texts[0].text = atom[0]
    box[:] = [last]
    return before


def _pandoc(document: bytes) -> bytes:
    if not (pandoc := program()):
        raise Fault("pandoc_unavailable", f"Word's equations are read by pandoc. {_INSTALL}")
    command = [pandoc, "+RTS", f"-M{PANDOC_MB}m", "-RTS", "--sandbox", "--from=docx", "--to=json"]
    try:
        done = subprocess.run(command, input=document, capture_output=True, timeout=PANDOC_SECONDS)
    except subprocess.TimeoutExpired:
        message = f"Pandoc did not finish in {PANDOC_SECONDS} seconds."
        raise Fault("pandoc_unavailable", message) from None
    except OSError as error:
        message = f"Pandoc does not start: {error.strerror}. {_INSTALL}"
        raise Fault("pandoc_unavailable", message) from None
    if done.returncode == _OUT_OF_MEMORY:
        raise Fault("too_large", f"The equations take pandoc more than {PANDOC_MB} MB.")
    if done.returncode:
        # We wrote what it was given, so the fault is not the file's.
        said = brief(done.stderr.decode(errors="replace"), 100)
        raise Fault("pandoc_unavailable", f"Pandoc failed: `{said}`. {_INSTALL}")
    return done.stdout


def _checked(equation: Element, latex: str) -> str | None:
    """Pandoc leaves out what it does not know, so every typed digit and letter is looked for."""
    typed = "".join(text.text or "" for text in equation.iter(f"{M}t"))
    if not latex or Counter(re.findall(r"[0-9A-Za-z]", typed)) - Counter(latex):
        return None
    # A sum's hidden limits come as empty ones.
    return " ".join(re.sub(r"(?<!\\)[_^]\{\}", "", latex).split()).removesuffix("\\") or None
