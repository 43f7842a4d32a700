"""Finds each article's label: in a column of its table, or else in the name of its folder."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from evenhand.errors import InputError
from evenhand.formats.indicator_tables import LABEL_NAMES, words_in
from evenhand.formats.rows import Rejection, find_column, listed
from evenhand.slant.building import Article
from evenhand.slant.verification import label_speller
from evenhand.text.document import Document


def labelled_articles(
    documents: Iterable[Document], *, label_column: str | None = None
) -> Iterator[Article | Rejection]:
    """A table with no label column raises InputError, and a row with no label is rejected."""
    names = (label_column,) if label_column else LABEL_NAMES
    documents = list(documents)
    _check_tables(documents, names)
    spell = label_speller()
    for document in documents:
        if document.row is None:
            place, file = document.id, Path(os.path.abspath(document.source or ""))
            label: object = file.parent.name if file.is_file() else None
        else:
            place = f"{document.source}: row {document.row}"
            label = document.metadata.get(find_column(document.metadata, *names) or "")
        try:
            yield Article(place, document.text, spell(words_in(label, "label")))
        except InputError as error:
            yield Rejection(f"{place} {error}")


def _check_tables(documents: list[Document], names: tuple[str, ...]) -> None:
    tables: dict[str | None, dict[str, None]] = {}
    for document in documents:
        if document.row is not None:
            tables.setdefault(document.source, {}).update(dict.fromkeys(document.metadata))
    for source, columns in tables.items():
        if not find_column(columns, *names):
            advice = f"Give --label-column one of {listed(columns)}." if columns else "Add one."
            raise InputError(f"{source}: has no column of labels ({listed(names)}). {advice}")
