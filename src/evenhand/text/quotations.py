"""Finds what a writer quotes, so that it is not held against the writer."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from evenhand.text.sentences import paragraphs

_DOUBLE = re.compile("[\"“”„«»]|``|''")
_SINGLE = re.compile("(?<!['`])['‘’](?!')")
# An apostrophe that stands for dropped letters, as in '90s and 'em.
_ELISION = re.compile(r"\d\ds?\b|(?:em|n|til|till|tis|twas|cause|bout)\b", re.IGNORECASE)
_BLOCK_QUOTATION = re.compile(r"^[ \t]*(>[> ]*)[^\r\n]*", re.MULTILINE)
_OPENING_CONTEXT = '([{—–-:/"“‘'


def _sides(prose: str, mark: re.Match[str]) -> tuple[str, str]:
    return prose[mark.start() - 1 : mark.start()] or " ", prose[mark.end() : mark.end() + 1] or " "


def _doubles(prose: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A mark without its partner quotes to the paragraph's edge, as long quotations do."""
    opened, first, depth = None, True, 0
    for mark in _DOUBLE.finditer(prose, start, end):
        before, after = _sides(prose, mark)
        looks_open = (before.isspace() or before in _OPENING_CONTEXT) and not after.isspace()
        if opened is None:
            if (
                looks_open
                or mark[0] in ("“", "„", "«", "``")
                or before.isspace()
                or after.isalpha()
            ):
                opened = mark.start()
            elif first and not before.isdigit():  # After a digit it means inches.
                yield start, mark.end()
        elif before.isspace() and after.isalnum():
            depth += 1
        elif depth:
            depth -= 1
        else:
            yield opened, mark.end()
            opened = None
        first = False
    if opened is not None:
        yield opened, end


def _singles(prose: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Most single marks are apostrophes, so a quotation needs clear signs at both ends."""
    opened = closed = None
    for mark in _SINGLE.finditer(prose, start, end):
        before, after = _sides(prose, mark)
        if (before.isspace() or before in _OPENING_CONTEXT) and not after.isspace():
            if _ELISION.match(prose, mark.end()):
                continue
            if opened is not None and closed is not None:
                yield opened, closed
            opened, closed = mark.start(), None
        elif opened is not None and not after.isalnum() and not before.isspace():
            if before not in "sS":
                yield opened, mark.end()
                opened = closed = None
            elif closed is None:
                # It may be a plural possessive, so it counts only if no surer end follows.
                closed = mark.end()
    if opened is not None and closed is not None:
        yield opened, closed
    elif opened == start and prose[end : end + 8].lstrip().startswith(("'", "‘")):
        yield start, end


def blank_block_marks(text: str, prose: str) -> tuple[str, list[tuple[int, int]]]:
    """The prose without the `>` that starts a quoted line, and those lines' offsets."""
    pieces, lines, done = [], [], 0
    for line in _BLOCK_QUOTATION.finditer(text):
        if prose[line.start(1)] == ">":
            pieces += [prose[done : line.start(1)], prose[slice(*line.span(1))].replace(">", " ")]
            lines.append(line.span())
            done = line.end(1)
    return "".join([*pieces, prose[done:]]), lines


class Quotations:
    def __init__(self, prose: str, blocks: list[tuple[int, int]]) -> None:
        found = list(blocks)
        for start, end in paragraphs(prose):
            found += [*_doubles(prose, start, end), *_singles(prose, start, end)]
        self._outermost: list[tuple[int, int]] = []
        for start, end in sorted(found):
            if self._outermost and start < self._outermost[-1][1]:
                outer_start, outer_end = self._outermost.pop()
                start, end = outer_start, max(end, outer_end)
            self._outermost.append((start, end))

    def around(self, offset: int) -> tuple[int, int] | None:
        """The offsets of the quotation that holds this one, marks included."""
        index = bisect_right(self._outermost, offset, key=lambda found: found[0]) - 1
        return self._outermost[index] if index >= 0 and offset < self._outermost[index][1] else None
