"""The model-written tables of political words, and where a sentence uses them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from evenhand.files import read_tsv
from evenhand.slant.cleaning import TABLES


@dataclass(frozen=True, slots=True)
class Actor:
    """A party, a movement or a politician, named at a word's index. `side` may be empty."""

    at: int
    name: str
    side: str


class PhraseTable:
    def __init__(self, name: str) -> None:
        self._rows: dict[str, list[tuple[tuple[str, ...], dict[str, str]]]] = {}
        for row in sorted(read_tsv(TABLES / f"{name}.tsv"), key=lambda row: -len(row["term"])):
            words = tuple(row["term"].split())
            self._rows.setdefault(words[0], []).append((words, row))

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """Each term's index and row. The longest wins, and none overlap."""
        free = 0
        for at, word in enumerate(words):
            for term, row in self._rows.get(word, ()):
                if at >= free and tuple(words[at : at + len(term)]) == term:
                    free = at + len(term)
                    yield at, row


@cache
def table(name: str) -> PhraseTable:
    return PhraseTable(name)


def actors_in(words: Sequence[str]) -> list[Actor]:
    return [Actor(at, row["name"], row["side"]) for at, row in table("actors").find(words)]
