"""One module for each file format. Heavy libraries are imported when their format is met."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from curation.sources.formats import delimited, docx, json_rows, markdown, parquet, tex, text, xlsx
from curation.sources.source import Fault, Row, Source

FORMATS: dict[str, Callable[[Source], Iterator[Row | Fault]]] = {
    ".md": markdown.rows,
    ".markdown": markdown.rows,
    ".tex": tex.rows,
    ".txt": text.rows,
    ".docx": docx.rows,
    ".json": json_rows.document,
    ".jsonl": json_rows.by_line,
    ".ndjson": json_rows.by_line,
    ".csv": delimited.rows,
    ".tsv": delimited.rows,
    ".xlsx": xlsx.rows,
    ".parquet": parquet.rows,
}
# An archive is read as a folder is.
SUFFIXES = (*FORMATS, ".zip")
_SAVE_AS_WORD = (
    "Only .docx is read. Save it as that in Word or LibreOffice, or run "
    "`soffice --headless --convert-to docx FILE`, and look its equations over."
)
# Formats that hold problems, but are not read.
CONVERSIONS = {
    ".pdf": "A PDF keeps the look of its formulas, not their structure. Use the .tex or .docx "
    "that it was made from. Failing that, convert it to Markdown or LaTeX with a reader of "
    "formulas, such as Mathpix or Marker, and compare every formula with the page.",
    **dict.fromkeys((".doc", ".docm", ".odt", ".rtf"), _SAVE_AS_WORD),
    ".pages": "Only .docx is read. In Pages, choose File > Export To > Word.",
}
BINARY_SUFFIXES = (".docx", ".xlsx", ".parquet")
