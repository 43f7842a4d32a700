"""Recognises syndicated copies: the same words, or a long text lightly edited or cut."""

import hashlib
import re
from zlib import crc32

import numpy as np

# A headline with one word changed is another headline.
FEWEST_WORDS_FOR_NEAR = 50
RUN_OF_WORDS = 5
LEAST_SHARED = 0.8
_SKETCH, _KEYS = 64, 6
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# Feeds end a headline with the outlet's name, as in "... - The Example Post".
_OUTLET = re.compile(r"\s[-–—|]\s(?:[A-Z][^\s\d]*\s?){1,4}$")
_FEWEST_BEFORE_OUTLET = 5


def _sketch(words: list[bytes]) -> list[int]:
    """The smallest hashes of the text's runs of words, which are a fair sample of them."""
    hashes = np.array(list(map(crc32, words)), np.uint64)
    count = len(words) - RUN_OF_WORDS + 1
    runs = hashes[:count] * _MIXER
    for step in range(1, RUN_OF_WORDS):
        runs = (runs + hashes[step : count + step]) * _MIXER
    smallest: list[int] = np.sort(runs >> np.uint64(32))[:_SKETCH].tolist()
    return smallest


class Copies:
    def __init__(self) -> None:
        self._exact: dict[bytes, int] = {}
        self._by_key: dict[int, int] = {}
        self._sketches: dict[int, tuple[int, bytes]] = {}

    def original(self, number: int, text: str, plain: str) -> int:
        """The number of the first document with this text, which may be `number` itself."""
        words = plain.encode().split()
        is_short = len(words) < FEWEST_WORDS_FOR_NEAR
        if is_short and (outlet := _OUTLET.search(text)):
            headline = plain[: outlet.start()].encode().split()
            words = headline if len(headline) >= _FEWEST_BEFORE_OUTLET else words
        digest = hashlib.sha1(b" ".join(words), usedforsecurity=False).digest()
        if digest not in self._exact:
            self._exact[digest] = number if is_short else self._nearest(number, words)
        return self._exact[digest]

    def _nearest(self, number: int, words: list[bytes]) -> int:
        sketch = _sketch(words)
        candidates = {self._by_key.setdefault(key, number) for key in sketch[:_KEYS]}
        for candidate in sorted(candidates):
            if candidate in self._sketches and self._is_near(len(words), sketch, candidate):
                return candidate
        self._sketches[number] = (len(words), np.array(sketch, np.uint32).tobytes())
        return number

    def _is_near(self, length: int, sketch: list[int], candidate: int) -> bool:
        other_length, stored = self._sketches[candidate]
        if max(length, other_length) > 2 * min(length, other_length):
            return False
        other = memoryview(stored).cast("I").tolist()
        shared = len(set(sketch).intersection(other))
        if shared < _KEYS:
            return False
        # Only below this do both sketches hold every run of their text.
        limit = min(sketch[-1], other[-1])
        sizes = (len({run for run in runs if run <= limit}) for runs in (sketch, other))
        return shared >= LEAST_SHARED * min(sizes)
