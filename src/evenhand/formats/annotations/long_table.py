"""The answers to one question, as the table that agreement, consensus and the audit take."""

from collections.abc import Iterable, Iterator
from typing import Any

from evenhand.errors import SettingsError
from evenhand.formats.annotations.records import (
    Answer,
    Dataset,
    Item,
    Kind,
    Question,
    as_choices,
    as_spans,
)
from evenhand.formats.rows import find_column, listed
from evenhand.labels.columns import USUAL_NAMES
from evenhand.labels.table import Table, collect

_FROM_METADATA = [name for part in ("gold", "reputation", "survey") for name in USUAL_NAMES[part]]


def choose_question(dataset: Dataset, name: str | None) -> Question:
    """The one with this name, or the only one that is not free text."""
    answered = {key for item in dataset.items for one in item.judgements for key in one.answers}
    usable = {
        q.name: q for q in dataset.questions if q.kind is not Kind.TEXT and q.name in answered
    }
    if found := find_column(usable, name) if name else None:
        return usable[found]
    if not usable:
        raise SettingsError("nobody has answered a question of choices, ratings or spans here.")
    if len(usable) == 1 and not name:
        return usable.popitem()[1]
    problem = (
        f"'{name}' has no choices, ratings or spans" if name else "there are several questions"
    )
    raise SettingsError(f"{problem}. Give --question one of {listed(usable)}.")


def question_table(
    dataset: Dataset, name: str, *, source: str | None = None, metadata: Iterable[str] = ()
) -> Table:
    """Skips and unanswered questions give no row. A row's number is its item's, from 1.

    `metadata` are further keys that become columns.
    """
    kind = next(question.kind for question in dataset.questions if question.name == name)
    wanted = [*_FROM_METADATA, *metadata]
    return collect(
        (
            (number, row)
            for number, item in enumerate(dataset.items, start=1)
            for row in _rows(item, name, kind, wanted)
        ),
        source,
    )


def _rows(item: Item, name: str, kind: Kind, wanted: list[str]) -> Iterator[dict[str, Any]]:
    keys = (find_column(item.metadata, key) for key in wanted) if item.metadata else ()
    shared = {key: item.metadata[key] for key in keys if key}
    shared |= {"item": item.id, "text": item.text}
    shared |= {key: value for key, value in (("pair", item.pair), ("group", item.group)) if value}
    for judgement in item.judgements:
        if not judgement.skipped and name in judgement.answers:
            for cells in _cells(judgement.answers[name], kind):
                yield shared | {"annotator": judgement.annotator} | cells


def _cells(answer: Answer, kind: Kind) -> list[dict[str, Any]]:
    if kind is Kind.CHOICES:
        return [{"label": list(as_choices(answer))}]
    if kind is not Kind.SPANS:
        return [{"label": answer}]
    marks = sorted({(*piece, span.label) for span in as_spans(answer) for piece in span.pieces})
    rows = [{"label": [label], "start": start, "end": end} for start, end, label in marks]
    return rows or [{"label": [], "start": None, "end": None}]
