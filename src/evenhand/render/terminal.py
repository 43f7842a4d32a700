"""Reports for a person at a terminal."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from evenhand.checker.report import Report
from evenhand.render.escape import for_terminal
from evenhand.render.notes import Note, describe_edit, describe_place, notes_of
from evenhand.render.slant import slant_lines
from evenhand.render.summary import Summary
from evenhand.text.span import Span

_CONTEXT = 45
_BOLD, _FAINT, _LOUD, _GREEN = "1", "2", "1;33", "32"


class _Painter:
    def __init__(self, stream: TextIO) -> None:
        self.coloured = stream.isatty() and not os.environ.get("NO_COLOR")

    def __call__(self, text: str, style: str | None = None) -> str:
        safe = for_terminal(text)
        return f"\x1b[{style}m{safe}\x1b[0m" if self.coloured and style else safe


def _in_context(text: str, span: Span, paint: _Painter) -> str:
    before = re.split(r"\n\s*\n", text[max(0, span.start - _CONTEXT) : span.start])[-1]
    after = re.split(r"\n\s*\n", text[span.end : span.end + _CONTEXT])[0]
    if len(before) == _CONTEXT < span.start:
        before = "…" + before.partition(" ")[2]
    if len(after) == _CONTEXT < len(text) - span.end:
        after = after.rpartition(" ")[0] + "…"
    words = paint(span.text, _LOUD) if paint.coloured else f"[{paint(span.text)}]"
    return (paint(before) + words + paint(after)).strip()


def _title(note: Note) -> str:
    if finding := note.finding:
        quoted = ", quoted" if finding.quoted else ""
        return f"{finding.text} ({', '.join(finding.types)}; {finding.score:.2f}{quoted})"
    if note.injustice:
        return f"{note.injustice.text} ({note.injustice.score:.2f})"
    best = note.stereotypes[0]
    return f"possible stereotype about {best.group} ({best.score:.2f})"


def _lines(report: Report, note: Note, paint: _Painter) -> Iterator[str]:
    where = f"{report.source or report.id}:{note.location.line}:{note.location.column}:"
    place = describe_place(note.location)
    yield f"{paint(where, _BOLD)} {f'({place}) ' if place else ''}{paint(_title(note))}"
    if note.stereotypes:
        yield f"    {paint(note.span.text)}"
    else:
        yield f"    {_in_context(report.text, note.span, paint)}"
    if finding := note.finding:
        yield f"    {paint(finding.reason, _FAINT)}"
        if finding.edits:
            tries = " or ".join(describe_edit(edit, finding) for edit in finding.edits)
            yield f"    Try: {paint(tries, _GREEN)}"
    if injustice := note.injustice:
        reason = injustice.reason.removeprefix(note.finding.reason if note.finding else "").strip()
        yield f"    {paint(f'Possible {injustice.kind} injustice: {reason}', _FAINT)}"
    for found in note.stereotypes:
        facts = f"Concept: {found.concept}; similarity {found.similarity:.2f}."
        yield f"    {paint(' '.join(filter(None, (found.reason, found.harm, facts))), _FAINT)}"


def write_terminal(reports: Iterable[Report], summary: Summary, stream: TextIO) -> None:
    paint = _Painter(stream)
    for report in reports:
        for note in notes_of(report):
            print(*_lines(report, note, paint), "", sep="\n", file=stream)
        # The summary counts the texts of which there is no more to say.
        if report.slant and report.slant.descriptors:
            title, *rest = slant_lines(report.slant)
            where = paint(f"{report.id}:", _BOLD)
            print(f"{where} {paint(title)}", *map(paint, rest), "", sep="\n", file=stream)
    if summary.documents:
        print(*summary.lines(), sep="\n", file=stream)
