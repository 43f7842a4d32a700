"""Finds a neutral name for the group that a message is aimed at."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from evenhand.arguments.drafts.lexis import ends_in_people, parts_of_speech, spelt
from evenhand.arguments.drafts.phrasebook import FOLDER, bare, cue
from evenhand.arguments.records import Language
from evenhand.files import read_tsv
from evenhand.language.identities import Identities, has_slur, slurs
from evenhand.language.morphology import lemma

Kind = Literal["plain", "loaded", "about"]

_LONGEST_NAME = 3
# These are named as often for being the writer's own side, or the victims in a story.
_OFTEN_BYSTANDERS = ("gender", "age", "nationality", "class", "body")
_OFTEN_OWN_SIDE = ("white people", "Christians", "los cristianos", "Americans", "British people")
_OPENING_WORDS = 4
_OURS = ("our", "my", "nuestros", "nuestras", "a", "an", "un", "una")
_PEOPLE = {"en": "people", "es": "gente"}
_PLURALS = ("people", "men", "children", "folk", "staff")


@dataclass(frozen=True)
class Target:
    # Plural, and in Spanish with its article.
    name: str
    category: str


@dataclass(frozen=True)
class Naming:
    """The words from `start` to `end` name the target."""

    start: int
    end: int
    target: Target
    kind: Kind


def is_plural(word: str) -> bool:
    regular = word.endswith("s") and (lemma(word, "NOUN") != word or not parts_of_speech(word))
    return regular or word.endswith(_PLURALS)


def _split(words: str) -> list[str]:
    return re.findall(r"[\w'-]+", words)


class GroupNames:
    def __init__(self, identities: Identities) -> None:
        self._identities = identities
        self._listed: dict[tuple[str, str], tuple[Target, Kind]] = {}
        kinds: tuple[Kind, ...] = ("plain", "loaded", "about")
        for row in read_tsv(FOLDER / "groups.tsv"):
            target = Target(row["name"], row["category"])
            for kind in kinds:
                for words in filter(None, row[kind].split("|")):
                    self._listed[row["language"], words] = target, kind

    def _named(self, words: str, language: Language) -> tuple[Target, Kind] | None:
        if listed := self._listed.get((language, words)):
            return listed
        group = self._identities.named(words) if language == "en" else None
        if group is None or words.startswith(("the ", "a ")):
            return None
        target, _ = self._listed.get(
            (language, group.name.lower()), (Target(group.name, group.category), "plain")
        )
        return target, "loaded" if words in slurs() else "plain"

    def namings(self, words: Sequence[str], language: Language) -> Iterator[Naming]:
        """From left to right, the longest at each place."""
        start = 0
        while start < len(words):
            for end in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                if named := self._named(bare(" ".join(words[start:end])), language):
                    yield Naming(start, end, *named)
                    start = end - 1
                    break
            start += 1

    def of_collective(self, collective: str, language: Language) -> Target | None:
        """`collective` is in cue words. Its own wording is kept where that is already neutral."""
        words = _split(collective)
        found = list(self.namings(words, language))
        if not found:
            return None
        # The noun comes last in English, and first in Spanish.
        main = found[-1] if language == "en" else found[0]
        is_neutral = all(naming.kind == "plain" for naming in found)
        if language == "en" and is_neutral and len(words) == 2 and found[0].end == 1:
            return Target(self._as_written(words) or main.target.name, main.target.category)
        return main.target

    def _as_written(self, words: Sequence[str]) -> str | None:
        """Such as "Sikh drivers" or "Syrian refugees"."""
        first, last = words
        if (
            is_plural(first)
            or not is_plural(last)
            or not (ends_in_people(last) or self._identities.named(last))
        ):
            return None
        return self.unlisted(" ".join(words))

    def unlisted(self, collective: str) -> str | None:
        """A short English plural, such as "tenants", that is fit to repeat."""
        words = [
            word for word in _split(collective) if word not in ("the", "these", "those", "all")
        ]
        spellings = [spelt(word, shouted=False) for word in words]
        lists = ("abuse", "dehumanising", "unrepeatable")
        if not 0 < len(words) <= 2 or None in spellings or not is_plural(words[-1]):
            return None
        if has_slur(collective) or any(cue(name, "en").search(collective) for name in lists):
            return None
        name = " ".join(filter(None, spellings))
        return re.sub(r"^black\b", "Black", name)

    def of_message(self, message: str, language: Language) -> Target | None:
        """The target of a message with no collective marked, where there is little doubt of it."""
        words = _split(message)
        found = [
            naming.target
            for naming in self.namings(words, language)
            if self._is_aimed_at(naming, words, language)
        ]
        if found and all(target.category == "migration" for target in found):
            return found[0]
        return found[0] if len(set(found)) == 1 else None

    def taken_out(self, text: str, language: Language) -> tuple[str, list[Target]]:
        """Cue words with "people" for each group's name, and the groups that were named."""
        words = _split(text)
        found = list(self.namings(words, language))
        for naming in reversed(found):
            words[naming.start : naming.end] = [_PEOPLE[language]]
        return " ".join(words), [naming.target for naming in found]

    def covers(self, one: Target, other: Target) -> bool:
        """Whether what is said of one group is said of the other too."""
        if one.name == other.name or one.category == other.category == "migration":
            return True
        group, broader = (self._identities.named(target.name) for target in (other, one))
        return group is not None and broader in self._identities.with_broader(group)

    def _is_aimed_at(self, naming: Naming, words: Sequence[str], language: Language) -> bool:
        target, last = naming.target, words[naming.end - 1]
        if target.name in _OFTEN_OWN_SIDE or (naming.start and words[naming.start - 1] in _OURS):
            return False
        if target.category == "migration":
            return naming.kind != "about" or naming.end - naming.start > 1 or "migra" in last
        plural = is_plural(last) if language == "en" else last.endswith("s")
        early = naming.start < _OPENING_WORDS or naming.kind == "loaded"
        return plural and (early or target.category not in _OFTEN_BYSTANDERS)
