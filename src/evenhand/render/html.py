"""One self-contained page with each document's text, highlights and notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TextIO

from evenhand.checker.report import Report
from evenhand.render import slant
from evenhand.render.notes import Note, describe_edit, describe_place, notes_of
from evenhand.render.page import fill
from evenhand.render.summary import Summary

_PARAGRAPH_END = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class _Run:
    """A stretch of text under one phrase's note, one sentence's note, both or neither."""

    text: str
    phrase: Note | None
    sentence: Note | None
    # The note that ends here, whose number follows the text.
    ends: list[int]


@dataclass
class _Paragraph:
    """Notes stand beside the paragraph that they belong to."""

    runs: list[_Run] = field(default_factory=list)
    notes: list[tuple[int, Note]] = field(default_factory=list)


def _unwrapped(report: Report) -> str:
    """The text with spaces for the line breaks inside sentences, so that the page can wrap it."""
    pieces, done = [], 0
    for sentence in report.sentences:
        pieces += [report.text[done : sentence.start], re.sub(r"[\r\n]", " ", sentence.text)]
        done = sentence.end
    return "".join([*pieces, report.text[done:]])


def _paragraphs(text: str, notes: Sequence[Note]) -> Iterator[_Paragraph]:
    breaks = {match.end() for match in _PARAGRAPH_END.finditer(text)}
    edges = {0, len(text), *breaks, *(at for n in notes for at in (n.span.start, n.span.end))}
    waiting = list(enumerate(notes, 1))[::-1]
    paragraph = _Paragraph()
    active: list[tuple[int, Note]] = []
    for start, end in pairwise(sorted(edges)):
        while waiting and waiting[-1][1].span.start <= start:
            active.append(waiting.pop())
            paragraph.notes.append(active[-1])
        paragraph.runs.append(
            _Run(
                text[start:end].rstrip() if end in breaks else text[start:end],
                next((note for _, note in active if not note.stereotypes), None),
                next((note for _, note in active if note.stereotypes), None),
                [number for number, note in reversed(active) if note.span.end == end],
            )
        )
        active = [(number, note) for number, note in active if note.span.end > end]
        if end in breaks or end == len(text):
            yield paragraph
            paragraph = _Paragraph()


def write_html(reports: Iterable[Report], summary: Summary, stream: TextIO) -> None:
    documents = ((report, _paragraphs(_unwrapped(report), notes_of(report))) for report in reports)
    describe = {"describe_edit": describe_edit, "describe_place": describe_place}
    values = {"documents": documents, "summary": summary, "slant_words": slant}
    stream.writelines(fill("check.html", **values, **describe))
