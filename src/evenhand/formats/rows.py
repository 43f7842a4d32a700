"""A row of a table, and how its columns are named."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from evenhand.text.names import column_key

_LONGEST_NAME = 200
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Row:
    # The row as a spreadsheet shows it, the line of JSON Lines, or the record of JSON, from 1.
    number: int
    cells: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Rejection:
    """A row, or with `whole_file` a file or the rest of it, that was not read."""

    message: str
    whole_file: bool = False


def find_column(columns: Iterable[str], *names: str) -> str | None:
    """The column called by the earliest of `names`, whatever its case, spacing or BOM."""
    columns = list(columns)
    by_key = {column_key(column): column for column in reversed(columns)}
    for name in names:
        if name in columns:
            return name
        if column_key(name) in by_key:
            return by_key[column_key(name)]
    return None


def count_named(cells: Iterable[object], names: Collection[str]) -> int:
    """How many of `names` stand among the cells."""
    keys = {
        column_key(cell) for cell in cells if isinstance(cell, str) and len(cell) <= _LONGEST_NAME
    }
    return len(keys & {column_key(name) for name in names})


def cell_text(value: object) -> str:
    """A cell as a label or an id: trimmed, empty for null or NaN, and 7 for a spreadsheet's 7.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None or value != value else str(value).strip()


def whole_characters(text: str) -> str:
    """JSON can spell half an emoji, as a text cut to length often does. UTF-8 cannot."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def listed(names: Iterable[str], *, most: int = 12) -> str:
    """Names for a message, cut to a readable length."""
    names = list(names)
    shown = ", ".join(f"'{name[:40]}…'" if name[40:] else f"'{name}'" for name in names[:most])
    return f"{shown} and {len(names) - most} more" if names[most:] else shown
