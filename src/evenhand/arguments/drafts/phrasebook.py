"""The wordings and word lists that drafts are made with, one set a language."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from evenhand.arguments.records import Language

FOLDER = Path(__file__).with_name("phrases")

_LISTS = ("abuse", "dehumanising", "unrepeatable")
_NEGATION_REACH = 3


def bare(text: str) -> str:
    """The form in which cues and lists are matched: lower case, with no accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def cue(name: str, language: Language) -> re.Pattern[str]:
    """A pattern or list of words.toml."""
    entry = _read("words")[language][name]
    if name in _LISTS:
        entry = "|".join(word.replace("*", r"\w*") for word in bare(entry).split())
    return _whole_words(entry)


@dataclass(frozen=True)
class Theme:
    """A charge that is often made, or a demand, with what there is to say about it."""

    cues: Sequence[re.Pattern[str]]
    family: str
    slots: Mapping[str, str]
    closings: Mapping[str, Sequence[str]]


def _theme(entry: Mapping[str, Any]) -> Theme:
    return Theme(
        [_whole_words(entry[key]) for key in ("cue", "with") if key in entry],
        entry.get("family", entry["cue"]),
        {key: entry[key] for key in ("topic", "blame", "demand") if key in entry},
        {key: lines for key, lines in entry.items() if isinstance(lines, list)},
    )


class Phrasebook:
    def __init__(self, language: Language) -> None:
        book = _read(language)
        self.traits: Mapping[str, str] = book["traits"]
        self.moves: Mapping[str, Mapping[str, Sequence[str]]] = book["moves"]
        self.charges = [_theme(entry) for entry in book["charges"]]
        self.demands = [_theme(entry) for entry in book["demands"]]
        self._negation = cue("negation", language)

    def charge_in(self, words: str) -> Theme | None:
        return next((t for t in self.charges if all(c.search(words) for c in t.cues)), None)

    def sole_charge_in(self, words: str) -> Theme | None:
        """None where the words could as well be about something else."""
        found = [theme for theme in self.charges if all(c.search(words) for c in theme.cues)]
        return found[0] if len({theme.family for theme in found}) == 1 else None

    def demand_in(self, words: str) -> Theme | None:
        """One that is made, and not refused as in "I won't pay to build a wall"."""
        for theme in self.demands:
            for match in theme.cues[0].finditer(words):
                before = re.split("[.,;!?]", words[: match.start()])[-1].split()
                if not self._negation.search(" ".join(before[-_NEGATION_REACH - 1 :])):
                    return theme
        return None


@cache
def phrasebook(language: Language) -> Phrasebook:
    return Phrasebook(language)
