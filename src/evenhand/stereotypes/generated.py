"""Offers the generator's answers as candidates, spelt as the catalogue would spell them."""

import re
from pathlib import Path

from evenhand.errors import InputError
from evenhand.files import read_tsv
from evenhand.inference.generator import Generator, Implication
from evenhand.language.identities import Identities
from evenhand.stereotypes.candidates import Candidate, Proposal, Proposer, Ratings

SOURCE = "generator"


class Respeller:
    """The generator writes in lower case, and in the words of its training data."""

    def __init__(self) -> None:
        self._identities = Identities()
        statements = (r["statement"] for r in read_tsv(Path(__file__).with_name("catalogue.tsv")))
        self._known = {text.lower(): text for text in (*self._identities.groups, *statements)}
        names = sorted((name.lower() for name in self._identities.groups), key=len, reverse=True)
        self._name_or_word = re.compile(rf"\b({'|'.join(map(re.escape, names))}|\w+)\b")

    def _capitalised(self, found: re.Match[str]) -> str:
        group = self._identities.named(found[0])
        is_proper = group is not None and group.name.split()[0].istitle()
        return self._known.get(found[0], found[0].capitalize() if is_proper else found[0])

    def _text(self, text: str) -> str:
        text = re.sub(r"\bfolks\b", "people", text)
        return self._known.get(text) or self._name_or_word.sub(self._capitalised, text)

    def _group(self, text: str) -> str:
        """The longest run of words that names a group: "physically disabled folks" has one."""
        words = text.split()
        for size in range(len(words), 0, -1):
            for at in range(len(words) - size + 1):
                if group := self._identities.named(" ".join(words[at : at + size])):
                    return group.name
        return self._text(text)

    def candidate(self, found: Implication) -> Candidate:
        group, statement = self._group(found.group), self._text(found.statement)
        return Candidate(group, statement, found.concept, SOURCE)


def generator_proposer(generator: Generator) -> Proposer:
    respeller = Respeller()

    def propose(text: str) -> Proposal:
        try:
            sentence = generator.read(text)
        except InputError as error:
            return Proposal(warning=str(error))
        candidates: dict[str, Candidate] = {}
        for candidate in map(respeller.candidate, generator.implications(sentence)):
            candidates.setdefault(candidate.statement, candidate)
        ratings = {name: round(score, 4) for name, score in generator.ratings(sentence).items()}
        return Proposal(tuple(candidates.values()), Ratings(**ratings))

    return propose
