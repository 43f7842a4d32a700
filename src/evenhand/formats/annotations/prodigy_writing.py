"""Writes Prodigy's JSON Lines."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from evenhand.formats.annotations.bundle import Files
from evenhand.formats.annotations.conll_tags import token_range, tokens_between
from evenhand.formats.annotations.fitting import Capacity, data_of, first_of, spans_as
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.records import (
    Dataset,
    Judgement,
    Kind,
    MarkedSpan,
    Piece,
    Question,
    Relation,
    as_spans,
)
from evenhand.formats.annotations.values import (
    to_json,
)

_MOST_STEPS = 100


def _places(questions: Sequence[Question]) -> dict[str, Question]:
    places = spans_as("spans", questions)
    if chosen := first_of(questions, Kind.CHOICE, Kind.CHOICES, Kind.RATING):
        places[chosen.name] = replace(chosen, name="accept")
    if typed := first_of(questions, Kind.TEXT):
        places[typed.name] = replace(typed, name="user_input")
    return places


CAPACITY = Capacity(
    questions=_places, metadata=True, reserved=("id",), skips=True, time=True, relations=True
)


def write(dataset: Dataset, losses: Losses) -> Files:
    choice = next((one for one in dataset.questions if one.name == "accept"), None)
    options = _options(choice, dataset) if choice else []
    lines = []
    for item in dataset.items:
        task: dict[str, Any] = {"text": item.text, "meta": {"id": item.id, **data_of(item)}}
        if choice:
            task["options"] = options
        if not item.judgements:
            # The key tells the format of a file in which nothing has been judged.
            lines.append(to_json({**task, "_session_id": None}))
        for judgement in item.judgements:
            lines.append(to_json({**task, **_answer(judgement, item.text, losses)}))
    return {"annotations.jsonl": "\n".join(lines) + "\n"}


def _options(question: Question, dataset: Dataset) -> list[dict[str, Any]]:
    ids: list[Any] = list(question.options)
    if question.kind is Kind.RATING:
        given = {one.answers.get("accept") for item in dataset.items for one in item.judgements}
        low, high = int(question.low or 0), int(question.high or 0)
        steps = range(low, high + 1) if high - low <= _MOST_STEPS else ()
        ids = sorted({*steps, *(one for one in given if isinstance(one, int | float))})
    return [{"id": one, "text": str(one)} for one in ids]


def _answer(judgement: Judgement, text: str, losses: Losses) -> dict[str, Any]:
    line: dict[str, Any] = {
        "answer": "ignore" if judgement.skipped else "accept",
        "_annotator_id": judgement.annotator,
        "_session_id": judgement.annotator,
    }
    if judgement.time is not None:
        line |= _timestamp(judgement.time, losses)
    if judgement.skipped:
        losses.add("answers on skipped items left out", len(judgement.answers))
        return line
    for name, answer in judgement.answers.items():
        if name == "spans":
            line |= _spans(as_spans(answer), judgement.relations, text)
        elif name == "accept":
            line[name] = list(answer) if isinstance(answer, tuple) else [answer]
        else:
            line[name] = answer
    return line


def _timestamp(time: str, losses: Losses) -> dict[str, int]:
    try:
        moment = datetime.fromisoformat(time)
    except ValueError:
        losses.add("dates left out")
        return {}
    losses.add("dates cut to whole seconds", bool(moment.microsecond))
    return {"_timestamp": int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())}


def _spans(spans: Sequence[MarkedSpan], relations: Sequence[Relation], text: str) -> dict[str, Any]:
    tokens = tokens_between(text, {edge for span in spans for edge in span.pieces[0]})
    written = {span: _span(span, tokens, text) for span in spans}
    parts: dict[str, Any] = {
        "tokens": [
            {"text": text[a:b], "start": a, "end": b, "id": n, "ws": text[b : b + 1].isspace()}
            for n, (a, b) in enumerate(tokens)
        ],
        "spans": list(written.values()),
    }
    if relations:
        parts["relations"] = [
            {
                "head": written[one.source]["token_end"],
                "child": written[one.target]["token_end"],
                "head_span": written[one.source],
                "child_span": written[one.target],
                "label": one.label,
            }
            for one in relations
        ]
    return parts


def _span(span: MarkedSpan, tokens: Sequence[Piece], text: str) -> dict[str, Any]:
    start, end = span.pieces[0]
    covered = token_range((start, end), tokens)
    return {
        "start": start,
        "end": end,
        "text": text[start:end],
        "token_start": covered.start,
        # Unlike `end`, this is inclusive.
        "token_end": covered.stop - 1,
        "label": span.label,
    }
