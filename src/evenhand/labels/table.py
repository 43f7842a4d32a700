"""Rows from any source, held column by column, and the report of what was wrong with them."""

import sys
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.errors import InputError
from evenhand.labels.arrays import Codes, Mask, encode
from evenhand.labels.records import RejectedRow
from evenhand.text.names import counted

MOST_COLUMNS = 2_000
_SHOWN = 8


@dataclass(frozen=True)
class Table:
    # Each row's number, as messages name it.
    numbers: Sequence[int]
    columns: Mapping[str, Sequence[Any]]
    # The file's name. None for rows given in Python.
    source: str | None = None
    unread: Sequence[RejectedRow] = ()

    def rows(self, chosen: Mask) -> list[int]:
        return [self.numbers[index] for index in chosen.nonzero()[0].tolist()]


# Mappings, or a pandas table, which is known by its methods so that pandas is not needed.
Rows = Table | Iterable[Any]


@dataclass
class Remarks:
    """Collects what the user must hear about a table."""

    source: str | None
    rejected: list[RejectedRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def reject(self, row: int, problem: str) -> None:
        self.rejected.append(RejectedRow(row, self._named(f"row {row}: {problem}")))

    def error(self, problem: str) -> InputError:
        return InputError(self._named(problem))

    def nothing_left(self) -> InputError:
        first = f" The first problem: {self.rejected[0].message}" if self.rejected else ""
        return self.error(f"no row holds a label that can be used. Check the columns.{first}")

    def closed(self) -> tuple[RejectedRow, ...]:
        """The rejected rows in order. A Python caller, who may not look at them, is warned."""
        rejected = tuple(sorted(self.rejected, key=lambda entry: entry.row or 0))
        if rejected and self.source is None:
            warnings.warn(
                f"{counted(len(rejected), 'row')} rejected; see `rejected` in the result. "
                f"The first is {rejected[0].message}",
                stacklevel=3,
            )
        return rejected

    def _named(self, message: str) -> str:
        return f"{self.source}: {message}" if self.source else message


def collect(
    rows: Iterable[tuple[int, Mapping[Any, Any]] | RejectedRow], source: str | None = None
) -> Table:
    numbers: list[int] = []
    columns: dict[str, list[Any]] = {}
    unread = []
    for entry in rows:
        if isinstance(entry, RejectedRow):
            unread.append(entry)
            continue
        number, cells = entry
        for key, cell in cells.items():
            column = columns.get(key)
            if column is None:
                if len(columns) == MOST_COLUMNS:
                    raise Remarks(source).error(
                        f"has over {MOST_COLUMNS:,} columns. Give one judgement a row."
                    )
                column = columns[key] = [None] * len(numbers)
            # Ids and texts repeat on many rows, and are kept once.
            column.append(sys.intern(cell) if type(cell) is str else cell)
        numbers.append(number)
        if len(cells) < len(columns):
            for column in columns.values():
                column.extend([None] * (len(numbers) - len(column)))
    return Table(numbers, {str(key): column for key, column in columns.items()}, source, unread)


def as_table(rows: Rows) -> Table:
    if isinstance(rows, Table):
        return rows
    if hasattr(rows, "iloc") and hasattr(rows, "columns"):
        return _from_pandas(rows)
    return collect((number, _mapping(row, number)) for number, row in enumerate(rows, start=1))


def _from_pandas(frame: Any) -> Table:
    if any(name is not None for name in frame.index.names):
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    columns = {
        str(name): column.to_numpy(dtype=object, na_value=None).tolist()
        for name, column in frame.items()
    }
    return Table(range(1, len(frame) + 1), columns)


def _mapping(row: object, number: int) -> Mapping[Any, Any]:
    if not isinstance(row, Mapping):
        raise InputError(
            f"row {number} is a {type(row).__name__}. Give a pandas table, or rows such as "
            '{"item": 1, "annotator": "ana", "label": "yes"}.'
        )
    return row


def text_of(cell: object) -> str:
    """A cell as an id or a label. Empty for a missing value."""
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or cell != cell:
        return ""
    return str(cell).removesuffix(".0")


def plain(text: str) -> str:
    """The form under which spellings of one label or group are the same."""
    words = unicodedata.normalize("NFKC", text).casefold().split()
    return " ".join(words).removesuffix(".")


def encode_cells(cells: Sequence[Any]) -> tuple[Codes, list[str]]:
    """As `encode`, by the cells' text, which is worked out once for each distinct cell."""
    try:
        codes, distinct = encode(cells)
    except TypeError:
        # Lists from JSON cannot be hashed. One that holds a single value stands for it.
        return encode(text_of(c[0] if isinstance(c, list) and len(c) == 1 else c) for c in cells)
    merged, texts = encode(map(text_of, distinct))
    return merged[codes], texts


def some(values: Iterable[object]) -> str:
    """The first few values, for a message."""
    shown = [f"'{value[:40]}'" if isinstance(value, str) else str(value) for value in values]
    more = f" and {len(shown) - _SHOWN:,} more" if shown[_SHOWN:] else ""
    return ", ".join(shown[:_SHOWN]) + more
