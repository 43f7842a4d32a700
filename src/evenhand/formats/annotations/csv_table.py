"""Evenhand's own CSV: one row for each answer, choice, or piece of a span. It holds everything."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from evenhand.formats.annotations.bundle import Files
from evenhand.formats.annotations.fitting import Capacity, every_question
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.records import (
    Answers,
    Dataset,
    Item,
    Kind,
    MarkedSpan,
    Relation,
    as_spans,
)
from evenhand.formats.annotations.values import to_json
from evenhand.text.cells import for_spreadsheet

# Rows that are no answer, by what they have under `kind`.
SKIP, RELATION = "skip", "relation"
COLUMNS = (
    *("item", "text", "pair", "group", "annotator", "question", "kind", "label"),
    *("span", "start", "end", "words", "attributes", "note", "target"),
    *("seconds", "time", "model", "suggestion", "confidence"),
)
ALWAYS = ("item", "text", "annotator", "question", "kind", "label")
CAPACITY = Capacity(
    questions=every_question,
    metadata=True,
    reserved=COLUMNS,
    suggestions=True,
    skips=True,
    seconds=True,
    time=True,
    pieces=True,
    attributes=True,
    notes=True,
    relations=True,
)

Cells = dict[str, Any]


def write(dataset: Dataset, losses: Losses) -> Files:
    kinds = {question.name: question.kind for question in dataset.questions}
    rows = []
    for item in dataset.items:
        shared = {"item": item.id, "text": item.text, "pair": item.pair, "group": item.group}
        for key, value in item.metadata.items():
            is_text = isinstance(value, str)
            losses.add("values of metadata written as text", not is_text)
            shared[key] = value if is_text or isinstance(value, int | float) else to_json(value)
        rows += [shared | cells for cells in list(_item_rows(item, kinds)) or [{}]]
    used = dict.fromkeys(key for row in rows for key, cell in row.items() if cell not in (None, ""))
    names = [name for name in COLUMNS if name in used or name in ALWAYS]
    names += [name for name in used if name not in COLUMNS]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(for_spreadsheet, names))
    writer.writerows([for_spreadsheet(row.get(name)) for name in names] for row in rows)
    return {"annotations.csv": text.getvalue()}


def _item_rows(item: Item, kinds: Mapping[str, Kind]) -> Iterator[Cells]:
    for one in item.judgements:
        who = {"annotator": one.annotator, "seconds": one.seconds, "time": one.time}
        if one.skipped:
            yield who | {"kind": SKIP}
        yield from (who | row for row in _rows(one.answers, one.relations, item.text, kinds))
    for number, suggestion in enumerate(item.suggestions, start=1):
        who = {"model": suggestion.model, "suggestion": number, "confidence": suggestion.score}
        rows = list(_rows(suggestion.answers, (), item.text, kinds))
        yield from (who | row for row in rows or [{}])


def _rows(
    answers: Answers, relations: Iterable[Relation], text: str, kinds: Mapping[str, Kind]
) -> Iterator[Cells]:
    numbers: dict[MarkedSpan, int] = {}
    for name, answer in answers.items():
        asked: Cells = {"question": name, "kind": kinds[name].value}
        if answer == ():
            yield asked
        elif kinds[name] is Kind.SPANS:
            for span in as_spans(answer):
                number = numbers.setdefault(span, len(numbers) + 1)
                attributes = to_json(dict(span.attributes)) if span.attributes else None
                marked = {"label": span.label, "attributes": attributes, "note": span.note}
                for start, end in span.pieces:
                    piece = {"span": number, "start": start, "end": end, "words": text[start:end]}
                    yield asked | marked | piece
        else:
            picks = answer if isinstance(answer, tuple) else [answer]
            yield from (asked | {"label": pick} for pick in picks)
    for one in relations:
        ends = {"span": numbers[one.source], "target": numbers[one.target]}
        yield {"kind": RELATION, "label": one.label, **ends}
