"""Social groups, and the words with which a text names them or refers to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from evenhand.files import read_tsv
from evenhand.language.morphology import lemma
from evenhand.language.phrases import PhraseIndex, forms_of
from evenhand.language.reading import Reading
from evenhand.language.syntax import Token

_FOLDER = Path(__file__).parent
_PERSON_ENDINGS = ("woman", "person", "ologist", "ician", "-year-old")
# Their adjectives describe things as often as people: an old car, a black suit, a poor result.
_EVERYDAY_CATEGORIES = ("race", "age", "class", "body", "disability")

Way = Literal["name", "adjective", "reference"]


@dataclass(frozen=True)
class Group:
    name: str
    category: str
    within: tuple[str, ...] = ()


@dataclass(frozen=True)
class GroupMention:
    tokens: Sequence[Token]
    group: Group
    way: Way


@cache
def _person_nouns() -> frozenset[str]:
    return frozenset((_FOLDER / "person_nouns.txt").read_text(encoding="utf-8").split())


@cache
def slurs() -> dict[str, str]:
    """Each slur with the group that it is aimed at."""
    lines = (_FOLDER / "slurs.txt").read_text(encoding="utf-8").splitlines()
    return {slur: group for slur, _, group in (line.partition("\t") for line in lines)}


def has_slur(text: str) -> bool:
    forms = forms_of(text)
    runs = (" ".join(forms[at : at + size]) for size in (1, 2, 3) for at in range(len(forms)))
    return any(run in slurs() for run in runs)


def is_person_noun(token: Token) -> bool:
    if token.pos not in ("NOUN", "PROPN"):
        return False
    base = lemma(token.form, "NOUN")
    return (
        token.form in _person_nouns() or base in _person_nouns() or base.endswith(_PERSON_ENDINGS)
    )


class Identities:
    def __init__(self, extra: Iterable[tuple[str, Sequence[str]]] = ()) -> None:
        """`extra` gives users' own groups, each with further words that name it."""
        self.groups: dict[str, Group] = {}
        terms: list[tuple[str, tuple[Group, Way]]] = []
        columns: dict[str, Way] = {
            "names": "name",
            "adjectives": "adjective",
            "references": "reference",
        }
        for row in read_tsv(_FOLDER / "groups.tsv"):
            group = Group(
                row["group"], row["category"], tuple(filter(None, row["within"].split("|")))
            )
            self.groups[group.name] = group
            for column, way in columns.items():
                terms += [(term, (group, way)) for term in row[column].split("|") if term]
        terms += [(slur, (self.groups[group], "name")) for slur, group in slurs().items()]
        self._named = {term: group for term, (group, way) in reversed(terms) if way != "reference"}
        self._named.update({name.lower(): group for name, group in self.groups.items()})
        for name, names in extra:
            group = self.named(name) or Group(name, "other")
            self.groups[group.name] = self._named[name.lower()] = group
            own = (name, lemma(name.lower(), "NOUN"), *names)
            terms += [(term, (group, "name")) for term in own]
        self._index = PhraseIndex(terms, inflected=False)

    def named(self, words: str) -> Group | None:
        """The group that a free wording such as "black folks" stands for."""
        words = " ".join(words.lower().split())
        return self._named.get(words) or self._named.get(
            words.removesuffix(" folks").removesuffix(" people")
        )

    def with_broader(self, group: Group) -> list[Group]:
        broader = (g for name in group.within for g in self.with_broader(self.groups[name]))
        return list(dict.fromkeys([group, *broader]))

    def _describes_people(self, reading: Reading, token: Token) -> bool:
        """Whether an adjective is said of people, or stands for them."""
        if token.relation in ("amod", "compound"):
            described = [reading.tokens[token.governor], *reading.tokens[token.index + 1 :][:1]]
        else:
            clause = reading.tokens[token.governor] if token.relation == "conj" else token
            described = reading.dependents(clause, "nsubj") or [token]
        return any(
            other is token
            or other.person != "O"
            or is_person_noun(other)
            or (other.pos == "PRON" and other.form not in ("it", "this", "that", "which"))
            or (other.pos == "NOUN" and other.form in self._named)
            for other in described
        )

    def mentions(self, reading: Reading) -> list[GroupMention]:
        found = []
        for tokens, (group, way) in self._index.find(reading.tokens):
            last = tokens[-1]
            if last.person != "O" and way != "name":
                continue
            if way == "name" and tokens[0].form == "the" and last.relation == "amod":
                continue  # "the old bridge"
            if way == "adjective" and not self._describes_people(reading, last):
                # "black neighbourhoods" still points to the group, and "old car" does not.
                if group.category in _EVERYDAY_CATEGORIES and group.category != "race":
                    continue
                way = "reference"
            found.append(GroupMention(tokens, group, way))
        return [mention for mention in found if not any(_hides(other, mention) for other in found)]


def _hides(longer: GroupMention, shorter: GroupMention) -> bool:
    """ "African American" is not a mention of Americans, though "young women" is one of women."""
    inside = len(longer.tokens) > len(shorter.tokens) and shorter.tokens[0] in longer.tokens
    return inside and shorter.group.category in ("nationality", longer.group.category)
