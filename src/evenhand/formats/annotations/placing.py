"""Turns a file's offsets into code points, and checks them against the words that they cover."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from evenhand.errors import InputError
from evenhand.formats.annotations.options import Unit
from evenhand.formats.annotations.records import Piece
from evenhand.formats.annotations.values import BadRecord, shown, to_number
from evenhand.text.offsets import Utf16Offsets

# Label Studio writes a line break within a span as a backslash and an n.
_SPACING = re.compile(r"\s+|\\n")
_DISPUTED = re.compile("\r\n|[\U00010000-\U0010ffff]")


def as_pieces(ends: Iterable[tuple[object, object]]) -> list[Piece]:
    pieces = []
    for first, last in ends:
        start, end = to_number(first), to_number(last)
        if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end):
            raise BadRecord(
                f"{shown(first)} to {shown(last)} is not a span. Give two whole numbers from 0, "
                "the end after the start."
            )
        pieces.append((start, end))
    return pieces


def place(text: str, pieces: Sequence[Piece], unit: Unit = Unit.CODE_POINTS) -> tuple[Piece, ...]:
    """For a file that gives no words, and whose unit must be known."""
    if (moved := _moved(text, pieces, unit)) is None:
        raise BadRecord(
            f"the span {_named(pieces)}, in {unit}, ends outside the text or inside a character. "
            "Check that the text is unchanged, and the unit of the offsets."
        )
    return tuple(sorted(moved))


def place_by_words(text: str, pieces: Sequence[Piece], words: str) -> tuple[Piece, ...]:
    """Tries each way in which tools count, until the span covers its words."""
    if len(pieces) == 1 and text[slice(*pieces[0])] == words and pieces[0][1] <= len(text):
        return (pieces[0],)
    for same in (str, _squeezed):
        for unit in (Unit.CODE_POINTS, Unit.UTF16, None):
            moved = _moved(text, pieces, unit)
            if moved and same(_covered(text, moved)) == same(words):
                return tuple(sorted(moved))
    raise BadRecord(
        f"the span {_named(pieces)} should cover {shown(words)}, but the text there is "
        f"{shown(_covered(text, pieces))}. Undo the change to the text, or correct the offsets."
    )


@lru_cache(maxsize=1)
def counted_alike(text: str) -> int:
    """How far into the text tools agree on offsets."""
    disputed = _DISPUTED.search(text)
    return disputed.start() if disputed else len(text)


def _covered(text: str, pieces: Sequence[Piece]) -> str:
    return " ".join(text[start:end] for start, end in pieces)


def _squeezed(words: str) -> str:
    return _SPACING.sub("", words)


def _named(pieces: Sequence[Piece]) -> str:
    return ", ".join(f"{start}-{end}" for start, end in pieces[:5])


def _moved(text: str, pieces: Sequence[Piece], unit: Unit | None) -> list[Piece] | None:
    """In code points, or None if an end is outside the text or within a character."""
    try:
        convert = _converter(text, unit)
        return [(convert(start), convert(end)) for start, end in pieces]
    except (InputError, IndexError):
        return None


@lru_cache(maxsize=4)
def _converter(text: str, unit: Unit | None) -> Callable[[int], int]:
    """With no unit, it counts as brat can: code points, but CRLF as one."""
    if unit is Unit.CODE_POINTS or (text.isascii() and "\r\n" not in text):
        return range(len(text) + 1).__getitem__
    if unit is Unit.UTF16:
        return Utf16Offsets(text).from_utf16
    import regex

    characters = regex.finditer(r"\X" if unit else r"\r\n|[\s\S]", text)
    return [0, *(character.end() for character in characters)].__getitem__
