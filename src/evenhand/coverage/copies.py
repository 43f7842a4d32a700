"""Recognises syndicated copies: the same words, or a long text lightly edited or cut."""

import hashlib
import re
from array import array

import numpy as np

# A headline with one word changed is another headline.
FEWEST_WORDS_FOR_NEAR = 50
# About four words.
RUN_OF_BYTES = 24
LEAST_SHARED = 0.8
_SKETCH, _KEYS = 64, 6
# Even a copy of half the length shares more of the sketch than this.
_FEWEST_SHARED = 16
_MIXER, _HALF = np.uint64(0x9E3779B97F4A7C15), np.uint64(32)
# Feeds end a headline with the outlet's name, as in "... - The Example Post".
_OUTLET = re.compile(r"\s[-–—|]\s(?:[A-Z][^\s\d]*\s?){1,4}$")
_FEWEST_BEFORE_OUTLET = 5


def _sketch(words: bytes) -> list[int]:
    """The smallest hashes of the runs that start at each word, which are a fair sample of them."""
    starts = np.flatnonzero(np.frombuffer(words, np.uint8)[:-RUN_OF_BYTES] == ord(" "))
    # Eight bytes from every offset.
    eights = np.ndarray(len(words) - 7, "<u8", words, strides=1)
    runs = eights[starts] * _MIXER
    for step in range(8, RUN_OF_BYTES, 8):
        runs = (runs + (runs >> _HALF) + eights[starts + step]) * _MIXER
    smallest: list[int] = np.sort(runs >> _HALF)[:_SKETCH].tolist()
    return smallest


class Copies:
    def __init__(self) -> None:
        self._exact: dict[bytes, int] = {}
        self._by_key: dict[int, int] = {}
        self._sketches: dict[int, tuple[int, array[int]]] = {}

    def original(self, number: int, text: str, plain: str) -> int:
        """The number of the first document with this text, which may be `number` itself."""
        words = plain.encode().split()
        is_short = len(words) < FEWEST_WORDS_FOR_NEAR
        if is_short and (outlet := _OUTLET.search(text)):
            headline = plain[: outlet.start()].encode().split()
            words = headline if len(headline) >= _FEWEST_BEFORE_OUTLET else words
        joined = b" ".join(words)
        digest = hashlib.sha1(joined, usedforsecurity=False).digest()
        if digest not in self._exact:
            self._exact[digest] = number if is_short else self._nearest(number, joined)
        return self._exact[digest]

    def _nearest(self, number: int, words: bytes) -> int:
        sketch = _sketch(words)
        runs = set(sketch)
        for candidate in sorted({self._by_key.setdefault(key, number) for key in sketch[:_KEYS]}):
            if candidate in self._sketches and self._is_near(len(words), runs, candidate):
                return candidate
        self._sketches[number] = (len(words), array("I", sketch))
        return number

    def _is_near(self, length: int, runs: set[int], candidate: int) -> bool:
        other_length, other = self._sketches[candidate]
        if length > 2 * other_length or other_length > 2 * length:
            return False
        if (shared := len(runs.intersection(other))) < _FEWEST_SHARED:
            return False
        # Only below this do both sketches hold every run of their text.
        limit = min(max(runs), other[-1])
        sizes = (len({run for run in some if run <= limit}) for some in (runs, other))
        return shared >= LEAST_SHARED * min(sizes)
