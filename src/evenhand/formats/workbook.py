"""Reads one sheet of an XLSX, XLSB, XLS or ODS workbook."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice

import python_calamine as calamine

from evenhand.formats import limits
from evenhand.formats.archive import damaged, encrypted, open_archive, read_part
from evenhand.formats.grid import SAMPLE_ROWS, GridRow, name_cells
from evenhand.formats.rows import Rejection, Row, count_named, find_column, listed
from evenhand.formats.source import Source
from evenhand.formats.trial import try_opening

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?\br="([A-Z]{1,3})(\d{1,10})"[^<>]*+(?<!/)>')
# Longer than any cell's tag, so that a tag cut by a chunk's end is seen whole in the next.
_OVERLAP_BYTES = 256


def read_workbook(
    source: Source, *, sheet: str | None, expected: Collection[str]
) -> Iterator[Row | Rejection]:
    data = source.read_all()
    if archive := open_archive(source, data):
        if "word/document.xml" in archive.namelist():
            raise source.error("looks like DOCX. Rename it, or give --input-format docx.")
        _check_extent(source, archive)
    try_opening(source, data, "workbook")
    with _explaining_failure(source):
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        chosen = _named_sheet(source, book, sheet) if sheet else _best_sheet(source, book, expected)
    return name_cells(source, _grid(source, chosen, len(data)), expected, strict=False)


@contextmanager
def _explaining_failure(source: Source) -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise encrypted(source) from error
    except BaseException as error:
        # A panic in the library's Rust code has a class that cannot be imported.
        is_panic = type(error).__name__ == "PanicException"
        if is_panic or isinstance(error, calamine.CalamineError | OSError | ValueError):
            raise damaged(source) from error
        raise


def _check_extent(source: Source, archive: zipfile.ZipFile) -> None:
    """The library sets aside memory for every cell up to the furthest filled one."""
    for name in archive.namelist():
        letters, height, tail = {b"A"}, 0, b""
        for chunk in read_part(source, archive, name):
            cells = _FILLED_CELL.findall(tail + chunk) if name.endswith(".xml") else []
            letters.update(column for column, _ in cells)
            height = max([height, *(int(row) for _, row in cells)])
            tail = chunk[-_OVERLAP_BYTES:]
        last = max(letters, key=lambda column: (len(column), column))
        width = sum((letter - ord("@")) * 26**place for place, letter in enumerate(last[::-1]))
        if width * height > limits.SHEET_CELLS:
            raise source.error(
                f"has a sheet that reaches cell {last.decode()}{height}, over the limit of "
                f"{limits.SHEET_CELLS:,} cells. Clear stray cells, or save it as CSV."
            )


def _named_sheet(
    source: Source, book: calamine.CalamineWorkbook, wanted: str
) -> calamine.CalamineSheet:
    name = find_column(book.sheet_names, wanted)
    if name is None:
        raise source.error(
            f"has no sheet '{wanted}'. Give --sheet one of {listed(book.sheet_names)}."
        )
    return book.get_sheet_by_name(name)


def _best_sheet(
    source: Source, book: calamine.CalamineWorkbook, expected: Collection[str]
) -> calamine.CalamineSheet:
    """The first visible sheet among those with the most expected columns."""
    best, best_merit, filled = None, (False, -1), []
    for entry in book.sheets_metadata:
        if entry.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(entry.name)
        if sheet.start is None:
            continue
        filled.append(entry.name)
        rows = islice(sheet.iter_rows(), sheet.start[0] + SAMPLE_ROWS)
        named = max(count_named(cells, expected) for cells in rows)
        merit = (entry.visible == calamine.SheetVisibleEnum.Visible, named)
        if merit > best_merit:
            best, best_merit = sheet, merit
    if best is None:
        raise source.error("is empty. Check that the table was saved.")
    if others := [name for name in filled if name != best.name]:
        source.note(f"sheet '{best.name}' is read, and not {listed(others)}. Choose with --sheet.")
    return best


def _grid(source: Source, sheet: calamine.CalamineSheet, size: int) -> Iterator[GridRow]:
    if sheet.end is None:
        return
    height = sheet.end[0] + 1
    with _explaining_failure(source):
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            source.backlog = size * (height - number) // height
            yield GridRow(number, [_as_typed(cell) for cell in cells])


def _as_typed(cell: object) -> object:
    """A workbook stores 7 as 7.0."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell
