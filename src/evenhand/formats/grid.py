"""Finds the header in a grid of cells, and names the cells below it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from evenhand.formats import limits
from evenhand.formats.rows import Rejection, Row, cell_text, count_named, listed
from evenhand.formats.source import Source

# The header is looked for among this many filled rows.
SAMPLE_ROWS = 30
# The name that the column of a list without a header gets.
ONLY_COLUMN = "column 1"
# A row may leave off this many empty cells at its end.
_MOST_OMITTED = 100


@dataclass(frozen=True, slots=True)
class GridRow:
    number: int
    cells: Sequence[Any]

    @property
    def filled(self) -> list[int]:
        return [index for index, cell in enumerate(self.cells) if not is_blank(cell)]


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and (not cell or cell.isspace()))


def name_cells(
    source: Source, grid: Iterable[GridRow | Rejection], expected: Collection[str], *, strict: bool
) -> Iterator[Row | Rejection]:
    """With `strict`, a cell beyond the header means a stray separator, and rejects its row."""
    entries = (
        row for row in grid if isinstance(row, Rejection) or not all(map(is_blank, row.cells))
    )
    start = list(islice(entries, SAMPLE_ROWS))
    sample = [row for row in start if isinstance(row, GridRow)]
    if not sample:
        yield from chain(start, entries)
        return

    header = _find_header(sample, expected)
    columns = {index for row in sample for index in row.filled}
    if expected and len(columns) == 1 and not count_named(header.cells, expected):
        source.note(
            f"has one column and no known header, so row {sample[0].number} is read as data."
        )
        header = GridRow(0, [""] * columns.pop() + [ONLY_COLUMN])
    elif header is not sample[0]:
        source.note(f"the header is row {header.number}; the rows above it are not read.")
    if len(header.filled) > limits.COLUMNS:
        raise source.error(f"has over {limits.COLUMNS:,} columns, the limit. Leave some out.")
    names = _column_names(source, header)
    width = max(names) + 1

    for row in chain(start, entries):
        if isinstance(row, Rejection):
            yield row
        elif row.number <= header.number:
            continue
        elif strict and len(row.cells) > width and row.filled[-1] >= width:
            yield Rejection(
                f"{source.name}: row {row.number} has {row.filled[-1] + 1} cells, but the header "
                f"has {width}. Put quotes around a text that holds the separator."
            )
        elif strict and len(row.cells) + _MOST_OMITTED < width:
            yield Rejection(
                f"{source.name}: row {row.number} has only {len(row.cells)} of {width} cells. "
                "Complete it or remove it."
            )
        else:
            yield Row(row.number, _named(row, names))


def _find_header(sample: list[GridRow], expected: Collection[str]) -> GridRow:
    # Titles are narrower than the header, or stand apart from it. Rows of data do neither.
    candidates, widest, previous = [], 0, 0
    for row in sample:
        if len(row.filled) > widest or row.number > previous + 1:
            candidates.append(row)
        widest, previous = max(widest, len(row.filled)), row.number
    usual = Counter(row.filled[-1] for row in reversed(sample)).most_common(1)[0][0]

    def merit(row: GridRow) -> tuple[int, bool]:
        spans_the_data = row.filled[-1] >= usual and len(row.filled) * 2 >= widest
        return count_named(row.cells, expected), spans_the_data

    return max(candidates, key=merit)


def _column_names(source: Source, header: GridRow) -> dict[int, str]:
    names, seen = {}, Counter[str]()
    for index in header.filled:
        name = cell_text(header.cells[index]).lstrip("\ufeff")
        seen[name] += 1
        names[index] = name if seen[name] == 1 else f"{name} ({seen[name]})"
    if repeated := [name for name, count in seen.items() if count > 1]:
        source.note(f"the header repeats {listed(repeated)}; the later ones are numbered from (2).")
    return names


def _named(row: GridRow, names: dict[int, str]) -> dict[str, Any]:
    size = len(row.cells)
    cells = {name: row.cells[index] if index < size else "" for index, name in names.items()}
    for index, cell in enumerate(row.cells):
        if index not in names and not is_blank(cell):
            cells.setdefault(f"column {index + 1}", cell)
    return cells
