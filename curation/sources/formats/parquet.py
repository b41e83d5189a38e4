"""Parquet, streamed in small batches. A place's line is the row's number, from 1."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from curation.sources.columns import FORMALISED, NAMES, columns_of, plain
from curation.sources.limits import MB, ROW_CHARACTERS, STREAMED_FILE_BYTES, UNPACKED_BYTES
from curation.sources.settings import SourceSettings
from curation.sources.source import Fault, Row, Source, brief
from curation.sources.versions import format_column

_BATCH_ROWS = 64
_ROW_BYTES = 8 * ROW_CHARACTERS
_VALUES_PER_GROUP = 10_000_000


def rows(source: Source) -> Iterator[Row | Fault]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    source.require_size(STREAMED_FILE_BYTES)
    with source.path.open("rb") as stream:
        try:
            file = pq.ParquetFile(stream)
        except (pa.ArrowException, OSError, ValueError) as error:
            message = f"This is not a readable Parquet file: {brief(error, 120)}"
            raise Fault("broken_file", message) from error
        columns = used_columns(file.schema_arrow.names, source.settings)
        first = 1
        for index in range(file.num_row_groups):
            after = first + file.metadata.row_group(index).num_rows
            line = first
            try:
                size = _checked_size(file.metadata.row_group(index), columns, first)
                # One value that fills the group may be stored once and repeated in every row.
                step = max(1, min(_BATCH_ROWS, 32 * MB // max(size, 1)))
                for batch in file.iter_batches(step, [index], columns, use_threads=False):
                    if batch.nbytes > _ROW_BYTES * batch.num_rows:
                        message = (
                            f"Rows {line:,} to {after - 1:,} are not read: they start with rows "
                            f"of far more than {ROW_CHARACTERS:,} characters."
                        )
                        raise Fault("too_large", message, line)
                    for cells in _as_printed(batch).to_pylist():
                        yield Row(line, cells)
                        line += 1
            except Fault as fault:
                yield fault
            except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
                message = f"Rows {line:,} to {after - 1:,} are damaged: {brief(error, 120)}"
                yield Fault("broken_row", message, line)
            first = after


def used_columns(names: list[str], settings: SourceSettings) -> list[str]:
    """The columns worth reading. Datasets often carry far larger ones beside them."""
    if not columns_of("problem", names, settings.columns):
        raise Fault(
            "no_problem",
            f"There is no column named `{settings.columns.get('problem', 'problem')}` (found: "
            f"{brief(', '.join(names), 120)}). Map one with `columns` in params.yaml.",
        )
    used = {name for field in NAMES for name in columns_of(field, names, settings.columns)}
    filtered = {plain(name) for name in (*settings.where, *settings.contains, FORMALISED)}
    version = format_column(names, settings.columns)
    return [name for name in names if name in used or name == version or plain(name) in filtered]


def _as_printed(batch: Any) -> Any:
    """Widened to a Python float, a 32-bit 0.1 would become 0.10000000149011612."""
    import pyarrow as pa

    for index, column in enumerate(batch.schema):
        if pa.types.is_float32(column.type):
            wide = batch[index].cast(pa.string()).cast(pa.float64())
            batch = batch.set_column(index, column.name, wide)
    return batch


def _checked_size(group: Any, columns: list[str], first: int) -> int:
    chunks = (group.column(index) for index in range(group.num_columns))
    used = [chunk for chunk in chunks if chunk.path_in_schema.split(".")[0] in columns]
    size = sum(chunk.total_uncompressed_size for chunk in used)
    values = max((chunk.num_values for chunk in used), default=0)
    if size > min(UNPACKED_BYTES, _ROW_BYTES * max(group.num_rows, 1)) or (
        values > _VALUES_PER_GROUP
    ):
        raise Fault(
            "too_large",
            f"Rows {first:,} to {first + group.num_rows - 1:,} unpack to {size // MB:,} MB and "
            f"{values:,} values. The limits for a row group are {UNPACKED_BYTES // MB} MB and "
            f"{_VALUES_PER_GROUP:,} values, and a row may have {ROW_CHARACTERS:,} characters.",
            first,
        )
    return int(size)
