"""Reads a table of judgements, long or wide, and the flags in a saved audit."""

import re
from collections.abc import Iterable

from evenhand.errors import InputError
from evenhand.formats.source import NoteListener
from evenhand.formats.tables import Rejection, cell_text, find_column, read_table
from evenhand.labels.audit_records import Verdict
from evenhand.labels.columns import USUAL_NAMES
from evenhand.labels.records import RejectedRow
from evenhand.labels.table import Table, collect

# What CSV output puts before a name that a spreadsheet would run.
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")


def read_judgements(
    path: str,
    *,
    named: Iterable[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    on_note: NoteListener | None = None,
) -> Table:
    """`named` are the columns that the user mentioned, which help to find the header."""
    expected = {*named, *(name for names in USUAL_NAMES.values() for name in names)}
    rows = read_table(path, encoding=encoding, sheet=sheet, expected=expected, on_note=on_note)
    return collect(
        (
            RejectedRow(None, row.message)
            if isinstance(row, Rejection)
            else (row.number, row.cells)
            for row in rows
        ),
        source="stdin" if path == "-" else path,
    )


def read_flagged(path: str) -> list[str]:
    """The annotators that `evenhand audit` called biased, from its JSON or CSV."""
    flagged = []
    for row in read_table(path, expected=("annotator", "verdict")):
        if isinstance(row, Rejection):
            raise InputError(row.message)
        name, verdict = find_column(row.cells, "annotator"), find_column(row.cells, "verdict")
        if name is None or verdict is None:
            raise InputError(
                f"{path}: is not an audit. Save one with `evenhand audit FILE --format json`."
            )
        if cell_text(row.cells[verdict]).casefold() == Verdict.BIASED:
            flagged.append(_FORMULA_GUARD.sub("", cell_text(row.cells[name])))
    return flagged
