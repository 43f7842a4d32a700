"""Cuts a report into lines: its sentences, each with what counts in it for one subject."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from evenhand.coverage.attribution import Attribution
from evenhand.coverage.reports import (
    FindingPart,
    InjusticePart,
    Part,
    SavedReport,
    StereotypePart,
)

TONES = {"negative": -1, "neutral": 0, "positive": 1}
LEANINGS = {"left": -1, "center": 0, "right": 1}
_EVERYBODY = frozenset({0})


class Line(msgspec.Struct, gc=False):
    document: str
    # The day's ordinal, or 0.
    day: int
    start: int
    text: str
    words: int
    quoted_words: int
    # Of the whole sentence.
    sentiment: str | None
    # Toward the subject, or without subjects of the whole sentence: -1, 0 or 1.
    tone: int | None
    findings: tuple[FindingPart, ...] = ()
    stereotypes: tuple[StereotypePart, ...] = ()
    injustices: tuple[InjusticePart, ...] = ()
    # Where the subject is named, and where the other subjects are.
    names: tuple[tuple[int, int], ...] = ()
    other_names: tuple[tuple[int, int], ...] = ()
    # The document's verdict, on the sentence that bears it out best.
    slant: str | None = None

    @property
    def is_loaded(self) -> bool:
        return any(not finding.quoted for finding in self.findings)


class Lines:
    """Without an attribution, every sentence belongs to subject 0."""

    def __init__(
        self, report: SavedReport, plain: str, own: str, day: int, attribution: Attribution | None
    ) -> None:
        self._report = report
        self._plain, self._own = plain, own
        self._day = day
        self._attribution = attribution
        self._starts = [sentence.start for sentence in report.sentences]
        self._by_sentence: list[dict[int, Line]] = []
        self.by_subject: dict[int, list[Line]] = defaultdict(list)
        # The writer's own.
        self.words: dict[int, set[str]] = defaultdict(set)
        # How many were left out, by what they are and why.
        self.left_out: dict[tuple[str, str], int] = defaultdict(int)
        self._cut()
        self._hand_out()

    def _cut(self) -> None:
        report, plain, own, attribution = self._report, self._plain, self._own, self._attribution
        for index, sentence in enumerate(report.sentences):
            lines: dict[int, Line] = {}
            self._by_sentence.append(lines)
            if not (subjects := attribution.about[index] if attribution else _EVERYBODY):
                continue
            if sentence.skipped:
                self.left_out["sentences", sentence.skipped] += 1
                continue
            start, end, sentiment = sentence.start, sentence.end, sentence.sentiment
            unquoted = own[start:end]
            words = len(found := unquoted.split())
            whole = unquoted if own is plain else plain[start:end]
            quoted = 0 if whole == unquoted else len(whole.split()) - words
            tone = TONES[sentiment] if sentiment and words > quoted and not attribution else None
            for subject in subjects:
                text = report.text[start:end]
                line = Line(report.id, self._day, start, text, words, quoted, sentiment, tone)
                if attribution and attribution.mentions[index]:
                    self._add_mentions(line, subject, attribution, index)
                lines[subject] = line
                self.by_subject[subject].append(line)
                self.words[subject].update(found)

    def _add_mentions(self, line: Line, subject: int, attribution: Attribution, index: int) -> None:
        mentions = attribution.mentions[index]
        line.names = tuple((m.start, m.end) for m in mentions if m.subject == subject)
        line.other_names = tuple((m.start, m.end) for m in mentions if m.subject != subject)
        tones = [
            TONES[m.sentiment] if m.sentiment else None
            for m in mentions
            if m.subject == subject and not self._own[m.start : m.end].isspace()
        ]
        if known := [tone for tone in tones if tone is not None]:
            line.tone = max(-1, min(sum(known), 1))
        elif tones:
            self.left_out["sentiments", "name-not-found"] += 1

    def _hand_out(self) -> None:
        report = self._report
        for finding in report.findings or ():
            for line in self._lines_for(finding, finding.subject, "findings"):
                line.findings += (finding,)
        for injustice in report.injustices or ():
            for line in self._lines_for(injustice, injustice.subject, "injustices"):
                line.injustices += (injustice,)
        for stereotype in report.stereotypes or ():
            mention = stereotype.mention or stereotype
            for line in self._lines_for(mention, self._name_at(mention), "stereotypes"):
                line.stereotypes += (stereotype,)
        if report.slant and report.slant.label in LEANINGS:
            cited = [part.start for part in report.slant.evidence]
            for lines in self.by_subject.values():
                _best_cited(lines, cited).slant = report.slant.label

    def _name_at(self, part: Part) -> str | None:
        mentions = self._report.subjects or ()
        return next((m.name for m in mentions if m.start < part.end and part.start < m.end), None)

    def _lines_for(self, part: Part, name: str | None, what: str) -> Iterator[Line]:
        index = bisect_right(self._starts, part.start) - 1
        if index < 0 or not (lines := self._by_sentence[index]):
            return
        if not self._attribution:
            yield from lines.values()
        elif subjects := self._attribution.said_of(index, part, name):
            yield from (lines[subject] for subject in subjects)
        else:
            self.left_out[what, "said-of-another"] += 1


def _best_cited(lines: Sequence[Line], cited: Sequence[int]) -> Line:
    return next((line for start in cited for line in lines if line.start == start), lines[0])
