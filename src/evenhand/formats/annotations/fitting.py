"""Cuts a dataset down to what a format can hold, and counts what goes."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.records import (
    Answer,
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
    Relation,
    as_spans,
)
from evenhand.text.names import column_key


@dataclass(frozen=True, slots=True, kw_only=True)
class Capacity:
    """What a format holds beyond texts, annotators and plain spans."""

    # Of the questions, those that have a place, with the name and kind that they get there.
    questions: Callable[[Sequence[Question]], Mapping[str, Question]]
    # With the pair and the group.
    metadata: bool = False
    # Keys that metadata cannot have.
    reserved: Collection[str] = ()
    suggestions: bool = False
    skips: bool = False
    seconds: bool = False
    time: bool = False
    pieces: bool = False
    attributes: bool = False
    notes: bool = False
    relations: bool = False
    # A last change to each span, given the text.
    adapt: Callable[[MarkedSpan, str, Losses], MarkedSpan] | None = None


def every_question(questions: Sequence[Question]) -> dict[str, Question]:
    return {question.name: question for question in questions}


def spans_as(name: str, questions: Sequence[Question]) -> dict[str, Question]:
    """All the questions of spans, joined into one."""
    marked = [question for question in questions if question.kind is Kind.SPANS]
    options = dict.fromkeys(label for question in marked for label in question.options)
    return {question.name: Question(name, Kind.SPANS, tuple(options)) for question in marked}


def first_of(questions: Sequence[Question], *kinds: Kind) -> Question | None:
    return next((question for question in questions if question.kind in kinds), None)


def fit(dataset: Dataset, capacity: Capacity, losses: Losses) -> Dataset:
    places = capacity.questions(dataset.questions)
    for name, place in places.items():
        losses.add("questions that lose their name", name != place.name)
    fitter = _Fitter(capacity, places, losses)
    questions = tuple({place.name: place for place in places.values()}.values())
    return Dataset(questions, tuple(map(fitter.item, dataset.items)))


class _Fitter:
    def __init__(self, capacity: Capacity, places: Mapping[str, Question], losses: Losses) -> None:
        self._holds, self._places, self._losses = capacity, places, losses
        self._reserved = set(map(column_key, capacity.reserved))

    def item(self, item: Item) -> Item:
        holds, add = self._holds, self._losses.add
        fitted = (self._judgement(judgement, item.text) for judgement in item.judgements)
        item = replace(item, judgements=tuple(filter(None, fitted)))
        if item.suggestions and not holds.suggestions:
            add("model suggestions left out", len(item.suggestions))
            item = replace(item, suggestions=())
        if not holds.metadata:
            add("values of metadata left out", len(item.metadata))
            add("twin pairs and groups left out", bool(item.pair) + bool(item.group))
            return replace(item, metadata={}, pair=None, group=None)
        if any(map(self._is_reserved, item.metadata)):
            return replace(item, metadata=self._renamed(item.metadata))
        return item

    def _is_reserved(self, key: str) -> bool:
        return column_key(key) in self._reserved

    def _renamed(self, metadata: Mapping[str, Any]) -> dict[str, Any]:
        renamed = {}
        for key, value in metadata.items():
            if self._is_reserved(key):
                self._losses.add("values of metadata whose key now starts with 'meta_'")
                while (key := f"meta_{key}") in metadata:
                    pass
            renamed[key] = value
        return renamed

    def _judgement(self, judgement: Judgement, text: str) -> Judgement | None:
        holds, add = self._holds, self._losses.add
        if judgement.skipped and not holds.skips:
            add("skips left out")
            return None
        answers: dict[str, Answer] = {}
        became: dict[MarkedSpan, list[MarkedSpan]] = {}
        for name, answer in judgement.answers.items():
            if (place := self._places.get(name)) is None:
                add(f"answers to '{name}' left out")
            elif place.kind is Kind.SPANS:
                parts = {span: self._span(span, text) for span in as_spans(answer)}
                became |= parts
                earlier = as_spans(answers.get(place.name, ()))
                spans = [*earlier, *(part for many in parts.values() for part in many)]
                answers[place.name] = tuple(sorted(set(spans)))
                add("spans merged with their like", len(spans) - len(set(spans)))
            elif place.kind is Kind.CHOICE and not isinstance(answer, str):
                add("ratings written as choices")
                answers[place.name] = str(answer)
            else:
                answers[place.name] = answer
        if not answers and not judgement.skipped:
            add("judgements with no answer to keep left out")
            return None
        relations = [
            Relation(became[one.source][0], became[one.target][0], one.label)
            for one in judgement.relations
            if holds.relations and one.source in became and one.target in became
        ]
        add("relations left out", len(judgement.relations) - len(relations))
        add("durations left out", judgement.seconds is not None and not holds.seconds)
        add("dates left out", judgement.time is not None and not holds.time)
        return Judgement(
            judgement.annotator,
            answers,
            judgement.skipped,
            judgement.seconds if holds.seconds else None,
            judgement.time if holds.time else None,
            tuple(sorted(relations)),
        )

    def _span(self, span: MarkedSpan, text: str) -> list[MarkedSpan]:
        holds, add = self._holds, self._losses.add
        if span.attributes and not holds.attributes:
            add("attributes of spans left out", len(span.attributes))
            span = replace(span, attributes=())
        if span.note and not holds.notes:
            add("notes on spans left out")
            span = replace(span, note="")
        if holds.adapt:
            span = holds.adapt(span, text, self._losses)
        if holds.pieces or len(span.pieces) == 1:
            return [span]
        add("spans in several pieces written as one span a piece")
        return [replace(span, pieces=(piece,)) for piece in span.pieces]


def data_of(item: Item) -> dict[str, Any]:
    """The metadata with the pair and the group, for formats that keep them all together."""
    twin = {"pair": item.pair, "group": item.group}
    return {**item.metadata, **{key: value for key, value in twin.items() if value}}
