"""Reads a word as its writer meant it, through the spellings that slip past filters."""

import re
import unicodedata
from functools import lru_cache

from evenhand.text.tokens import fold

_LOOK_ALIKES = str.maketrans("аеорсухіјѕԁкмтαεικορνυχ", "aeopcyxijsdkmtaeikopvux")
_STAND_INS = str.maketrans("013457@$!|€", "oieastasile")
# A 1 is usually an i, but words hardly ever double that letter.
_ONES_BESIDE_I = re.compile(r"(?<=i)1+|1+(?=i)")
_ORDINARY_WITH_DIGITS = re.compile(r"[$€]?\d[\d.,:]*(?:st|nd|rd|th|s|k|m|bn|am|pm|x|h|yo|º|ª)?")
_STRETCHED = re.compile(r"([^\W\d])\1{2,}")
_GAPS = re.compile(r"[ ._*-]")

# Single letters with a gap after each: "h a t e", "h.a.t.e".
SPACED_OUT = r"(?<![\w'’])[^\W_](?P<gap>[ ._*-])(?:[^\W_](?P=gap)){2,}[^\W_](?![\w'’])"


@lru_cache(maxsize=1 << 16)
def undisguise(word: str, *, spaced_out: bool = False) -> str:
    """The plain spelling, in lower case."""
    plain = fold(_GAPS.sub("", word) if spaced_out else word)
    # What is left after composing is decoration, not an accent.
    plain = "".join(c for c in plain if unicodedata.category(c) not in ("Mn", "Cf")) or plain
    if any("a" <= c <= "z" for c in plain):
        plain = plain.translate(_LOOK_ALIKES)
        letters = sum(map(str.isalpha, plain))
        numbered = _ORDINARY_WITH_DIGITS.fullmatch(plain) or re.search(r"\d{3}|\d\d$|\d-", plain)
        if letters >= 2 and not numbered:
            plain = _ONES_BESIDE_I.sub(lambda ones: "l" * len(ones[0]), plain).translate(_STAND_INS)
    return _STRETCHED.sub(r"\1\1", plain)
