"""Decides which subjects each sentence of a report is about, and whom a finding is said of."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from evenhand.coverage.aliases import Aliases
from evenhand.coverage.reports import MentionPart, Part, SavedReport
from evenhand.language.sentiment import Sentiment

NOBODY: frozenset[int] = frozenset()

_CLAUSE_BREAK = re.compile(r"[;:—–]| - |, (?:and|as|yet)\b|\b(?:but|while|whereas|unlike)\b", re.I)
# "Ada and Lord Bo" act together.
_JOINED = re.compile(r"\s*(?:and|&)\s+(?:[A-Z]\w*\.?\s+){0,2}")


class Mention(NamedTuple):
    start: int
    end: int
    subject: int
    # None where the check did not find this name.
    sentiment: Sentiment | None
    # The fullest name that the text gives, or None for a pronoun or a surname that stands for it.
    form: str | None


class Attribution:
    def __init__(self, report: SavedReport, aliases: Aliases) -> None:
        self._report = report
        self._aliases = aliases
        self._starts = [sentence.start for sentence in report.sentences]
        self.mentions: list[list[Mention]] = [[] for _ in report.sentences]
        # People named in each sentence who are none of the subjects.
        self._others: list[list[MentionPart]] = [[] for _ in report.sentences]
        if report.sentences:
            self._find_mentions()
        self.about = list(self._carry())

    def said_of(self, index: int, part: Part, name: str | None) -> frozenset[int]:
        """Who, of those that sentence `index` is about, a finding counts for."""
        about = self.about[index]
        if name and (named := self._aliases.subjects_in(name) & about):
            return named
        other = next((other for other in self._others[index] if other.name == name), None)
        if other:
            return frozenset(m.subject for m in self.mentions[index] if self._are_joined(m, other))
        return about if len(about) < 2 else self._named_in_clause(index, part)

    def _sentence_at(self, offset: int) -> int:
        return max(bisect_right(self._starts, offset) - 1, 0)

    def _find_mentions(self) -> None:
        text = self._report.text
        found: dict[int, list[MentionPart]] = {}
        for part in self._report.subjects or ():
            found.setdefault(self._sentence_at(part.start), []).append(part)
        matched: set[int] = set()
        for start, end, subject in self._aliases.find(text):
            if subject is None:
                continue
            index = self._sentence_at(start)
            same = next((p for p in found.get(index, ()) if p.start < end and start < p.end), None)
            form = text[start:end]
            if same and same.kind == "name" and len(same.name) > len(form):
                if subject not in self._aliases.subjects_in(same.name) and form in same.name:
                    continue  # The short name stands for a namesake.
                form = same.name
            if same:
                matched.add(same.start)
            sentiment = same.sentiment if same else None
            self.mentions[index].append(Mention(start, end, subject, sentiment, form))
        for index, parts in found.items():
            for part in parts:
                if part.start not in matched:
                    self._add_unmatched(index, part)

    def _add_unmatched(self, index: int, part: MentionPart) -> None:
        is_resolved = part.name != self._report.text[part.start : part.end]
        subjects = self._aliases.subjects_in(part.name) if is_resolved else NOBODY
        if len(subjects) == 1:
            mention = Mention(part.start, part.end, min(subjects), part.sentiment, None)
            self.mentions[index].append(mention)
        elif part.kind == "name" or (part.kind == "pronoun" and is_resolved):
            self._others[index].append(part)

    def _carry(self) -> Iterator[frozenset[int]]:
        """A sentence that names nobody stays with its paragraph's subject, or the headline's."""
        named = [frozenset(m.subject for m in mentions) for mentions in self.mentions]
        headline = named[0] if named and len(named[0]) == 1 else NOBODY
        current = NOBODY
        for paragraph in self._paragraphs():
            if current != headline or not current:
                opening = next((i for i in paragraph if named[i] or self._others[i]), None)
                current = NOBODY if opening is None else named[opening]
            for index in paragraph:
                if named[index] or self._others[index]:
                    current = named[index]
                yield named[index] or (current if len(current) == 1 else NOBODY)

    def _paragraphs(self) -> Iterator[range]:
        text, sentences, first = self._report.text, self._report.sentences, 0
        for index in range(1, len(sentences)):
            if text.find("\n", sentences[index - 1].end, sentences[index].start) >= 0:
                yield range(first, index)
                first = index
        yield range(first, len(sentences))

    def _are_joined(self, mention: Mention, other: MentionPart) -> bool:
        start, end = min(mention.end, other.end), max(mention.start, other.start)
        return bool(_JOINED.fullmatch(self._report.text, start, end))

    def _named_in_clause(self, index: int, part: Part) -> frozenset[int]:
        sentence = self._report.sentences[index]
        start, end = sentence.start, sentence.end
        for pause in _CLAUSE_BREAK.finditer(self._report.text, start, end):
            if pause.end() > part.start:
                end = pause.start()
                break
            start = pause.end()
        named = frozenset(m.subject for m in self.mentions[index] if start <= m.start < end)
        return named if len(named) == 1 else NOBODY
