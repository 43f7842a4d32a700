"""A text's words, and which of them are the writer's own. Offsets stay as they are."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evenhand.text.quotations import Quotations, blank_block_marks

_SPACE = ord(" ")
# These stay inside a word, as in "it's", "U.S" and "38,000", and are blank elsewhere.
_JOINERS = {"'": "'", "’": "'", "-": "-", "\u2011": "-", ".": ".", ",": ","}
_LAST_JOINER = ord(".")
_LAST_KNOWN = 0xFFFF
# Every quotation holds one of these. An apostrophe after a letter opens none.
_MARK = re.compile(r"[\"“”„«»`‘>'’](?<!\w['’])")


@cache
def _table() -> NDArray[np.uint32]:
    characters = map(chr, range(_LAST_KNOWN + 1))
    plain = (c.lower()[0] if c.isalnum() else _JOINERS.get(c, " ") for c in characters)
    return np.array(list(map(ord, plain)), np.uint32)


def plain_words(text: str) -> str:
    """In lower case, with all but words blank. Done on arrays, which is many times faster."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    plain = _table().take(codes, mode="clip")
    is_letter = plain > _LAST_JOINER
    is_kept = is_letter[1:-1] | (is_letter[:-2] & is_letter[2:])
    return np.where(is_kept, plain[1:-1], np.uint32(_SPACE)).tobytes().decode("utf-32-le")


def without_quotations(text: str, plain: str) -> str:
    """`plain` itself if nothing is quoted."""
    if not (marks := [mark.start() for mark in _MARK.finditer(text)]):
        return plain
    quotations = Quotations(*blank_block_marks(text, text))
    pieces, done = [], 0
    for start, end in dict.fromkeys(filter(None, map(quotations.around, marks))):
        pieces += [plain[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, plain[done:]])
