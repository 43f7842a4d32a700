"""Draws the blind sample that people code, and finds its sentences again in a later run."""

import hashlib
import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evenhand.coverage.lines import Line
from evenhand.coverage.records import Drawn

SUBJECT_MASK, OTHER_MASK = "[X]", "[Y]"
_ID_BYTES = 7


@dataclass(frozen=True, slots=True)
class Coding:
    """People's answers on one sentence. Each is the commonest, and a tie is shared."""

    # From 0 to 1.
    loaded: float | None
    # Shares that add up to 1, by tone: -1, 0 and 1.
    tone: Mapping[int, float] | None


@dataclass(frozen=True, slots=True)
class CodedLine:
    row: int
    line: Line
    coding: Coding


def masked(line: Line) -> str:
    """A coder who saw the names would know the group."""
    marks = [(*name, SUBJECT_MASK) for name in line.names]
    marks += [(*name, OTHER_MASK) for name in line.other_names]
    pieces: list[str] = []
    done = 0
    for start, end, mask in sorted(marks):
        between = line.text[done : max(start - line.start, done)]
        # Two aliases side by side are one name.
        if between.strip() or pieces[-1:] != [mask]:
            pieces += [between, mask]
        done = max(end - line.start, done)
    return "".join([*pieces, line.text[done:]])


class Sampler:
    """A sentence's id is a hash, and each group's smallest ids are its random sample.

    So no key file is needed, the order of the input does not matter, and a larger sample holds
    a smaller one.
    """

    def __init__(self, size: int, codings: Mapping[str, Coding]) -> None:
        self._size = size
        self._codings = codings
        self._heaps: dict[str, list[tuple[int, str]]] = {}
        self.coded: list[CodedLine] = []

    def offer(self, group: str, row: int, text: str, lines: Sequence[Line]) -> None:
        heap = self._heaps.setdefault(group, [])
        seed = hashlib.sha256(f"{group.casefold()}\n{text}".encode(errors="replace")).digest()
        for line in lines:
            if not line.words:
                continue
            digest = hashlib.sha256(b"%b%d" % (seed, line.start)).digest()
            number = int.from_bytes(digest[:_ID_BYTES])
            if self._codings and (coding := self._codings.get(_id(number))):
                self.coded.append(CodedLine(row, line, coding))
            if len(heap) < self._size:
                heapq.heappush(heap, (-number, masked(line)))
            elif heap and -number > heap[0][0]:
                heapq.heapreplace(heap, (-number, masked(line)))

    def sample(self, groups: Sequence[str]) -> tuple[Drawn, ...]:
        """Shuffled, so that the order tells nothing and any first part is a random sample too."""
        drawn = [Drawn(_id(-n), text) for group in groups for n, text in self._heaps.get(group, ())]
        return tuple(sorted(drawn, key=lambda one: hashlib.sha256(one.id.encode()).digest()))


def _id(number: int) -> str:
    # The letter keeps a spreadsheet from reading it as a number.
    return f"s{number:0{2 * _ID_BYTES}x}"
