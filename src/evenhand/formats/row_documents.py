"""Makes a document of each row of a table."""

import datetime
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.grid import ONLY_COLUMN, is_blank
from evenhand.formats.options import InputFormat, ReadOptions
from evenhand.formats.rows import Rejection, Row, cell_text, find_column, listed, whole_characters
from evenhand.formats.source import Source
from evenhand.formats.tables import read_rows, row_word
from evenhand.text.document import Document

_BODY_NAMES = ("text", "content", "body", "article")
_TITLE_NAMES = ("headline", "title")
# Records differ in their keys, so this many may lack a text before the file is given up.
_PATIENCE = 1000


@dataclass(frozen=True, slots=True)
class _Columns:
    id: str | None
    title: str | None
    # In order of preference.
    bodies: tuple[str, ...]


def read_row_documents(
    source: Source, kind: InputFormat, options: ReadOptions
) -> Iterator[Document | Rejection]:
    wanted = options.text_column
    expected = (wanted,) if wanted else _BODY_NAMES + _TITLE_NAMES
    rows = read_rows(
        source, kind, encoding=options.encoding, sheet=options.sheet, expected=expected
    )
    word = row_word(kind)
    for row in _once_text_is_seen(source, rows, wanted):
        if isinstance(row, Rejection):
            yield row
            continue
        try:
            yield _document(source.name, row, wanted, f"{source.name}: {word} {row.number}")
        except InputError as error:
            yield Rejection(str(error))


def _once_text_is_seen(
    source: Source, rows: Iterator[Row | Rejection], wanted: str | None
) -> Iterator[Row | Rejection]:
    """A file with no text column gets one error, not one for each row."""
    held: list[Row | Rejection] = []
    names: dict[str, None] = {}
    for row in rows:
        if isinstance(row, Rejection):
            held.append(row)
        else:
            columns = _find_columns(tuple(row.cells), wanted)
            if columns.bodies or columns.title:
                yield from held
                yield row
                yield from rows
                return
            held.append(Row(row.number, {}))
            names |= dict.fromkeys(row.cells)
        if len(held) == _PATIENCE:
            break
    rejections = [row for row in held if isinstance(row, Rejection)]
    if len(rejections) == len(held):
        raise InputError(f"{rejections[0].message} No row of the file could be read.")
    missing = f"'{wanted}'" if wanted else f"named any of {listed(_BODY_NAMES + _TITLE_NAMES)}"
    advice = f"Give --text-column one of {listed(names)}." if names else "Add one."
    raise source.error(f"has no column {missing}. {advice}")


@lru_cache(maxsize=64)
def _find_columns(names: tuple[str, ...], wanted: str | None) -> _Columns:
    identifier = find_column(names, "id")
    if wanted:
        body = find_column(names, wanted)
        return _Columns(identifier, None, (body,) if body else ())
    if names == (ONLY_COLUMN,):
        return _Columns(None, None, names)
    bodies = tuple(filter(None, (find_column(names, name) for name in _BODY_NAMES)))
    return _Columns(identifier, find_column(names, *_TITLE_NAMES), bodies)


def _document(name: str, row: Row, wanted: str | None, place: str) -> Document:
    cells = row.cells
    columns = _find_columns(tuple(cells), wanted)
    body = next((column for column in columns.bodies if not is_blank(cells[column])), None)
    parts = {column: _text(cells, column, place) for column in (columns.title, body) if column}
    filled = [part for part in parts.values() if not is_blank(part)]
    if not filled:
        searched = [*columns.bodies, *parts] or [wanted or "text"]
        raise InputError(f"{place} has no text in {listed(searched)}. Fill it in or remove it.")
    text = f"{filled[0].strip()}\n\n{filled[1]}" if len(filled) == 2 else filled[0]
    limits.check_length(len(text), place)
    whole = whole_characters(text)

    identifier = cell_text(_json_safe(cells[columns.id])) if columns.id else ""
    used = {columns.id, *parts, *(column for column in columns.bodies if is_blank(cells[column]))}
    return Document(
        whole,
        id=identifier or f"{name}:{row.number}",
        metadata=_json_safe({column: cells[column] for column in cells if column not in used}),
        warnings=("Half of a character was replaced by U+FFFD.",) if whole != text else (),
        source=name,
        row=row.number,
    )


def _text(cells: dict[str, Any], column: str, place: str) -> str:
    value = _json_safe(cells[column]) if not isinstance(cells[column], str) else cells[column]
    if isinstance(value, dict | list | bool):
        raise InputError(
            f"{place} has {listed([str(value)])} in '{column}', which is not a text. "
            "Correct it, or give --text-column."
        )
    return value if isinstance(value, str) else cell_text(value)


def _json_safe(value: Any) -> Any:
    match value:
        case str():
            return whole_characters(value)
        case float() if not math.isfinite(value):
            return None
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return str(value)
        case dict():
            return {_json_safe(key): _json_safe(member) for key, member in value.items()}
        case list():
            return [_json_safe(member) for member in value]
    return value
