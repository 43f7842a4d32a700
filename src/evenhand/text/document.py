"""A text with its metadata, and where its parts stood in the file."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

# In `Document.prose`, this ends a sentence whatever stands around it.
BLOCK_END = "\u2029"


@dataclass(frozen=True, slots=True)
class Location:
    """Where to look in the file. All count from 1; what the format lacks is None."""

    line: int
    column: int
    paragraph: int | None = None
    page: int | None = None
    row: int | None = None


@dataclass(frozen=True)
class Document:
    text: str
    id: str = "text"
    metadata: Mapping[str, Any] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    # The file's name as the user gave it.
    source: str | None = None
    # As long as `text`, with markup blanked by spaces and BLOCK_END. None if all of it is prose.
    prose: str | None = None
    # The file's line on which `text` starts, for a file with one document a line.
    first_line: int = 1
    # The row of a table, or the record of a JSON file, as an error message would name it.
    row: int | None = None
    # Offsets at which each paragraph or page starts, for formats that have no lines of their own.
    paragraph_starts: tuple[int, ...] = ()
    page_starts: tuple[int, ...] = ()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    def locate(self, offset: int) -> Location:
        line = bisect_right(self._line_starts, offset) - 1
        return Location(
            line=self.first_line + line,
            column=offset - self._line_starts[line] + 1,
            paragraph=bisect_right(self.paragraph_starts, offset) or None,
            page=bisect_right(self.page_starts, offset) or None,
            row=self.row,
        )
