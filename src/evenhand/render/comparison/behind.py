"""The sentences behind each figure, and the anchors that lead to them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import pairwise

from evenhand.coverage.evidence import MOST_KEPT, Sample, circle_tag
from evenhand.coverage.lines import Line
from evenhand.coverage.measures import BY_NAME
from evenhand.coverage.prose import plain_words
from evenhand.coverage.records import Circle, Comparison, Period, Word

# A page stays a few megabytes, however many groups share it.
_SENTENCES_A_FIGURE = 400
_FEWEST_SHOWN, _MOST_OF_A_WORD = 10, 20
_TONES = {-1: "negative", 0: "neutral", 1: "positive"}


@dataclass(frozen=True, slots=True)
class Listing:
    group: str
    lines: Sequence[Line]
    # None where only a sample was searched.
    total: int | None


@dataclass(frozen=True, slots=True)
class Panel:
    anchor: str
    title: str
    listings: Sequence[Listing]


class Behind:
    """Hands out an anchor for a figure, and remembers which sentences the page must then hold."""

    def __init__(self, result: Comparison) -> None:
        names = {group.name for group in result.groups}
        self._evidence = {g.name: g.evidence for g in result.tally.groups if g.name in names}
        self._most = min(MOST_KEPT, max(_FEWEST_SHOWN, _SENTENCES_A_FIGURE // len(names)))
        self._panels: dict[tuple[str, tuple[str, ...]], Panel] = {}
        self._words_of = cache(lambda text: f" {plain_words(text)} ")

    @property
    def panels(self) -> list[Panel]:
        return list(self._panels.values())

    def measure(self, name: str, *groups: str) -> str:
        return self._anchor(BY_NAME[name].label, groups, lambda group: self._kept(group, name))

    def everything(self, group: str) -> str:
        sample = self._evidence[group].any
        listing = Listing(group, _spread(sample.lines, self._most), sample.total)
        return self._anchor("Sentences counted", (group,), lambda _: listing)

    def circle(self, circle: Circle) -> str:
        title = f"Type {circle.type}, in {circle.sentiment} sentences"
        tag = circle_tag(circle.sentiment, circle.type)
        return self._anchor(title, (circle.group,), lambda group: self._kept(group, tag))

    def word(self, word: Word) -> str:
        def has_word(line: Line) -> bool:
            return f" {word.word} " in self._words_of(line.text)

        return self._searched(f"“{word.word}”", word.group, has_word)

    def period(self, period: Period, measure: str) -> str:
        start, end = (date.fromisoformat(day).toordinal() for day in (period.start, period.end))

        def counts(line: Line) -> bool:
            found = line.tone if measure == "sentiment" else line.is_loaded
            return start <= line.day < end and bool(found)

        return self._searched(f"{BY_NAME[measure].label}, {period.name}", period.group, counts)

    def _kept(self, group: str, tag: str) -> Listing:
        sample = self._evidence[group].samples.get(tag, Sample())
        return Listing(group, _spread(sample.lines, self._most), sample.total)

    def _searched(self, title: str, group: str, fits: Callable[[Line], bool]) -> str:
        def listing(group: str) -> Listing:
            sample = self._evidence[group].any
            lines = list(filter(fits, sample.lines))
            total = len(lines) if sample.total <= sample.most else None
            return Listing(group, _spread(lines, min(self._most, _MOST_OF_A_WORD)), total)

        return self._anchor(title, (group,), listing)

    def _anchor(
        self, title: str, groups: tuple[str, ...], listing: Callable[[str], Listing]
    ) -> str:
        key = (title, tuple(group for group in groups if group in self._evidence))
        if key not in self._panels:
            self._panels[key] = Panel(f"s{len(self._panels)}", title, list(map(listing, key[1])))
        return f"#{self._panels[key].anchor}"


def _spread(lines: Sequence[Line], most: int) -> Sequence[Line]:
    return lines if len(lines) <= most else [lines[at * len(lines) // most] for at in range(most)]


def pieces(line: Line) -> Iterator[tuple[str, str]]:
    """The sentence in runs, each with its style: `loaded`, `quoted`, `name` or none."""
    marks = [(f.start, f.end, "quoted" if f.quoted else "loaded") for f in line.findings]
    marks += [(start, end, "name") for start, end in line.names]
    first, last = line.start, line.start + len(line.text)
    edges = {min(max(edge, first), last) for mark in marks for edge in mark[:2]}
    for start, end in pairwise(sorted({first, last, *edges})):
        style = next((style for low, high, style in marks if low <= start < high), "")
        yield line.text[start - first : end - first], style


def remarks(line: Line) -> list[str]:
    found = [] if line.tone is None else [_TONES[line.tone]]
    found += [f"{injustice.kind} injustice" for injustice in line.injustices]
    found += [f"stereotype: {stereotype.statement}" for stereotype in line.stereotypes[:1]]
    return list(dict.fromkeys([*found, *([f"slant: {line.slant}"] if line.slant else [])]))
