"""Reads an organisation's table of approved replies and sourced facts."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from evenhand.arguments.drafts.approved import COLUMNS, Approved, approved_rows
from evenhand.errors import InputError
from evenhand.formats.rows import Rejection, cell_text, find_column, listed
from evenhand.formats.source import NoteListener
from evenhand.formats.tables import read_table


def _cells(row: Mapping[Any, Any]) -> dict[str, str]:
    return {str(name): cell_text(cell) for name, cell in row.items()}


def _in_place_of_claim(names: Collection[str]) -> list[str]:
    if find_column(names, "claim"):
        return []
    return [name for name in names if not find_column([name], *COLUMNS)]


def read_approved(path: str, *, on_note: NoteListener | None = None) -> tuple[Approved, ...]:
    """Any bad row is an error, since a reply that went missing would not be noticed."""

    def rows() -> Iterator[tuple[int, dict[str, str]]]:
        for index, row in enumerate(read_table(path, expected=COLUMNS, on_note=on_note)):
            if isinstance(row, Rejection):
                raise InputError(row.message)
            if not find_column(row.cells, "reply", "fact"):
                raise InputError(
                    f"{path}: row {row.number} has no column 'reply' or 'fact', only "
                    f"{listed(row.cells)}. Name its columns claim, reply, fact and source."
                )
            if on_note and not index and (unread := _in_place_of_claim(row.cells)):
                on_note(
                    f"{path}: has no column 'claim', so its replies and facts are matched by their "
                    f"own words. If the claims are in {listed(unread)}, rename that column."
                )
            yield row.number, _cells(row.cells)

    if approved := approved_rows(path, rows()):
        return approved
    raise InputError(f"{path}: has no rows. Give it a row for each approved reply or fact.")


def given_approved(given: Iterable[Mapping[str, Any]]) -> tuple[Approved, ...]:
    """The same, from rows that a program holds."""
    rows = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError(
            'approved: give a file\'s name, or rows such as [{"claim": "...", "reply": "..."}].'
        )
    return approved_rows("approved", enumerate(map(_cells, rows), 1))
