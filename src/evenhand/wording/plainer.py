"""Proposes plainer words for a loaded phrase, inflected to fit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from evenhand.language.morphology import inflections, lemma
from evenhand.language.phrases import PhraseIndex, forms_of
from evenhand.language.reading import COURT_VERBS, Reading
from evenhand.language.syntax import Token
from evenhand.wording.edits import match_case
from evenhand.wording.frames import can_delete, slot_of
from evenhand.wording.lexicon import FOLDER

# Changing these can turn a report of an accusation into the accusation.
_PROTECTED = re.compile(r"alleg|accus|reported|suspect|purport|unconfirmed|unproven|unverified")
_TAGS = {
    "verb": ("VBD", "VBZ", "VBG", "VB", "VBN", "VBP"),
    "noun": ("NN", "NNS"),
    "adj": ("JJ",),
    "adv": ("RB",),
}
_BRITISH_SIGN = re.compile(
    r"£|\b(?:MPs?|Mrs?(?!\.)|labour|centres?|programmes?|defence|offences?|colours?|behaviour"
    r"|neighbours?|(?:organ|recogn|critic|apolog|real|privat)is(?:e[sd]?|ing|ations?))\b",
    re.IGNORECASE,
)
_AMERICAN = re.compile(
    r"(?<=\w\w[^e])iz(?=e|ing|ation)|(?<=fav)or|(?<=behavi)or|(?<=rum)or|(?<=hon)or|(?<=neighb)or"
)


class _Row(NamedTuple):
    term: str
    pos: str
    when: str
    plainer: str


@lru_cache(maxsize=32)
def is_british(text: str) -> bool:
    return _BRITISH_SIGN.search(text) is not None


def _in_british(words: str) -> str:
    return _AMERICAN.sub(lambda match: "is" if match[0] == "iz" else "our", words)


def is_protected(reading: Reading, phrase: Sequence[Token]) -> bool:
    return any(
        _PROTECTED.match(token.form)
        or (lemma(token.form, token.pos) in COURT_VERBS and reading.is_court_report)
        for token in phrase
    )


def _inflect(option: str, row: _Row, term: Sequence[Token]) -> str | None:
    """Gives the option the inflection that the term's own head shows."""
    at = 0 if row.pos == "verb" else -1
    head, words = term[at], option.split(" ")
    if row.pos == "noun" and "of" in words[1:]:
        at = words.index("of") - 1
    base = forms_of(row.term)[0 if row.pos == "verb" else -1]
    possible = [tag for tag in _TAGS[row.pos] if head.form in inflections(base, tag)]
    if not possible:
        return None
    forms = inflections(words[at], head.tag if head.tag in possible else possible[0])
    if not forms or (words[at] == "be" and possible != ["VBZ"]):
        return None
    words[at] = forms[0]
    return " ".join(words)


class PlainerWords:
    def __init__(self) -> None:
        # A line is parsed when its term is met, since a headline should not wait for 8,000.
        _, *lines = (FOLDER / "plainer.tsv").read_text(encoding="utf-8").splitlines()
        self._index = PhraseIndex(((x.partition("\t")[0], x) for x in lines), inflected=True)

    def widen(self, reading: Reading, phrase: list[Token]) -> list[Token]:
        """Takes in the rest of a listed term that starts in the phrase, as in "lashed out at"."""
        last = phrase[-1].index
        for token in phrase:
            for term, _ in self._index.starting_at(reading.tokens, token.index):
                last = max(last, term[-1].index)
        return reading.tokens[phrase[0].index : last + 1]

    def _options(
        self, reading: Reading, phrase: Sequence[Token], at: int
    ) -> tuple[Sequence[Token], list[str]]:
        """The longest term that starts here and fits its slot, with what can replace it."""
        for term, line in self._index.starting_at(phrase, at):
            row = _Row(*line.split("\t"))
            pos, frames = slot_of(reading, term)
            if row.pos == pos and row.when in frames:
                options = [
                    ("" if can_delete(reading, term, phrase) else None)
                    if option == "-"
                    else _inflect(option, row, term)
                    for option in row.plainer.split("|")
                ]
                if fitting := [option for option in options if option is not None]:
                    return term, fitting
        return phrase[at : at + 1], []

    def wordings(self, reading: Reading, phrase: Sequence[Token], *, british: bool) -> list[str]:
        """Replacements for the whole phrase, best first. An empty one deletes it."""
        parts: list[list[str]] = []
        at, changed = 0, False
        while at < len(phrase):
            term, options = self._options(reading, phrase, at)
            changed = changed or bool(options)
            spelled = [_in_british(option) if british else option for option in options]
            fitted = [match_case(option, term[0], reading) for option in spelled]
            if at and phrase[at - 1].pos == "ADV" and parts[-1] != [""] and term[-1].pos != "ADV":
                # In "pretty outrageous" the adverb cannot stay once its adjective has gone.
                fitted = [option for option in fitted if option]
            parts.append(fitted or [term[0].text])
            at += len(term)
        if not changed or not all(token.is_word for token in phrase):
            return []
        wordings = (
            " ".join(filter(None, (part[min(rank, len(part) - 1)] for part in parts)))
            for rank in range(max(map(len, parts)))
        )
        capital = phrase[0].text[0].isupper()
        return list(dict.fromkeys(w[:1].upper() + w[1:] if capital else w for w in wordings))
