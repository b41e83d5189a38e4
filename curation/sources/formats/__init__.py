"""One module for each file format. Heavy libraries are imported when their format is met."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from curation.sources.formats import delimited, json_rows, markdown, parquet, tex, xlsx
from curation.sources.source import Fault, Row, Source

FORMATS: dict[str, Callable[[Source], Iterator[Row | Fault]]] = {
    ".md": markdown.rows,
    ".markdown": markdown.rows,
    ".tex": tex.rows,
    ".json": json_rows.document,
    ".jsonl": json_rows.by_line,
    ".ndjson": json_rows.by_line,
    ".csv": delimited.rows,
    ".tsv": delimited.rows,
    ".xlsx": xlsx.rows,
    ".parquet": parquet.rows,
}
SUFFIXES = tuple(FORMATS)
BINARY_SUFFIXES = (".xlsx", ".parquet")
