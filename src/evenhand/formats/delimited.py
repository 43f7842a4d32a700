"""Reads CSV and TSV, whatever the separator."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from evenhand.formats import limits
from evenhand.formats.decoding import UNDECODABLE, UNDECODABLE_ADVICE, read_lines
from evenhand.formats.grid import SAMPLE_ROWS, GridRow, name_cells
from evenhand.formats.rows import Rejection, Row, count_named
from evenhand.formats.source import CHUNK_BYTES, Source

_SAMPLE_LINES = 100
_SEPARATORS = "\t,;|"
# The separator of a table with one column, whose commas belong to its texts.
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\s*', re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Dialect:
    separator: str
    # Whether a space follows each separator.
    spaced: bool = False


def read_delimited(
    source: Source, *, encoding: str | None, expected: Collection[str]
) -> Iterator[Row | Rejection]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))
    lines = read_lines(source, encoding)
    sample, length = [], 0
    for line in lines:
        sample.append(line)
        length += len(line)
        if length > CHUNK_BYTES or len(sample) == _SAMPLE_LINES:
            break
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        dialect, sample = _Dialect(hint[1]), sample[1:]
    else:
        dialect = _sniff(sample, expected)
    grid = _split(source.name, chain(sample, lines), dialect)
    return name_cells(source, grid, expected, strict=True)


def _sniff(sample: list[str], expected: Collection[str]) -> _Dialect:
    """The separator that lays bare the expected names, or else gives rows of one width."""
    lines = [line for line in sample if line.strip()]
    best, best_merit = _Dialect(_NO_SEPARATOR), (0, 0.6)
    if lines and count_named([lines[0].strip().strip('"')], expected):
        best_merit = (1, 1.0)
    for separator in _SEPARATORS:
        rows = list(islice(csv.reader(lines, delimiter=separator), SAMPLE_ROWS))
        split = [row for row in rows if len(row) > 1]
        if not split:
            continue
        header = max(split, key=lambda row: count_named(_unquoted(row), expected))
        named = count_named(_unquoted(header), expected)
        spaced = all(cell.startswith(" ") for cell in header[1:])
        width, count = Counter(map(len, rows)).most_common(1)[0]
        steadiness = count / len(rows) if width > 1 else 0.0
        # In a list of sentences, commas have a space after them and phrases around them.
        has_phrase = any(len(cell.split()) > (2 if named else 1) for cell in header)
        is_punctuation = spaced and has_phrase and not (named and header is rows[0])
        if (named, steadiness) > best_merit and not is_punctuation:
            best, best_merit = _Dialect(separator, spaced), (named, steadiness)
    return best


def _unquoted(cells: list[str]) -> list[str]:
    return [cell.strip(' "') for cell in cells]


class _Lines:
    """Feeds the CSV reader, and can take back the lines that an open quote swallowed."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self._returned: deque[str] = deque()
        self.start_row()

    def start_row(self) -> None:
        self.taken: list[str] = []
        self._length = 0
        self._reread = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self._length > limits.ROW_CHARACTERS:
            raise csv.Error
        self._reread += bool(self._returned)
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.taken.append(line)
        self._length += len(line)
        return line

    def keep_first_only(self) -> bool:
        """Long runs are taken back only once, which keeps the time linear."""
        if self._reread > SAMPLE_ROWS:
            return False
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
        return True


def _split(name: str, text: Iterable[str], dialect: _Dialect) -> Iterator[GridRow | Rejection]:
    lines = _Lines(text)
    reader = csv.reader(
        lines, delimiter=dialect.separator, skipinitialspace=dialect.spaced, strict=True
    )
    number = 0
    while True:
        number += 1
        lines.start_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            if not lines.keep_first_only():
                first, number = number, number + len(lines.taken) - 1
                yield Rejection(f"{name}: rows {first} to {number} have open quotes. Close them.")
                continue
            line = lines.taken[0].rstrip("\r\n")
            # TSV is often written with no quoting at all.
            if line.count('"') % 2 and dialect.separator != "\t":
                yield Rejection(f"{name}: row {number} has a quote that is not closed. Close it.")
                continue
            cells = _split_loosely(line, dialect.separator)
        if any(UNDECODABLE in line for line in lines.taken):
            yield Rejection(f"{name}: row {number} {UNDECODABLE_ADVICE}")
        else:
            yield GridRow(number, cells)


def _split_loosely(line: str, separator: str) -> list[str]:
    """Quotes that do not enclose a whole cell are part of its text: `"Crazy" plan passes`."""
    end = re.escape(separator)
    cell = re.compile(f' *+"((?:[^"]|"")*+)" *+{end}|([^{end}]*+){end}')
    return [
        match[2] if match[1] is None else match[1].replace('""', '"')
        for match in cell.finditer(line + separator)
    ]
