"""Reads any table row by row: CSV, TSV, a workbook, JSON, JSON Lines or Parquet."""

from collections.abc import Collection, Iterator

from evenhand.formats.decoding import check_encoding
from evenhand.formats.delimited import read_delimited
from evenhand.formats.detection import detect_format
from evenhand.formats.json_records import read_json, read_json_lines
from evenhand.formats.options import InputFormat
from evenhand.formats.rows import Rejection, Row, cell_text, find_column
from evenhand.formats.source import NoteListener, Source, open_source

__all__ = ["Rejection", "Row", "cell_text", "find_column", "read_rows", "read_table"]


def read_table(
    path: str,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    expected: Collection[str] = (),
    on_note: NoteListener | None = None,
) -> Iterator[Row | Rejection]:
    """The rows of a file, or of standard input for `-`. Raises InputError if it is unreadable.

    `expected` column names, any of which may be absent, help to find the separator, the sheet
    and the header under title rows. `on_note` hears of such choices.
    """
    check_encoding(encoding)
    with open_source(path, on_note) as source:
        kind = detect_format(source, given=None, encoding=encoding, default=InputFormat.CSV)
        yield from read_rows(source, kind, encoding=encoding, sheet=sheet, expected=expected)


def row_word(kind: InputFormat) -> str:
    """What a message calls a row of this format."""
    return {InputFormat.JSON: "record", InputFormat.JSONL: "line"}.get(kind, "row")


def read_rows(
    source: Source,
    kind: InputFormat,
    *,
    encoding: str | None,
    sheet: str | None,
    expected: Collection[str],
) -> Iterator[Row | Rejection]:
    match kind:
        case InputFormat.CSV | InputFormat.TSV | InputFormat.TEXT:
            rows = read_delimited(source, encoding=encoding, expected=expected)
        case InputFormat.JSON:
            rows = read_json(source, encoding=encoding, expected=expected)
        case InputFormat.JSONL:
            rows = read_json_lines(source, encoding=encoding, expected=expected)
        case InputFormat.XLSX:
            from evenhand.formats.workbook import read_workbook

            rows = read_workbook(source, sheet=sheet, expected=expected)
        case InputFormat.PARQUET:
            from evenhand.formats.parquet import read_parquet

            rows = read_parquet(source)
        case _:
            raise source.error(f"is {kind.upper()}, not a table. Give CSV, TSV, XLSX or JSON.")
    first = next(rows, None)
    if first is None:
        raise source.error("has no rows of data. Check that the export finished.")
    yield first
    yield from rows
