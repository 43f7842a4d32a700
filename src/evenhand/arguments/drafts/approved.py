"""An organisation's own replies and sourced facts, matched to a message by meaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import cast, get_args

import numpy as np

from evenhand.arguments.drafts.groups import GroupNames, Target
from evenhand.arguments.drafts.phrasebook import Theme, phrasebook
from evenhand.arguments.drafts.records import APPROVED, GIVE_FACT, Draft, DraftType, draft_of
from evenhand.arguments.drafts.tidying import cue_words, part_words
from evenhand.arguments.languages import language_of
from evenhand.arguments.records import LANGUAGES, Argument, Language
from evenhand.arguments.words import words_of
from evenhand.errors import InputError
from evenhand.inference.embedder import Embedder
from evenhand.inference.runtime import Floats
from evenhand.text.names import column_key

COLUMNS = ("id", "claim", "reply", "fact", "source", "type", "language")
MOST_ROWS = 10_000
MOST_MATCHES = 3
# The embedder was trained on English, and finds any two Spanish sentences somewhat alike.
LEAST_SIMILARITY: Mapping[Language, float] = {"en": 0.45, "es": 0.85}
# Enough where the phrasebook finds the same charge or demand in both.
LEAST_WITH_THEME = 0.15
# Needed where it finds a different charge in each.
_BEYOND_DOUBT = 0.7

_SOURCE = {"en": "Source", "es": "Fuente"}
_ANSWERS = {"A": "conclusion", "B": "property", "C": "justification", "D": "message"}


@dataclass(frozen=True)
class Approved:
    """A reply, or a fact with its source, and the claim that it answers."""

    id: str
    claim: str
    reply: str
    fact: str
    source: str
    type: str
    language: str


def _row(where: str, number: int, given: Mapping[str, str]) -> Approved:
    keyed = {column_key(name): cell.strip() for name, cell in given.items()}
    cells = {name: keyed.get(name, "") for name in COLUMNS}
    cells |= {"type": cells["type"].upper(), "language": cells["language"].lower()}
    row = Approved(**cells | {"id": cells["id"] or str(number)})
    if bool(row.reply) == bool(row.fact):
        has = "both a reply and a fact" if row.reply else "no reply and no fact"
        raise InputError(f"{where}: has {has}. Fill in one of the columns 'reply' and 'fact'.")
    if row.fact and not row.source:
        raise InputError(f"{where}: the fact has no source. Give one in the column 'source'.")
    if row.type not in ("", *get_args(DraftType)):
        raise InputError(f"{where}: type is {row.type!r}. Use A, B, C or D, or leave it empty.")
    if row.language not in ("", *LANGUAGES):
        raise InputError(f"{where}: language is {row.language!r}. Use en or es, or leave it empty.")
    return row


def approved_rows(name: str, rows: Iterable[tuple[int, Mapping[str, str]]]) -> tuple[Approved, ...]:
    """Checks numbered rows of cells. Any bad row is an error."""
    checked: list[Approved] = []
    for number, cells in rows:
        if len(checked) == MOST_ROWS:
            raise InputError(f"{name}: has over {MOST_ROWS:,} rows. Keep the ones in use.")
        checked.append(_row(f"{name}: row {number}", number, cells))
    return tuple(checked)


@dataclass(frozen=True)
class _Meaning:
    # With groups' names and without, since a name makes any two claims about one group alike.
    vectors: Floats
    groups: Sequence[Target]
    charge: Theme | None
    demand: Theme | None

    def similarity(self, other: "_Meaning", language: Language) -> float:
        """Zero where they do not match."""
        similarity = float((self.vectors * other.vectors).sum()) / len(self.vectors)
        themes = ((self.charge, other.charge), (self.demand, other.demand))
        if any(own and own is theirs for own, theirs in themes):
            return similarity if similarity >= LEAST_WITH_THEME else 0
        differ = self.charge and other.charge and similarity < _BEYOND_DOUBT
        return similarity if similarity >= LEAST_SIMILARITY[language] and not differ else 0


class Library:
    def __init__(self, rows: Sequence[Approved], embedder: Embedder, names: GroupNames) -> None:
        self._embedder, self._names = embedder, names
        self._rows: dict[Language, list[tuple[Approved, _Meaning]]] = {"en": [], "es": []}
        for row in rows:
            found = language_of(words_of(f"{row.claim} {row.reply} {row.fact}"))
            language = cast(Language, row.language or found or "en")
            claim = cue_words(row.claim or row.reply or row.fact)
            self._rows[language].append((row, self._meaning(claim, language)))

    def _meaning(self, words: str, language: Language) -> _Meaning:
        book = phrasebook(language)
        rest, groups = self._names.taken_out(words, language)
        vectors = np.array([self._embedder.embed(wording) for wording in (words, rest)])
        return _Meaning(vectors, groups, book.charge_in(rest), book.demand_in(words))

    def _similarity(self, claim: _Meaning, said: Sequence[_Meaning], language: Language) -> float:
        """`said` starts with the whole message."""
        pairs = list(product(claim.groups, said[0].groups))
        if pairs and not any(self._names.covers(*pair) for pair in pairs):
            return 0
        return max(claim.similarity(one, language) for one in said)

    def matches(self, text: str, argument: Argument, language: Language) -> list[Draft]:
        """The closest first. A row about one group is not offered for another."""
        parts = argument.components
        pieces = (parts.justification, parts.conclusion, parts.property)
        wordings = dict.fromkeys([cue_words(text), *(part_words(p, text) for p in pieces if p)])
        said = [self._meaning(words, language) for words in wordings]
        scored = [(self._similarity(m, said, language), row) for row, m in self._rows[language]]
        scored.sort(key=lambda pair: -pair[0])
        return [
            _draft(row, argument, language, similarity)
            for similarity, row in scored[:MOST_MATCHES]
            if similarity
        ]


def _draft(row: Approved, argument: Argument, language: Language, similarity: float) -> Draft:
    if row.fact:
        cited = f"{row.fact} ({_SOURCE[language]}: {row.source})"
        draft = draft_of(GIVE_FACT, [cited], "fact")
    else:
        draft = draft_of(APPROVED, [row.reply], "approved")
    kind = cast(DraftType, (row.type or draft.type) if argument.argumentative else "D")
    return replace(
        draft,
        type=kind,
        answers=_ANSWERS[kind],
        reference=row.id,
        citation=row.source or None,
        similarity=round(similarity, 3),
    )
