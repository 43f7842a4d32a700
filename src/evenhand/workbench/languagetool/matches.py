"""Turns a report into LanguageTool's matches, whose offsets are in UTF-16 units."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from evenhand.text.document import Document
from evenhand.text.offsets import Utf16Offsets
from evenhand.text.span import Span, span_of

if TYPE_CHECKING:
    from evenhand.checker.report import Report
    from evenhand.wording.finding import Finding

_CONTEXT = 40
_ONE_LINE = str.maketrans("\r\n", "  ")


@dataclass(frozen=True, slots=True)
class _Match:
    span: Span
    kind: str
    category: str
    message: str
    replacements: tuple[str, ...] = ()


def matches_of(report: "Report", document: Document) -> list[dict[str, Any]]:
    offsets = Utf16Offsets(report.text)
    found = sorted(_found(report, document), key=lambda match: match.span.start)
    return [_as_json(match, report, offsets) for match in found]


def _found(report: "Report", document: Document) -> Iterator[_Match]:
    """Quoted words are left out, since a plug-in would urge the writer to change them."""
    for finding in report.findings or ():
        if not finding.quoted:
            span, replacements = _with_edits(finding, document)
            kind = finding.types[0] if finding.types else "regular"
            yield _Match(span, kind, "Loaded wording", finding.reason, replacements)
    for stereotype in report.stereotypes or ():
        if not stereotype.quoted:
            yield _Match(stereotype, "stereotype", "Stereotypes", stereotype.reason)


def _with_edits(finding: "Finding", document: Document) -> tuple[Span, tuple[str, ...]]:
    """A match has one span for all its replacements, so it grows to hold any article or comma
    that changes too. An edit that would take markup with it is left out."""
    text, prose = document.text, document.prose or document.text
    edits = [edit for edit in finding.edits or () if prose[edit.start : edit.end] == edit.text]
    start = min(span.start for span in (finding, *edits))
    end = max(span.end for span in (finding, *edits))
    replacements = (text[start : e.start] + e.replacement + text[e.end : end] for e in edits)
    return span_of(text, start, end), tuple(replacements)


def _identifier(name: str) -> str:
    return name.upper().replace("-", "_").replace(" ", "_")


def _as_json(match: _Match, report: "Report", offsets: Utf16Offsets) -> dict[str, Any]:
    span = match.span
    start, end = offsets.to_utf16(span.start), offsets.to_utf16(span.end)
    before = max(0, span.start - _CONTEXT)
    sentence = bisect_right(report.sentences, span.end - 1, key=lambda one: one.start) - 1
    return {
        "message": match.message,
        "shortMessage": match.category,
        "replacements": [{"value": value} for value in match.replacements],
        "offset": start,
        "length": end - start,
        "context": {
            "text": report.text[before : span.end + _CONTEXT].translate(_ONE_LINE),
            "offset": start - offsets.to_utf16(before),
            "length": end - start,
        },
        "sentence": report.sentences[sentence].text,
        "type": {"typeName": "Hint"},
        "rule": {
            "id": _identifier(f"evenhand {match.kind}"),
            "description": f"{match.category}: {match.kind}",
            "issueType": "style",
            "category": {"id": _identifier(match.category), "name": match.category},
        },
        "ignoreForIncompleteSentence": False,
        "contextForSureMatch": 0,
    }
