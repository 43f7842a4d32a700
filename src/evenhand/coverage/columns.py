"""Reads groups, clusters, topics and dates from a document's metadata."""

import os
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from evenhand.coverage.question import Question
from evenhand.coverage.reports import SavedReport
from evenhand.errors import SettingsError
from evenhand.text.dates import parse_date, year_first
from evenhand.text.document import Document
from evenhand.text.names import column_key

DATE_NAMES = (
    *("date", "published", "publishedAt", "publish_date", "publication_date", "pubDate"),
    *("seendate", "created_at", "timestamp"),
)
# Where no column has such a name, these come from the date: so many characters of 2024-03-01.
_FROM_DATE = {"year": 4, "month": 7, "day": 10}
_FROM_PATH = ("file", "folder")


@lru_cache(maxsize=256)
def _column(columns: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    by_key = {column_key(column): column for column in reversed(columns)}
    return next(filter(None, (by_key.get(column_key(name)) for name in names)), None)


def _cell(metadata: Mapping[str, Any], *names: str) -> str | None:
    """None if there is no such column."""
    column = names[0] if names[0] in metadata else _column(tuple(metadata), names)
    if column is None:
        return None
    value = metadata[column]
    if isinstance(value, dict):
        value = value.get("name")  # As NewsAPI gives an outlet.
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else " ".join(str(value).split())


class Columns:
    def __init__(self, question: Question) -> None:
        self._question = question
        self._dates = (question.date_column,) if question.date_column else DATE_NAMES

    def written_date(self, document: SavedReport | Document) -> str | None:
        written = _cell(document.metadata, *self._dates)
        return written and year_first(written, self._question.date_order)

    def value(self, document: SavedReport | Document, name: str) -> str | None:
        """Empty for a blank cell, and None if the document has no such column."""
        if (cell := _cell(document.metadata, name)) is not None:
            return cell
        key = column_key(name)
        if key in _FROM_DATE and (written := self.written_date(document)) is not None:
            date = parse_date(written)
            return date.isoformat()[: _FROM_DATE[key]] if date else ""
        if key in _FROM_PATH and document.source:
            return document.source if key == "file" else os.path.dirname(document.source) or "."
        return document.id if key == "id" else None

    def refuse_absent(self, documents: Sequence[SavedReport | Document]) -> None:
        """Fails before anything is checked if none of these has a column that is asked for."""
        question = self._question
        for option, name in (
            ("--by", question.by),
            ("--cluster", question.cluster),
            ("--pair-by", question.pair_by),
            ("--date-column", question.date_column),
        ):
            if name and all(self.value(document, name) is None for document in documents):
                known = list(dict.fromkeys(key for one in documents for key in one.metadata))
                choices = ", ".join(f"'{key}'" for key in (*known[:20], *_FROM_PATH))
                raise SettingsError(
                    f"{option}: there is no column '{name}'. Give one of {choices}."
                )
