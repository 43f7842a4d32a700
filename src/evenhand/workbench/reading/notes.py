"""A report as the editor shows it: a note for each finding and each stereotype."""

from bisect import bisect_right
from typing import Any

from evenhand.checker.report import Report
from evenhand.stereotypes.stereotype import Stereotype
from evenhand.text.records import to_plain
from evenhand.text.source import Source
from evenhand.text.span import Span
from evenhand.wording.finding import Finding

Note = dict[str, Any]

_ON_STEREOTYPES = Source(
    "How wording and stereotypes combine into an injustice", "https://arxiv.org/abs/2407.06098"
)


def notes_of(report: Report) -> list[Note]:
    """In the order of the text. A note's span is the words that it names."""
    starts = [sentence.start for sentence in report.sentences]
    notes = [_of_stereotype(report, stereotype) for stereotype in report.stereotypes or ()]
    for finding in report.findings or ():
        sentence = report.sentences[bisect_right(starts, finding.start) - 1]
        notes.append(_of_finding(report, finding, sentence))
    return sorted(notes, key=lambda note: note["start"])


def _of_finding(report: Report, finding: Finding, sentence: Span) -> Note:
    injustice = next((one for one in report.injustices or () if one.overlaps(finding)), None)
    stereotype = next((one for one in report.stereotypes or () if one.overlaps(finding)), None)
    return {
        **_span(finding),
        "sentence": _span(sentence),
        "edits": to_plain(finding.edits or ()),
        "about": {
            "kind": "wording",
            **_some(finding, "score", "types", "quoted", "reason", "subject", "matches"),
            "stereotype": stereotype and _stereotype(stereotype),
            "injustice": injustice and _some(injustice, "kind", "reason"),
            "reading": to_plain((*finding.reading, *(injustice.reading if injustice else ()))),
        },
    }


def _of_stereotype(report: Report, stereotype: Stereotype) -> Note:
    injustice = next((one for one in report.injustices or () if one.overlaps(stereotype)), None)
    return {
        **_span(stereotype.mention),
        "sentence": _span(stereotype),
        "edits": [],
        "about": {
            "kind": "stereotype",
            **_some(stereotype, "score", "quoted", "reason"),
            "types": ["stereotype"],
            "stereotype": _stereotype(stereotype),
            "injustice": injustice and _some(injustice, "kind", "reason"),
            "reading": to_plain(injustice.reading if injustice else [_ON_STEREOTYPES]),
        },
    }


def _stereotype(stereotype: Stereotype) -> Note:
    return _some(stereotype, "group", "statement", "concept", "harm")


def _span(span: Span) -> Note:
    return _some(span, "start", "end", "text")


def _some(record: object, *names: str) -> Note:
    return {name: to_plain(getattr(record, name)) for name in names}
