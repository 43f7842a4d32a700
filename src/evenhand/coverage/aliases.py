"""Finds subjects in a text by their aliases."""

import re
from collections.abc import Iterator, Mapping, Sequence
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


def _finder(aliases: Mapping[str, bool]) -> re.Pattern[str]:
    """For aliases, each with whether it needs a capital.

    Every choice starts with a plain letter, which lets the search skip ahead quickly.
    """
    choices = []
    for alias in sorted(aliases, key=len, reverse=True):
        rest = r"\s+".join(re.escape(word).replace("'", "['’]") for word in alias[1:].split(" "))
        # Headlines often drop the apostrophe of a possessive.
        plural = "s?" if len(alias) >= _SHORTEST_WITH_PLURAL else ""
        firsts = {alias[0].upper(), *"İ" * (alias[0] == "i")} | (
            set() if aliases[alias] else {alias[0]}
        )
        choices += [rf"{re.escape(first)}(?<!\w.)(?i:{rest}{plural})(?!\w)" for first in firsts]
    return re.compile("|".join(choices))


class Aliases:
    """Whole words, longest first. A capital in an alias is needed in the text, if that has any."""

    def __init__(self, subjects: Sequence[Named]) -> None:
        namesakes = [alias_key(name) for subject in subjects for name in subject.namesakes]
        self._subjects: dict[str, int | None] = dict.fromkeys(namesakes)
        needs_capital = dict.fromkeys(namesakes, False)
        for index, subject in enumerate(subjects):
            # An alias that is also given in lower case comes last, and needs no capital.
            for alias in sorted(subject.aliases, key=str.islower):
                self._subjects[alias_key(alias)] = index
                needs_capital[alias_key(alias)] = alias[0].isupper()
        self._strict = _finder(needs_capital)
        self._lax = _finder(dict.fromkeys(needs_capital, False))
        self.subjects_in = lru_cache(maxsize=1 << 16)(self._subjects_in)

    def find(self, text: str) -> Iterator[AliasMatch]:
        for match in (self._lax if text.islower() else self._strict).finditer(text):
            key = alias_key(match[0])
            subject = self._subjects.get(key if key in self._subjects else key[:-1])
            yield AliasMatch(match.start(), match.end(), subject)

    def mask(self, text: str, placeholder: str) -> str:
        for start, end, subject in reversed(list(self.find(text))):
            if subject is not None:
                text = f"{text[:start]}{placeholder}{text[end:]}"
        return text

    def _subjects_in(self, name: str) -> frozenset[int]:
        return frozenset(match.subject for match in self.find(name) if match.subject is not None)
