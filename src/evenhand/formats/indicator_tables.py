"""Reads indicators from any table, and from IndiTag's own file, which has no header."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.formats.decoding import (
    UNDECODABLE,
    UNDECODABLE_ADVICE,
    check_encoding,
    preview,
    read_lines,
)
from evenhand.formats.detection import detect_format
from evenhand.formats.options import InputFormat, ReadOptions
from evenhand.formats.rows import Rejection, Row, cell_text, find_column, listed
from evenhand.formats.source import NoteListener, Source, open_source
from evenhand.formats.tables import read_rows, row_word
from evenhand.slant.indicator import (
    CATEGORIES,
    LEAST_CONFIDENCE,
    LONGEST_TEXT,
    MOST_CONFIDENCE,
    Indicator,
)
from evenhand.slant.verification import label_speller
from evenhand.text.cells import unguarded

LABEL_NAMES = ("label", "leaning", "party")

_NAMES = {
    "text": ("text", "indicator"),
    "category": ("category",),
    "label": LABEL_NAMES,
    "weight": ("weight",),
    "confidence": ("confidence",),
}
_REQUIRED = ("text", "category", "label")
_INDITAG_COLUMNS = ("id", "text", "category", "label", "confidence")
_NO_NUMBER = ("", "na", "n/a", "#n/a", "nan", "none", "null")
# In 1,250 the comma might part thousands, so that is not read as a decimal comma.
_DECIMAL_COMMA = re.compile(r"0,\d+|\d+,(?!\d{3}$)\d+")
_MOST_WEIGHT = 1e6


def read_indicators(
    paths: Sequence[str], options: ReadOptions, *, on_note: NoteListener | None = None
) -> Iterator[Indicator | Rejection]:
    """A bad row yields a Rejection, and the others go on. A bad file raises InputError."""
    check_encoding(options.encoding)
    spell = label_speller()
    for path in paths:
        with open_source(path, on_note) as source:
            rows, word = _rows(source, options)
        for row in rows:
            if isinstance(row, Rejection):
                yield row
                continue
            try:
                yield _indicator(row.cells, spell)
            except InputError as error:
                yield Rejection(f"{source.name}: {word} {row.number} {error}")


def _rows(source: Source, options: ReadOptions) -> tuple[list[Row | Rejection], str]:
    """The rows with their cells under our own names, and what the format calls a row."""
    encoding = options.encoding
    kind = detect_format(
        source, given=options.input_format, encoding=encoding, default=InputFormat.CSV
    )
    if kind is not InputFormat.XLSX and _is_inditag(preview(source, encoding)):
        return list(_inditag_rows(source, encoding)), "line"
    expected = [name for names in _NAMES.values() for name in names]
    rows = list(read_rows(source, kind, encoding=encoding, sheet=options.sheet, expected=expected))
    columns = dict.fromkeys(name for row in rows if isinstance(row, Row) for name in row.cells)
    found = {field: find_column(columns, *names) for field, names in _NAMES.items()}
    if columns and (missing := [field for field in _REQUIRED if not found[field]]):
        raise source.error(
            f"has no column {listed(missing)}, only {listed(columns)}. Name the columns text, "
            "category and label. To make indicators from articles, use `build`."
        )
    renamed = [_renamed(row, found) if isinstance(row, Row) else row for row in rows]
    return renamed, row_word(kind)


def _renamed(row: Row, columns: dict[str, str | None]) -> Row:
    cells = {field: row.cells.get(column) for field, column in columns.items() if column}
    return Row(row.number, cells)


def _is_inditag(start: str) -> bool:
    """Whether a row in IndiTag's layout comes before any header. The first may be broken."""
    for line in start.splitlines():
        cells = line.split("\t")
        if find_column((cell.strip('" ') for cell in cells), "text", "indicator", "category"):
            return False
        if len(cells) > 3 and cells[0].strip().isdecimal() and _category(cells[2]):
            return True
    return False


def _inditag_rows(source: Source, encoding: str | None) -> Iterator[Row | Rejection]:
    # Its quotation marks belong to the texts, so a CSV reader would lose some.
    for number, line in enumerate(read_lines(source, encoding), start=1):
        cells = line.strip().split("\t")
        if UNDECODABLE in line:
            yield Rejection(f"{source.name}: line {number} {UNDECODABLE_ADVICE}")
        elif len(cells) > len(_INDITAG_COLUMNS):
            yield Rejection(
                f"{source.name}: line {number} has {len(cells)} cells. Give it only these: "
                f"{', '.join(_INDITAG_COLUMNS)}."
            )
        elif line.strip():
            yield Row(number, dict(zip(_INDITAG_COLUMNS, cells, strict=False)))


def _indicator(cells: dict[str, Any], spell: Callable[[str], str]) -> Indicator:
    text, named, label = (words_in(cells.get(field), field) for field in _REQUIRED)
    if not (category := _category(named)):
        raise InputError(f"has the category {listed([named])}. Use one of {listed(CATEGORIES)}.")
    weight = _number(cells, "weight", 0, _MOST_WEIGHT)
    confidence = _number(cells, "confidence", LEAST_CONFIDENCE, MOST_CONFIDENCE)
    return Indicator(text, category, spell(label), 1.0 if weight is None else weight, confidence)


def words_in(cell: object, field: str) -> str:
    """A cell that must hold a short text. The error's message follows the name of its row."""
    if isinstance(cell, dict | list):
        raise InputError(f"has {listed([str(cell)])} as its {field}. Give it a single one.")
    words = unguarded(" ".join(cell_text(cell).split()))
    if not words:
        raise InputError(f"has no {field}. Fill it in or remove the row.")
    if len(words) > LONGEST_TEXT:
        raise InputError(
            f"has a {field} of {len(words):,} characters. Shorten it to {LONGEST_TEXT:,}."
        )
    return words


def _category(name: str) -> str | None:
    spelled = "-".join(re.findall(r"[^\W_]+", name.replace("&", " and ").casefold()))
    return spelled if spelled in CATEGORIES else None


def _number(cells: dict[str, Any], field: str, least: float, most: float) -> float | None:
    written = cell_text(cells.get(field))
    if written.casefold() in _NO_NUMBER:
        return None
    try:
        number = float(written.replace(",", ".") if _DECIMAL_COMMA.fullmatch(written) else written)
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise InputError(
            f"has the {field} {listed([written])}. Give a number from {least} to {most:,.0f}, "
            "such as 1.5, or leave it empty."
        )
    return number
