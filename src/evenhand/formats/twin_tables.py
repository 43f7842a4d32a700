"""Reads the tables that twins are made with: a user's terms, and rows to flip."""

import math
from collections.abc import Iterator

from evenhand.counterfactuals.flipping import Item
from evenhand.counterfactuals.own_terms import with_own_terms
from evenhand.counterfactuals.vocabulary import Vocabulary
from evenhand.errors import InputError
from evenhand.formats.detection import detect_format
from evenhand.formats.options import InputFormat, ReadOptions
from evenhand.formats.rows import Rejection, Row, cell_text, find_column, listed
from evenhand.formats.source import NoteListener, open_source
from evenhand.formats.tables import read_rows, read_table


def read_terms(path: str, *, on_note: NoteListener | None = None) -> Vocabulary:
    """The shipped vocabulary with a file's terms added. Any bad row is an error."""
    rows = []
    for row in read_table(path, on_note=on_note):
        if isinstance(row, Rejection):
            raise InputError(row.message)
        cells = {name: cell_text(cell) for name, cell in row.cells.items()}
        rows.append((f"{path}: row {row.number}", cells))
    return with_own_terms(rows)


def read_items(
    path: str, column: str, options: ReadOptions, *, on_note: NoteListener | None = None
) -> Iterator[Item | Rejection]:
    """The rows of a table, which needs the column but no text."""
    with open_source(path, on_note) as source:
        encoding = options.encoding
        kind = detect_format(
            source, given=options.input_format, encoding=encoding, default=InputFormat.CSV
        )
        rows = [*read_rows(source, kind, encoding=encoding, sheet=options.sheet, expected=[column])]
    names = dict.fromkeys(name for row in rows if isinstance(row, Row) for name in row.cells)
    if names and not find_column(names, column):
        raise source.error(f"has no column '{column}'. Give --flip one of {listed(names)}.")
    for row in rows:
        yield row if isinstance(row, Rejection) else _item(source.name, row, column)


def _item(name: str, row: Row, wanted: str) -> Item | Rejection:
    cells = {column: _plain(cell) for column, cell in row.cells.items()}
    column = find_column(cells, wanted)
    if column is None or isinstance(cells[column], dict | list):
        return Rejection(f"{name}: row {row.number} has no single '{wanted}'. Give it one value.")
    id_column = find_column(cells.keys() - {column}, "id")
    identifier = cell_text(cells.pop(id_column)) if id_column else ""
    return Item(id=identifier or f"{name}:{row.number}", cells=cells, column=column)


def _plain(cell: object) -> object:
    """A cell that JSON can hold, with 7 for a spreadsheet's 7.0."""
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else cell if math.isfinite(cell) else None
    return cell if isinstance(cell, str | int | list | dict | None) else cell_text(cell)
