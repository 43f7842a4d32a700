"""Reads a Parquet file a few rows at a time."""

import base64
import datetime
import json
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand.formats import limits
from evenhand.formats.archive import damaged
from evenhand.formats.rows import Rejection, Row, listed
from evenhand.formats.source import Source

# Under this key, a file's own metadata lists the columns whose strings are JSON.
JSON_COLUMNS = b"evenhand.json_columns"

_BATCH_ROWS = 32
_BUFFER_BYTES = 1 << 20
# What pandas calls an index that has no name.
_INDEX_PREFIX = "__index_level_"
_BAD_VALUE = (ValueError, OverflowError, KeyError, RecursionError, pa.ArrowException)


def read_parquet(source: Source) -> Iterator[Row | Rejection]:
    with source.seekable() as stream:
        try:
            file = pq.ParquetFile(stream, buffer_size=_BUFFER_BYTES, pre_buffer=False)
            _check_size(source, file)
            encoded = set(json.loads((file.metadata.metadata or {}).get(JSON_COLUMNS, "[]")))
            number = 0
            for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
                for cells in _records(batch, encoded):
                    number += 1
                    source.set_share(number / max(file.metadata.num_rows, number))
                    if isinstance(cells, dict):
                        yield Row(number, cells)
                    else:
                        yield Rejection(
                            f"{source.name}: row {number} has a value that cannot be read "
                            f"({listed([str(cells)])}). Correct it or remove the row."
                        )
        except (OSError, TypeError, *_BAD_VALUE) as error:
            raise damaged(source) from error


def _check_size(source: Source, file: pq.ParquetFile) -> None:
    for index in range(file.num_row_groups):
        # On a damaged footer, `column` below ends the process. Asking for no rows raises instead.
        next(file.reader.iter_batches(0, [index], use_threads=False), None)
        group = file.metadata.row_group(index)
        # A run of equal values is stored as one, and unpacks to eight bytes each.
        values = sum(group.column(at).num_values for at in range(group.num_columns))
        if (
            max(group.total_byte_size, 8 * values)
            > max(group.num_rows, 1) * limits.PARQUET_ROW_BYTES
        ):
            raise source.error(
                f"has rows that unpack to over {limits.PARQUET_ROW_BYTES // 10**6} MB, the limit. "
                "Leave out its large columns."
            )


def _records(batch: pa.RecordBatch, encoded: set[str]) -> list[dict[str, Any] | Exception]:
    try:
        return [
            {
                name: json.loads(value) if name in encoded and value else _plain(value)
                for name, value in record.items()
                if not name.startswith(_INDEX_PREFIX)
            }
            for record in _in_microseconds(batch).to_pylist(maps_as_pydicts="strict")
        ]
    except _BAD_VALUE as error:
        if len(batch) == 1:
            return [error]
        return [one for at in range(len(batch)) for one in _records(batch.slice(at, 1), encoded)]


def _in_microseconds(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Python's own times hold no nanoseconds."""
    for index, field in enumerate(batch.schema):
        if pa.types.is_timestamp(field.type) and field.type.unit == "ns":
            column = batch.column(index).cast(pa.timestamp("us", field.type.tz), safe=False)
            batch = batch.set_column(index, field.name, column)
    return batch


def _plain(value: Any) -> Any:
    """A value as the other readers of tables would give it."""
    match value:
        case None | str() | int() | float() | datetime.date() | datetime.time():
            return value
        case dict():
            return {str(_plain(key)): _plain(member) for key, member in value.items()}
        case list() | tuple():
            return [_plain(member) for member in value]
        case bytes():
            # Some writers do not mark their strings as such.
            try:
                return value.decode()
            except UnicodeDecodeError:
                return base64.b64encode(value).decode()
    return str(value)
