"""The groups that can be swapped, and which of their words stand for one another.

Two words stand for one another when they fill the same slot in two groups, such as the plural.
A slot may hold several spellings, which correspond by position. One in brackets is written into
twins but never looked for, since it does not name the group by itself: `(actor)`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain

from evenhand.counterfactuals.word_lists import TABLES
from evenhand.files import read_tsv
from evenhand.text.tokens import fold

GENDER = "gender"
PARTS = ("adjective", "singular", "plural", "noun")
# The kind of a row in a user's own list of words.
OWN = "own"


@dataclass(frozen=True, slots=True)
class Slot:
    kind: str
    # Tells apart the rows of a list of words.
    row: int = 0


@dataclass(frozen=True, kw_only=True, eq=False)
class Group:
    name: str
    attribute: str
    # Groups on one axis are alternatives to each other. Women and trans people are not.
    axis: str
    forms: Mapping[Slot, tuple[str, ...]] = field(default_factory=dict)
    # The groups that it is swapped for unless others are asked for.
    against: tuple[str, ...] = ()
    # When its adjective is an identity: always, or as `senses` decides for this guard.
    guard: str = ""
    # Words that belong with this group and not with another, such as a place of worship.
    cues: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Term:
    spelling: str
    group: Group
    slot: Slot
    position: int

    def counterpart(self, group: Group) -> str | None:
        spellings = group.forms.get(self.slot, ())
        aligned = spellings[self.position :][:1] if group.axis == self.group.axis else ()
        return next((word.strip("()") for word in (*aligned, *spellings) if word), None)


def spellings_in(cell: str) -> tuple[str, ...]:
    return tuple(" ".join(word.split()) for word in cell.split("|")) if cell else ()


def key_of(words: str) -> str:
    """Hyphens and spaces are alike, so that `African-American` is found too."""
    return " ".join(fold(words).replace("-", " ").split())


def _terms(group: Group) -> Iterator[Term]:
    for slot, spellings in group.forms.items():
        for position, spelling in enumerate(spellings):
            if spelling and not spelling.startswith("("):
                yield Term(spelling, group, slot, position)


class Vocabulary:
    def __init__(self, groups: Iterable[Group]) -> None:
        self.groups = list(groups)
        self.attributes = list(dict.fromkeys(group.attribute for group in self.groups))
        self._terms: dict[str, list[Term]] = defaultdict(list)
        for term in chain.from_iterable(map(_terms, self.groups)):
            self._terms[key_of(term.spelling)].append(term)
        self.longest = max(len(key.split()) for key in self._terms)
        self._named = {
            key: term.group
            for key, terms in self._terms.items()
            for term in terms
            if term.slot.kind in PARTS
        } | {key_of(group.name): group for group in self.groups}

    def terms(self, words: str) -> Sequence[Term]:
        """What these words can be. A user's own list overrules the shipped ones."""
        terms = self._terms.get(key_of(words), [])
        return [term for term in terms if term.slot.kind == OWN] or terms

    def named(self, words: str) -> Group | None:
        """The group for any of its names: Jewish, Jews or Judaism."""
        return self._named.get(key_of(words))

    def usual_targets(self, group: Group) -> list[Group]:
        on_axis = [other for other in self.groups if other.axis == group.axis]
        names = group.against or on_axis[0].against
        return [o for o in on_axis if o is not group and (o.name in names or not names)]


def _group(row: Mapping[str, str]) -> Group:
    return Group(
        name=row["group"],
        attribute=row["attribute"],
        axis=row["axis"] or row["attribute"],
        forms={Slot(part): spellings_in(row[part]) for part in PARTS},
        against=spellings_in(row["against"]),
        guard=row["guard"],
        cues=spellings_in(row["cues"]),
    )


@cache
def shipped_vocabulary() -> Vocabulary:
    groups = {row["group"]: _group(row) for row in read_tsv(TABLES / "groups.tsv")}
    rows = [*read_tsv(TABLES / "gender.tsv"), *read_tsv(TABLES / "first_names.tsv")]
    for name in ("women", "men"):
        forms = {Slot(row["kind"], at): spellings_in(row[name]) for at, row in enumerate(rows)}
        groups[name] = replace(groups[name], forms={**groups[name].forms, **forms})
    return Vocabulary(groups.values())
