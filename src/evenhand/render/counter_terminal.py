"""A message at a terminal: each part is underlined on a line of its own, so overlaps show."""

import os
import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TextIO

from rich.cells import cell_len

from evenhand.arguments.drafts.records import Draft
from evenhand.arguments.records import PARTS
from evenhand.checker.counter_report import CounterReport
from evenhand.render.counter import ADVICE, describe_part
from evenhand.render.escape import for_terminal
from evenhand.text.names import counted

_WIDEST, _NARROWEST = 100, 50
_MARGIN = max(map(len, PARTS)) + 4
# A long message is shown only this far on each side of its parts.
_CONTEXT = 300
_STYLES = {
    **{"justification": "34", "conclusion": "33", "collective": "32", "property": "31"},
    **{"pivot": "35", "reply": "1;32", "report": "1;31", "no-hate-detected": "1"},
    **{"title": "1", "aside": "2"},
}


def _cells(text: str) -> int:
    return cell_len("".join(map(for_terminal, text)))


def _lines_of(text: str, start: int, end: int, width: int) -> Iterator[tuple[int, int]]:
    """The offsets of each line. A word that is wider than a line is cut."""
    used = 0
    for word in re.compile(rf"\S{{1,{width // 2}}}\s*|\s+").finditer(text, start, end):
        if used and used + _cells(word[0].rstrip()) > width:
            yield start, word.start()
            start, used = word.start(), 0
        used += _cells(word[0])
    yield start, end


class _Screen:
    def __init__(self, stream: TextIO) -> None:
        self._coloured = stream.isatty() and not os.environ.get("NO_COLOR")
        columns = shutil.get_terminal_size().columns if stream.isatty() else _WIDEST
        self._width = max(_NARROWEST, min(_WIDEST, columns))

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self._coloured else text

    def _wrapped(self, text: str, first: str) -> list[str]:
        return textwrap.wrap(
            for_terminal(text),
            self._width,
            initial_indent=first,
            subsequent_indent=" " * len(first),
            break_on_hyphens=False,
            break_long_words=False,
        )

    def _message(self, report: CounterReport) -> Iterator[str]:
        text, pieces = report.text, [p for part in PARTS for p in report.components[part]]
        first = max(0, min((piece.start for piece in pieces), default=0) - _CONTEXT)
        last = min(len(text), max((piece.end for piece in pieces), default=0) + _CONTEXT)
        for start, end in _lines_of(text, first, last, self._width - _MARGIN):
            yield " " * _MARGIN + "".join(map(for_terminal, text[start:end])).rstrip()
            for part in PARTS:
                marks = ""
                for piece in report.components[part]:
                    if piece.start < end and start < piece.end:
                        marks = marks.ljust(_cells(text[start : max(start, piece.start)]))
                        marks = marks.ljust(_cells(text[start : min(end, piece.end)].rstrip()), "─")
                if marks.strip():
                    yield self._paint(f"{part:>{_MARGIN - 2}}  {marks}", part)
        if hidden := len(text) - (last - first):
            yield self._paint(f"{'':{_MARGIN}}({counted(hidden, 'character')} not shown)", "aside")

    def _draft(self, draft: Draft) -> Iterator[str]:
        row = (
            f" row {draft.reference}, similarity {draft.similarity:.2f}" if draft.reference else ""
        )
        about = for_terminal(f"(answers the {draft.answers}; {draft.source}{row})")
        title = self._paint(f"{draft.type}  {draft.title}", "title")
        yield f"  {title} {self._paint(about, 'aside')}"
        yield from self._wrapped(draft.text, "     ")
        for other in draft.alternatives:
            yield from (self._paint(line, "aside") for line in self._wrapped(other, "     or: "))

    def lines(self, report: CounterReport) -> Iterator[str]:
        advice = ADVICE[report.advice] if report.language else "Not judged"
        signals = ", ".join(f"{signal} {report.scores[signal]:.2f}" for signal in report.signals)
        heading = f"{for_terminal(report.id)}: {self._paint(advice, report.advice)}"
        yield f"{heading} ({signals})" if signals else heading
        yield from self._wrapped(report.reason.replace("Insist to", "Give --insist to"), "  ")
        yield ""
        yield from self._message(report)
        if found := [part for part in PARTS if report.components[part]]:
            notes = "; ".join(f"{part}: {describe_part(report, part)}" for part in found)
            yield ""
            yield from (self._paint(line, "aside") for line in self._wrapped(notes, "  "))
        for draft in report.counter_narratives:
            yield ""
            yield from self._draft(draft)


def write_terminal(reports: Iterable[CounterReport], stream: TextIO) -> None:
    screen, advised = _Screen(stream), Counter[str]()
    for report in reports:
        print(*([""] if advised else []), *screen.lines(report), sep="\n", file=stream)
        advised[ADVICE[report.advice].lower() if report.language else "not judged"] += 1
    if advised.total() > 1:
        shares = ", ".join(f"{count:,} {advice}" for advice, count in advised.most_common())
        print(f"\n{counted(advised.total(), 'message')}: {shares}.", file=stream)
