"""Finds subjects in a text by their aliases."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from evenhand.coverage.question import Named, alias_key

# Shorter aliases take no plural, so that "he" does not find "hes" nor "Al" "Als".
_SHORTEST_WITH_PLURAL = 3


class AliasMatch(NamedTuple):
    start: int
    end: int
    # The subject's place among those looked for, or None for a namesake.
    subject: int | None


def _pattern(alias: str) -> str:
    words = (re.escape(word).replace("'", "['’]") for word in alias_key(alias).split())
    # Headlines often drop the apostrophe of a possessive.
    return r"\s+".join(words) + ("s?" if len(alias) >= _SHORTEST_WITH_PLURAL else "")


class Aliases:
    """Whole words, longest first. A capital in an alias is needed in the text, if that has any."""

    def __init__(self, subjects: Sequence[Named]) -> None:
        entries: dict[str, tuple[int | None, bool]] = {}
        for subject in subjects:
            entries |= {alias_key(n): (None, False) for n in subject.namesakes}
        for index, subject in enumerate(subjects):
            # An alias that is also given in lower case comes last, and needs no capital.
            for alias in sorted(subject.aliases, key=str.islower):
                entries[alias_key(alias)] = (index, alias[0].isupper())
        self._entries = entries
        choices = "|".join(map(_pattern, sorted(entries, key=len, reverse=True)))
        self._finder = re.compile(rf"(?<!\w)(?:{choices})(?!\w)", re.IGNORECASE)
        self.subjects_in = lru_cache(maxsize=1 << 16)(self._subjects_in)

    def find(self, text: str) -> Iterator[AliasMatch]:
        for match in self._finder.finditer(text):
            key = alias_key(match[0])
            # A few letters match whatever their case and yet lower to something else.
            if not (entry := self._entries.get(key) or self._entries.get(key[:-1])):
                continue
            subject, needs_capital = entry
            if not (needs_capital and match[0][0].islower() and not text.islower()):
                yield AliasMatch(match.start(), match.end(), subject)

    def mask(self, text: str, placeholder: str) -> str:
        for start, end, subject in reversed(list(self.find(text))):
            if subject is not None:
                text = f"{text[:start]}{placeholder}{text[end:]}"
        return text

    def _subjects_in(self, name: str) -> frozenset[int]:
        return frozenset(match.subject for match in self.find(name) if match.subject is not None)
