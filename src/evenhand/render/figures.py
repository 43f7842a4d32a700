"""Numbers, intervals and tables as plain text and CSV. Every line ends in a line break."""

import csv
import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from evenhand.labels.records import Estimate
from evenhand.render.escape import for_spreadsheet, for_terminal

ABSENT = "–"
_WIDTH = 100
# A longer cell pushes the rest of its own row aside, and no other.
_WIDEST_COLUMN = 48


def figure(value: float | None, form: str = ".2f") -> str:
    return ABSENT if value is None else format(value, form.replace(".", "z."))


def with_interval(estimate: Estimate, form: str = ".3f") -> str:
    if estimate.low is None:
        return figure(estimate.value, form)
    ends = f"{figure(estimate.low, form)} to {figure(estimate.high, form)}"
    return f"{figure(estimate.value, form)} ({ends})"


def paragraph(text: str, *, first: str = "", rest: str = "") -> str:
    wrapped = textwrap.fill(
        for_terminal(text), _WIDTH, initial_indent=first, subsequent_indent=rest
    )
    return f"{wrapped}\n"


def aligned(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    cells = [[for_terminal(str(cell)) for cell in row] for row in rows]
    widths = [
        min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*cells, strict=True)
    ]
    for row in cells:
        padded = (
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(padded).rstrip() + "\n"


def notes_text(notes: Sequence[str]) -> Iterator[str]:
    if notes:
        yield "\nNotes\n"
        yield from (paragraph(note, first="- ", rest="  ") for note in notes)


def csv_text(rows: Iterable[Sequence[object]]) -> list[str]:
    buffer = io.StringIO()
    csv.writer(buffer).writerows(map(for_spreadsheet, row) for row in rows)
    return [buffer.getvalue()]
