"""Reports for programs and spreadsheets."""

import csv
import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cache
from typing import Any, TextIO

from evenhand.checker.report import Report
from evenhand.render.escape import for_spreadsheet
from evenhand.render.notes import describe_edit, notes_of
from evenhand.render.slant import slant_rows
from evenhand.text.records import safe_json

COLUMNS = (
    *("id", "source", "result", "row", "page", "paragraph", "line", "column", "start", "end"),
    *("text", "score", "types", "quoted", "subject", "reason", "suggestions", "edits", "sentence"),
)


def json_line(value: Any) -> str:
    """A record is written as its `to_plain` would be, without that copy being made."""
    line = json.dumps(value, ensure_ascii=False, check_circular=False, default=_members)
    return safe_json(line)


def _members(record: Any) -> dict[str, Any]:
    if isinstance(record, Mapping):
        return dict(record)
    return {name: getattr(record, name) for name in _field_names(record.__class__)}


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(kind))


def write_jsonl(reports: Iterable[Report | Mapping[str, Any]], stream: TextIO) -> None:
    for report in reports:
        stream.write(f"{json_line(report)}\n")


def write_json(reports: Iterable[Report | Mapping[str, Any]], stream: TextIO) -> None:
    """Always an array, so that a script need not know how many documents there were."""
    stream.write("[")
    for index, report in enumerate(reports):
        stream.write(f"{',' if index else ''}\n{json_line(report)}")
    stream.write("\n]\n")


def _rows(report: Report) -> Iterator[dict[str, object]]:
    for note in notes_of(report):
        span, place = note.span, note.location
        at = bisect_right(report.sentences, span.start, key=lambda sentence: sentence.start) - 1
        row: dict[str, object] = {
            **{key: getattr(place, key) for key in ("row", "page", "paragraph", "line", "column")},
            **{key: getattr(span, key) for key in ("start", "end", "text")},
            "sentence": report.sentences[at].text,
        }
        if f := note.finding:
            yield row | {
                "result": "finding",
                "score": f.score,
                "types": "; ".join(f.types),
                "quoted": str(f.quoted).lower(),
                "subject": f.subject,
                "reason": f.reason,
                "suggestions": "; ".join(words or "(delete)" for words in f.suggestions or ()),
                "edits": "; ".join(describe_edit(edit, f) for edit in f.edits or ()),
            }
        if i := note.injustice:
            about = {"types": i.kind, "subject": i.subject, "reason": i.reason}
            yield row | {"result": "injustice", "score": i.score} | about
        for s in note.stereotypes:
            about = {"types": s.concept, "subject": s.group, "reason": s.reason}
            quoted = str(s.quoted).lower()
            yield row | {"result": "stereotype", "score": s.score, "quoted": quoted} | about
    yield from slant_rows(report.slant)


def write_csv(reports: Iterable[Report], stream: TextIO) -> None:
    """A row for each finding, stereotype and injustice, and then the slant's rows."""
    writer = csv.DictWriter(stream, COLUMNS)
    writer.writeheader()
    for report in reports:
        for row in _rows(report):
            cells = {"id": report.id, "source": report.source, **row}
            writer.writerow({column: for_spreadsheet(cell) for column, cell in cells.items()})
