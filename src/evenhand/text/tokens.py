"""Cuts text into tokens: whole words, clitics and single marks."""

import re
import unicodedata
from functools import lru_cache

from evenhand.text.span import Span

_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
_LETTERS = rf"[^\W_](?:[^\W_]|[\u0300-\u036f]|[{_INVISIBLE}]+(?=\w))*"
_CLITIC = r"['’](?:s|re|ve|d|ll|m)\b"
_JOINER = rf"[-\u2010\u2011]|(?!{_CLITIC})['’]|(?<=\d)[.,:](?=\d)"
_TOKEN = re.compile(
    r"(?:https?://|www\.)[^\s<>\"”]*[\w/]"
    r"|[\w.+-]{1,64}@\w[\w-]*(?:\.\w[\w-]*)+"
    r"|(?:[a-z]\.){2,}"
    rf"|(?<=\w){_CLITIC}"
    rf"|{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*"
    rf"|\.{{2,}}|-{{2,}}|[^\s{_INVISIBLE}]",
    re.IGNORECASE,
)
_ADDRESS = re.compile(r"://|@|^www\.", re.IGNORECASE)
_PLAIN_MARKS = str.maketrans("‘’‚“”„«»\u2010\u2011", '\'\'\'"""""--', _INVISIBLE)


def tokenize(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The tokens of text[start:end]. A hyphenated compound is one token."""
    matches = _TOKEN.finditer(text, start, len(text) if end is None else end)
    return [Span(match.start(), match.end(), match[0]) for match in matches]


def is_word(token: str) -> bool:
    """Whether a token is a word or number, and not a mark, clitic or address."""
    return token[0].isalnum() and (token.isalnum() or not _ADDRESS.search(token))


@lru_cache(maxsize=1 << 16)
def fold(token: str) -> str:
    """The form that models and lexicons see, so that case and typography change no result."""
    plain = unicodedata.normalize("NFKC", token.translate(_PLAIN_MARKS)).lower()
    return plain.encode("utf-8", "replace").decode()
