"""Converts offsets between code points, which Evenhand uses, and UTF-16 units, which JavaScript
and Java use. They differ after an emoji or any other character beyond U+FFFF."""

import re
from bisect import bisect_left

from evenhand.errors import InputError

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


class Utf16Offsets:
    """Made once for a text, it converts each offset in logarithmic time."""

    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._points = [match.start() for match in _TWO_UNITS.finditer(text)]
        self._units = [point + before for before, point in enumerate(self._points)]

    def to_utf16(self, offset: int) -> int:
        _check_inside(offset, self._length)
        return offset + bisect_left(self._points, offset)

    def from_utf16(self, offset: int) -> int:
        """Refuses an offset that would cut a character in two."""
        _check_inside(offset, self._length + len(self._points))
        before = bisect_left(self._units, offset)
        if before and self._units[before - 1] + 1 == offset:
            raise InputError(f"offset {offset} is in the middle of a character. Move it by one.")
        return offset - before


def _check_inside(offset: int, length: int) -> None:
    if not 0 <= offset <= length:
        raise InputError(f"offset {offset} is outside the text, which runs from 0 to {length}.")
