"""The XML parts of a .docx, and the formatting that its styles give."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, fromstring

from curation.sources.limits import MB, WORD_PART_BYTES
from curation.sources.source import Fault
from curation.support.zips import ZIP_ERRORS

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
# "Strict Open XML" is the same format under other names.
_STRICT = {
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}": W,
    "{http://purl.oclc.org/ooxml/officeDocument/math}": M,
}


class Package:
    def __init__(self, path: Path) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                # Word for the web calls it document2.xml.
                self.body = next(
                    body
                    for name in ("document", "document2")
                    for body in _part(archive, name).findall(f"{W}body")
                )
                self.numbering = _part(archive, "numbering")
                styles = _part(archive, "styles")
                notes = [*_part(archive, "footnotes"), *_part(archive, "endnotes")]
        except (*ZIP_ERRORS, ParseError, LookupError, StopIteration):
            raise Fault(
                "broken_file",
                "This is not a readable .docx document. If it is damaged, has a password or is "
                "in the older .doc format, open it in Word and save it again as .docx.",
            ) from None
        self._styles = {style.get(f"{W}styleId"): style for style in styles}
        self.notes = {(note.tag, note.get(f"{W}id")): note for note in notes}

    def styles(self, name: str | None) -> Iterator[Element]:
        """A style, and those that it is based on."""
        for _ in range(20):
            if name is None or (style := self._styles.get(name)) is None:
                return
            yield style
            name = value(style, "basedOn")


def value(element: Element, path: str, attribute: str = "val") -> str | None:
    """The value of a property such as `pPr/pStyle`. One that is merely present is ""."""
    found = element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(W + attribute, "")


def inherited(layers: list[Element], path: str, attribute: str = "val") -> str | None:
    values = (value(layer, path, attribute) for layer in layers)
    return next((found for found in values if found is not None), None)


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off", "none")


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    name = f"word/{name}.xml"
    if name not in archive.namelist():
        return Element("absent")
    if (size := archive.getinfo(name).file_size) > WORD_PART_BYTES:
        raise Fault(
            "too_large",
            f"The document's text unpacks to {size // MB:,} MB, and the limit is "
            f"{WORD_PART_BYTES // MB} MB. Split it into smaller files.",
        )
    with archive.open(name) as stream:
        root = fromstring(stream.read(WORD_PART_BYTES))
    if root.tag.startswith(tuple(_STRICT)):
        for element in root.iter():
            element.tag = _ordinary(element.tag)
            element.attrib = {_ordinary(key): text for key, text in element.attrib.items()}
    return root


def _ordinary(name: str) -> str:
    space, brace, local = name.partition("}")
    return _STRICT.get(space + brace, space + brace) + local
