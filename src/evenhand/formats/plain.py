"""Reads plain text, whole or a line at a time."""

from collections.abc import Iterator

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.decoding import (
    UNDECODABLE,
    UNDECODABLE_ADVICE,
    read_lines,
    read_pieces,
    read_whole,
)
from evenhand.formats.rows import Rejection
from evenhand.formats.source import Source
from evenhand.text.document import Document

_EMPTY = "is empty, apart from spaces. Check that the text was saved or sent."


def read_text(source: Source, encoding: str | None) -> Document:
    text = read_whole(source, read_pieces(source, encoding), limit=limits.DOCUMENT_CHARACTERS)
    limits.check_length(len(text), source.name)
    if not text.strip():
        raise source.error(_EMPTY)
    return Document(text, id=source.name, source=source.name)


def read_text_lines(source: Source, encoding: str | None) -> Iterator[Document | Rejection]:
    is_empty = True
    for number, line in enumerate(read_lines(source, encoding), start=1):
        if not line.strip():
            continue
        is_empty = False
        text, place = line.rstrip("\r\n"), f"{source.name}: line {number}"
        try:
            limits.check_length(len(text), place)
            if UNDECODABLE in text:
                raise InputError(f"{place} {UNDECODABLE_ADVICE}")
        except InputError as error:
            yield Rejection(str(error))
        else:
            yield Document(
                text, id=f"{source.name}:{number}", source=source.name, first_line=number
            )
    if is_empty:
        raise source.error(_EMPTY)
