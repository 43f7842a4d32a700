"""How a chat request fails, and how a server's words are made safe to show."""

import re

from evenhand.errors import EvenhandError

# Servers that need no key are given placeholders such as "none", which are also plain words.
SHORTEST_SECRET = 8
_LONGEST_QUOTE = 300


class ChatError(EvenhandError):
    """The chat endpoint gave no usable answer. The message never holds the key."""


class ChatUnavailableError(ChatError):
    """The endpoint itself is at fault, so another question would fare no better."""


def quotable(text: str, key: str | None) -> str:
    """One short printable line, without the words that hold the key or a long piece of it."""
    secret = key or ""
    starts = range(len(secret) - SHORTEST_SECRET + 1)
    pieces = [re.escape(secret[start : start + SHORTEST_SECRET]) for start in starts]
    revealing = re.compile("|".join(pieces) or rf"(?<!\w){re.escape(secret)}(?!\w)")
    words = ("".join(filter(str.isprintable, word)) for word in text.split()[:_LONGEST_QUOTE])
    line = " ".join("[hidden]" if key and revealing.search(word) else word for word in words)
    return line if len(line) <= _LONGEST_QUOTE else f"{line[:_LONGEST_QUOTE]}…"
