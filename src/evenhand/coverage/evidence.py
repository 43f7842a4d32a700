"""Keeps the sentences behind each figure: all of them, or beyond a limit a random sample."""

import random
from collections import Counter
from dataclasses import dataclass, field

from evenhand.coverage.lines import LEANINGS, Line
from evenhand.coverage.measures import COUNTS, PLACE
from evenhand.coverage.reports import SavedReport

MOST_KEPT = 100
# Words and periods are known only at the end, and find their sentences among these.
_MOST_OF_ANY = 3_000
_WORDS, _QUOTED, _SENTENCES = PLACE["words"], PLACE["quoted-words"], PLACE["sentences"]
_SCREENED, _TONED = PLACE["sentences-screened"], PLACE["sentences-with-sentiment"]


@dataclass(slots=True)
class Sample:
    most: int = MOST_KEPT
    total: int = 0
    lines: list[Line] = field(default_factory=list)


def circle_tag(sentiment: str | None, kind: str) -> str:
    return f"circle:{sentiment}:{kind}"


class Evidence:
    """One group's. Counting and keeping are one step, so that they cannot disagree."""

    def __init__(self) -> None:
        self._random = random.Random(0).random
        self.any = Sample(_MOST_OF_ANY)
        self.samples: dict[str, Sample] = {}
        # Unquoted findings, by their sentence's sentiment and their type.
        self.circles = Counter[tuple[str | None, str]]()

    def count(self, report: SavedReport, lines: list[Line]) -> list[int]:
        """A document's row of COUNTS."""
        row = [0] * len(COUNTS)
        for line in lines:
            row[_WORDS] += line.words
            row[_QUOTED] += line.quoted_words
            row[_SENTENCES] += line.words > 0
            self._keep(self.any, line)
            if line.tone is not None:
                row[_TONED] += 1
                if line.tone:
                    self._add(row, "sentiment", line, line.tone)
            if line.findings:
                self._count_findings(row, line)
            if line.stereotypes or line.injustices or line.slant:
                self._count_rest(row, line)
        # The check may have seen a rare kind of quotation that the count of words did not.
        row[_QUOTED] = max(row[_QUOTED], row[PLACE["quoted-loaded-words"]])
        if report.stereotypes is not None:
            row[_SCREENED] = len(lines)
        if report.findings is None:
            row[_WORDS] = row[_QUOTED] = row[_SENTENCES] = 0
        return row

    def _count_findings(self, row: list[int], line: Line) -> None:
        own = [finding for finding in line.findings if not finding.quoted]
        if quoted := len(line.findings) - len(own):
            self._add(row, "quoted-loaded-words", line, quoted)
        if not own:
            return
        self._add(row, "loaded-words", line, len(own))
        self._add(row, "loaded-sentences", line, 1)
        kinds = [kind for finding in own for kind in finding.types]
        for kind in dict.fromkeys(kinds):
            if (name := f"type:{kind}") in PLACE:
                self._add(row, name, line, count := kinds.count(kind))
                self.circles[line.sentiment, kind] += count
                self._keep(self._sample(circle_tag(line.sentiment, kind)), line)

    def _count_rest(self, row: list[int], line: Line) -> None:
        # Several stereotypes in one sentence are readings of the same words, and count once.
        for quoted in {stereotype.quoted for stereotype in line.stereotypes}:
            self._add(row, "quoted-stereotypes" if quoted else "stereotypes", line, 1)
        if line.injustices:
            self._add(row, "injustices", line, len(line.injustices))
        kinds = [f"injustice:{injustice.kind}" for injustice in line.injustices]
        for name in dict.fromkeys(kinds):
            if name in PLACE:
                self._add(row, name, line, kinds.count(name))
        if line.slant:
            row[PLACE["slant-verdicts"]] = 1
            self._add(row, "slant", line, LEANINGS[line.slant])

    def _add(self, row: list[int], name: str, line: Line, count: int) -> None:
        row[PLACE[name]] += count
        self._keep(self._sample(name), line)

    def _sample(self, tag: str) -> Sample:
        return self.samples.get(tag) or self.samples.setdefault(tag, Sample())

    def _keep(self, sample: Sample, line: Line) -> None:
        sample.total += 1
        if sample.total <= sample.most:
            sample.lines.append(line)
        elif (place := int(self._random() * sample.total)) < sample.most:
            sample.lines[place] = line
