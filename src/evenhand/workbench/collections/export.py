"""Everything in a collection, as JSON Lines or CSV, streamed."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any, Literal

from django.db.models import Prefetch
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from evenhand.render.escape import for_spreadsheet
from evenhand.workbench.collections.annotating import describe
from evenhand.workbench.collections.models import Annotation, Collection, Entry
from evenhand.workbench.collections.stored import load_document, load_report, storable

Record = dict[str, Any]

MEDIA_TYPES = {"jsonl": "application/x-ndjson", "csv": "text/csv"}
_SPAN = ("start", "end", "text")
_COLUMNS = (
    *("number", "id", "source", "result", "descriptor", *_SPAN, "label", "score", "quoted"),
    *("subject", "reason", "suggestions", "shares", "author", "time", "metadata"),
)
_PER_QUERY = 50


def record_of(entry: Entry) -> Record:
    """The report, as the command prints it, with what people added. Until the document is checked,
    its analyses are null."""
    from evenhand.checker.report import SCHEMA

    if (report := load_report(entry.content)) is None:
        document = load_document(entry.content)
        kept = ("id", "source", "text", "metadata", "warnings")
        report = {"schema": SCHEMA, **{key: getattr(document, key) for key in kept}}
        report |= dict.fromkeys(
            ("models", "sentences", "findings", "subjects", "stereotypes", "injustices", "slant")
        )
    annotations = sorted(entry.annotations.all(), key=lambda annotation: annotation.pk)
    return report | {
        "number": entry.pk,
        "state": entry.state,
        "annotations": [describe(annotation, report["text"]) for annotation in annotations],
    }


def records_of(collection: Collection) -> Iterator[Record]:
    """In short queries, so that a slow download holds no transaction open."""
    annotations = Prefetch("annotations", Annotation.objects.select_related("author"))
    entries = collection.entries.select_related("content").prefetch_related(annotations)
    last = 0
    while batch := list(entries.filter(pk__gt=last).order_by("pk")[:_PER_QUERY]):
        yield from map(record_of, batch)
        last = batch[-1].pk


def download(collection: Collection, form: Literal["jsonl", "csv"]) -> StreamingHttpResponse:
    records = records_of(collection)
    lines = _csv(records) if form == "csv" else (json.dumps(record) + "\n" for record in records)
    name = f"{slugify(collection.name) or 'collection'}.{form}"
    return StreamingHttpResponse(
        lines,
        content_type=f"{MEDIA_TYPES[form]}; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _csv(records: Iterator[Record]) -> Iterator[str]:
    # Without the mark, Excel reads UTF-8 as its own code page.
    yield "\ufeff" + ",".join(_COLUMNS) + "\r\n"
    for record in records:
        lines = io.StringIO()
        writer = csv.DictWriter(lines, _COLUMNS)
        for row in _rows(record):
            cells = _pick(record, "number", "id", "source") | row
            writer.writerow({column: for_spreadsheet(cell) for column, cell in cells.items()})
        yield storable(lines.getvalue())


def _pick(source: Record, *keys: str, **renamed: str) -> Record:
    return {key: source[key] for key in keys} | {new: source[old] for new, old in renamed.items()}


def _rows(record: Record) -> Iterator[Record]:
    metadata = json.dumps(record["metadata"], ensure_ascii=False)
    about = {"reason": " ".join(record["warnings"]), "metadata": metadata}
    yield {"result": "document"} | _pick(record, "text", label="state") | about
    common = (*_SPAN, "score", "reason")
    for one in record["findings"] or ():
        yield _pick(one, *common, "quoted", "subject") | {
            "result": "finding",
            "label": "; ".join(one["types"]),
            "suggestions": "; ".join(words or "(delete)" for words in one["suggestions"] or ()),
        }
    for one in record["stereotypes"] or ():
        cells = _pick(one, *common, "quoted", label="concept", subject="group")
        yield {"result": "stereotype"} | cells
    for one in record["injustices"] or ():
        yield {"result": "injustice"} | _pick(one, *common, "subject", label="kind")
    if record["slant"]:
        yield from _slant_rows(record["slant"])
    for one in record["annotations"]:
        if one["kind"] == Annotation.Kind.COMMENT:
            yield {"result": "comment"} | _pick(one, "author", "time", text="value")
        else:
            cells = _pick(one, *_SPAN, "author", "time", label="value")
            yield {"result": f"{one['kind']}-annotation"} | cells


def _slant_rows(slant: Record) -> Iterator[Record]:
    shares = json.dumps(slant["probabilities"])
    yield {"result": "slant", "shares": shares} | _pick(slant, "label", "reason")
    for cited in slant["evidence"]:
        yield {"result": "slant-evidence"} | _pick(cited, *_SPAN, score="effect")
    for number, descriptor in enumerate(slant["descriptors"], 1):
        linked = {"descriptor": number}
        cells = _pick(descriptor, "text", label="category")
        yield linked | {"result": "descriptor", "shares": json.dumps(descriptor["leaning"])} | cells
        for span in descriptor["spans"]:
            yield linked | {"result": "sentence-link"} | _pick(span, *_SPAN)
        for one in descriptor["indicators"]:
            yield linked | {"result": "indicator"} | _pick(one, "text", "label", score="similarity")
