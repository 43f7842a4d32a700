"""A text's words, and which of them are the writer's own. Offsets stay as they are."""

import re
from functools import cache

import numpy as np
from numpy.typing import NDArray

_SPACE = ord(" ")
# These stay inside a word, as in "don't", "U.S" and "38,000", and are blank elsewhere.
_JOINERS = {"'": "'", "’": "'", "-": "-", "\u2011": "-", ".": ".", ",": ","}
_LAST_JOINER = ord(".")
_LAST_KNOWN = 0xFFFF
# The usual kinds of quotation in one pass, since `text.quotations` would take longer than all the
# rest. It gives only the totals of words; whether a finding is quoted comes from its report.
_QUOTATION = re.compile(
    r"""["“„«‘'’>](?:
        (?<=["“„«])(?<!\d")[^"“”»\n]*(?:\n(?![\r\n"“])[^"“”»\n]*)*["“”»]?
      | (?<=[‘'’])(?<![^\s(\[—–-].)(?!\d\ds?\b)\w[^\n]{0,600}?(?<=\S)['’](?!\w)
      | (?<![^\n].)(?<=>)[^\n]*
    )""",
    re.VERBOSE,
)


@cache
def _table() -> NDArray[np.uint32]:
    characters = map(chr, range(_LAST_KNOWN + 1))
    plain = (c.lower()[0] if c.isalnum() else _JOINERS.get(c, " ") for c in characters)
    return np.array(list(map(ord, plain)), np.uint32)


def plain_words(text: str) -> str:
    """In lower case, with all but words blank, and no possessives. Arrays make it fast."""
    codes = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    plain = _table().take(codes, mode="clip")
    is_letter = plain > _LAST_JOINER
    is_kept = is_letter[1:-1] | (is_letter[:-2] & is_letter[2:])
    words = np.where(is_kept, plain[1:-1], np.uint32(_SPACE)).tobytes().decode("utf-32-le")
    return f"{words} ".replace("'s ", "   ")[:-1]


def without_quotations(text: str, plain: str) -> str:
    """`plain` itself if nothing is quoted."""
    pieces, done = [], 0
    for quotation in _QUOTATION.finditer(text):
        start, end = quotation.span()
        pieces += [plain[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, plain[done:]]) if done else plain
