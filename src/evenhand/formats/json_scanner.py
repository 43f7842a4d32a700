"""Steps through JSON one value at a time, so that a long array needs little memory."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.decoding import UNDECODABLE, UNDECODABLE_ADVICE
from evenhand.formats.source import Source

# Not strict, since a raw tab or line break in a text is unambiguous.
DECODER = json.JSONDecoder(strict=False)
TOO_DEEP = f"is nested more than {limits.NESTING} levels deep. Flatten it."

_SPACE = re.compile(r"\s*")
# A number, keyword or escape this near the end of what is read may have been cut there.
_MARGIN = 16


class JsonScanner:
    def __init__(self, source: Source, pieces: Iterator[str]) -> None:
        self._source = source
        self._pieces = pieces
        self._buffer = ""
        self._position = 0
        self._lines_passed = 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while True:
            if space := _SPACE.match(self._buffer, self._position):
                self._position = space.end()
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def take(self, character: str) -> bool:
        found = self.peek() == character
        self._position += found
        return found

    def expect(self, character: str) -> None:
        if not self.take(character):
            raise self._invalid(f"Expecting '{character}'", self._position)

    def members(self, closing: str) -> Iterator[None]:
        """Pauses before each member of the array or object that has just been opened."""
        while not self.take(closing):
            yield
            if self.peek() != closing:
                self.expect(",")

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                is_cut = "Unterminated" in error.msg or error.pos + _MARGIN > len(self._buffer)
                if is_cut and self._read_more():
                    continue
                raise self._invalid(error.msg, error.pos) from error
            except RecursionError as error:
                raise self._error(TOO_DEEP, self._position) from error
            except ValueError as error:
                raise self._invalid("A number is too long", self._position) from error
            if end + _MARGIN > len(self._buffer) and self._read_more():
                continue
            if (offset := self._buffer.find(UNDECODABLE, self._position, end)) >= 0:
                raise self._error(UNDECODABLE_ADVICE, offset)
            self._position = end
            self._source.backlog = len(self._buffer) - end
            return value

    def _read_more(self) -> bool:
        """Doubles what is held, so that parsing a long value again costs linear time in all."""
        held = len(self._buffer) - self._position
        if held > limits.ROW_CHARACTERS:
            raise self._error(
                f"starts a value of over {limits.ROW_CHARACTERS:,} characters. Split it.",
                self._position,
            )
        added, length = [], 0
        for piece in self._pieces:
            added.append(piece)
            length += len(piece)
            if length > min(held, limits.ROW_CHARACTERS - held):
                break
        if length:
            self._lines_passed += self._buffer.count("\n", 0, self._position)
            self._buffer = "".join([self._buffer[self._position :], *added])
            self._position = 0
        return length > 0

    def _invalid(self, reason: str, offset: int) -> InputError:
        return self._error(f"{invalid_json(reason)} Nothing after it was read.", offset)

    def _error(self, message: str, offset: int) -> InputError:
        line = self._lines_passed + self._buffer.count("\n", 0, offset) + 1
        return self._source.error(f"line {line} {message}")


def invalid_json(reason: str) -> str:
    reason = reason.removesuffix(" at").removesuffix(" starting")
    return f"is not valid JSON ({reason[0].lower()}{reason[1:]}). Correct it."
