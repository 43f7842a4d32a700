"""Reports as SARIF 2.1.0, which editors and code review tools show beside the text."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO, get_args
from urllib.parse import quote

from evenhand import __version__
from evenhand.checker.report import Report
from evenhand.render.data import json_line
from evenhand.render.notes import Note, describe_edit, describe_place, notes_of
from evenhand.render.remarks import Remark, remarks_of
from evenhand.settings.style import BIAS_TYPES
from evenhand.stereotypes.injustices import Kind
from evenhand.text.document import Document
from evenhand.text.offsets import Utf16Offsets
from evenhand.text.span import Span

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_RULES = {
    **{f"wording/{name}": f"Loaded wording of the type '{name}'." for name in BIAS_TYPES},
    **{f"injustice/{kind}": f"A possible {kind} injustice." for kind in get_args(Kind)},
    "stereotype": "A sentence that may call on a stereotype.",
}
# Square brackets make a link in a message, and braces a placeholder.
_ESCAPES = str.maketrans({"[": r"\[", "]": r"\]", "{": "{{", "}": "}}"})


def write_sarif(reports: Iterable[Report], stream: TextIO) -> None:
    rules = [{"id": name, "shortDescription": {"text": text}} for name, text in _RULES.items()]
    run = {
        "tool": {"driver": {"name": "Evenhand", "version": __version__, "rules": rules}},
        # Editors count so, and not all of them read this key.
        "columnKind": "utf16CodeUnits",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [],
    }
    log = json_line({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})
    opening, _, closing = log.rpartition("[]")
    stream.write(f"{opening}[")
    for index, result in enumerate(one for report in reports for one in _results(report)):
        stream.write(f"{',' if index else ''}\n{json_line(result)}")
    stream.write(f"\n]{closing}\n")


def _results(report: Report) -> Iterator[dict[str, Any]]:
    regions = _Regions(report)
    for note in notes_of(report):
        for remark in remarks_of(note):
            yield _result(report, note, remark, regions)


def _result(report: Report, note: Note, remark: Remark, regions: "_Regions") -> dict[str, Any]:
    file = {"uri": _uri(report.source or report.id)}
    physical: dict[str, Any] = {"artifactLocation": file}
    # Lines of extracted or unpacked text are not the file's, so those get no region.
    place = describe_place(note.location)
    if not place and (report.source or "").lower().endswith(".gz"):
        place = f"line {note.location.line}"
    text = f"{place.capitalize()}: {remark.text}" if place else remark.text
    result = {
        "ruleId": remark.rule,
        "level": "note" if remark.quoted else "warning",
        "message": {"text": text.translate(_ESCAPES)},
        "locations": [{"physicalLocation": physical}],
        "properties": {"document": report.id, "score": remark.score, "quoted": remark.quoted},
    }
    if place:
        return result
    physical["region"] = regions.of(note.span, note) | {"snippet": {"text": note.span.text}}
    if (finding := note.finding) and finding.edits and remark.rule.startswith("wording/"):
        result["fixes"] = [
            _fix(file, describe_edit(edit, finding), regions.of(edit, note), edit.replacement)
            for edit in finding.edits
        ]
    return result


def _fix(file: dict[str, str], title: str, region: dict[str, int], text: str) -> dict[str, Any]:
    replacement = {"deletedRegion": region, "insertedContent": {"text": text}}
    return {
        "description": {"text": f"Try {title}.".translate(_ESCAPES)},
        "artifactChanges": [{"artifactLocation": file, "replacements": [replacement]}],
    }


class _Regions:
    def __init__(self, report: Report) -> None:
        self._document = Document(report.text)
        self._units = Utf16Offsets(report.text)

    def of(self, span: Span, note: Note) -> dict[str, int]:
        # With --lines, a document starts further down its file.
        above = note.location.line - self._document.locate(note.span.start).line
        region = {}
        for edge, offset in (("start", span.start), ("end", span.end)):
            place = self._document.locate(offset)
            line_start = self._units.to_utf16(offset - place.column + 1)
            region[f"{edge}Line"] = above + place.line
            region[f"{edge}Column"] = self._units.to_utf16(offset) - line_start + 1
        return region


def _uri(name: str) -> str:
    path = Path(name)
    if path.is_absolute() and not path.is_relative_to(Path.cwd()):
        return path.as_uri()
    relative = path.relative_to(Path.cwd()) if path.is_absolute() else path
    return quote(os.fsencode(relative.as_posix()))
