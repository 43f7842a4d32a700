"""Finds listed words and phrases among a sentence's tokens."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from evenhand.language.morphology import lemma
from evenhand.language.syntax import Token
from evenhand.text.tokens import fold, tokenize

Value = TypeVar("Value")

_PLAIN = re.compile(r"[a-z]+(?:[ -][a-z]+)*")


def forms_of(phrase: str) -> tuple[str, ...]:
    # The lists hold tens of thousands of entries, and nearly all need no tokeniser.
    if _PLAIN.fullmatch(phrase):
        return tuple(phrase.split(" "))
    return tuple(fold(token.text) for token in tokenize(phrase))


class PhraseIndex(Generic[Value]):
    """Matches whole tokens, whatever their case. With `inflected`, a lemma matches too."""

    def __init__(self, entries: Iterable[tuple[str, Value]], *, inflected: bool) -> None:
        self._inflected = inflected
        self._by_first: dict[str, list[tuple[str, Value]]] = defaultdict(list)
        for entry in entries:
            first = entry[0].partition(" ")[0]
            if not (first.isascii() and first.isalpha() and first.islower()):
                first = next(iter(forms_of(entry[0])), "")
            if first:
                self._by_first[first].append(entry)
        # A phrase is cut into words when its first is met, since a headline meets so few.
        self._cut: dict[str, list[tuple[tuple[str, ...], Value]]] = {}

    def _starting_with(self, first: str) -> Sequence[tuple[tuple[str, ...], Value]]:
        if first not in self._cut and first in self._by_first:
            self._cut[first] = [
                (forms_of(phrase), value) for phrase, value in self._by_first[first]
            ]
        return self._cut.get(first, ())

    def _spellings(self, token: Token) -> tuple[str, ...]:
        base = lemma(token.form, token.pos) if self._inflected else token.form
        return (token.form,) if base == token.form else (token.form, base)

    def starting_at(self, tokens: Sequence[Token], at: int) -> list[tuple[Sequence[Token], Value]]:
        """The matches that start at a position, longest first."""
        # Hundreds of phrases start with "the", and the second word rules nearly all of them out.
        seconds = self._spellings(tokens[at + 1]) if at + 1 < len(tokens) else ()
        matches = [
            (found, value)
            for first in self._spellings(tokens[at])
            for forms, value in self._starting_with(first)
            if (len(forms) == 1 or forms[1] in seconds)
            and len(found := tokens[at : at + len(forms)]) == len(forms)
            and all(form in self._spellings(t) for form, t in zip(forms, found, strict=True))
        ]
        return sorted(matches, key=lambda match: -len(match[0]))

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[Sequence[Token], Value]]:
        """Every match, overlapping ones too."""
        for at, token in enumerate(tokens if self._by_first else ()):
            if self._inflected or token.form in self._by_first:
                yield from self.starting_at(tokens, at)
