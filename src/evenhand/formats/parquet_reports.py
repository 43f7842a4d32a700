"""Writes reports as Parquet: a row a report, with the keys of the JSON as nested columns."""

import json
import types
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import is_dataclass
from typing import IO, Any, Literal, Union, get_args, get_origin, get_type_hints

import pyarrow as pa
import pyarrow.parquet as pq

from evenhand.checker.report import Report
from evenhand.formats.parquet import JSON_COLUMNS

# Their keys differ from row to row or from run to run, and a column has one type.
_FREE_FORM = ("metadata", "models")
_SCALARS = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), str: pa.string()}
# Reports become columns a few at a time, since columns take far less memory than records.
_BATCH_CHARACTERS = 200_000
_GROUP_BYTES = 32_000_000
_ROW_OVERHEAD = 500


def write_parquet(reports: Iterable[Report], stream: IO[bytes]) -> None:
    schema = _schema()
    group: list[pa.RecordBatch] = []
    size = 0
    with pq.ParquetWriter(stream, schema, compression="zstd") as writer:
        for rows in _batches(reports):
            group.append(_columns(rows, schema))
            size += group[-1].nbytes
            if size >= _GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def _batches(reports: Iterable[Report]) -> Iterator[list[dict[str, Any]]]:
    rows, size = [], 0
    for report in reports:
        row = report.to_dict()
        rows.append(row | {name: json.dumps(row[name]) for name in _FREE_FORM})
        size += len(report.text) + len(rows[-1]["metadata"]) + _ROW_OVERHEAD
        if size >= _BATCH_CHARACTERS:
            yield rows
            rows, size = [], 0
    if rows:
        yield rows


def _columns(rows: list[dict[str, Any]], schema: pa.Schema) -> pa.RecordBatch:
    try:
        return pa.RecordBatch.from_pylist(rows, schema)
    except UnicodeEncodeError:
        # A file's name need not be valid text, and Parquet's strings must be.
        mended = json.dumps(rows, ensure_ascii=False).encode(errors="replace")
        return pa.RecordBatch.from_pylist(json.loads(mended), schema)


def _schema() -> pa.Schema:
    columns = {
        name: pa.string() if name in _FREE_FORM else _column_type(hint)
        for name, hint in get_type_hints(Report).items()
    }
    return pa.schema(columns, metadata={JSON_COLUMNS: json.dumps(_FREE_FORM)})


def _column_type(hint: Any) -> pa.DataType:
    """Follows the records' own annotations, so that a new field becomes a column."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        (filled,) = (argument for argument in arguments if argument is not types.NoneType)
        return _column_type(filled)
    if origin is Literal:
        return _column_type(type(arguments[0]))
    if origin is tuple:
        return pa.list_(_column_type(arguments[0]))
    if origin is Mapping:
        return pa.map_(*map(_column_type, arguments))
    if is_dataclass(hint):
        return pa.struct([(name, _column_type(one)) for name, one in get_type_hints(hint).items()])
    return _SCALARS[hint]
