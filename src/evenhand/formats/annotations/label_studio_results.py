"""The `result` list of a Label Studio annotation or prediction."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from evenhand.formats.annotations.builder import Builder
from evenhand.formats.annotations.label_studio_config import CONTINUES, Control, Controls
from evenhand.formats.annotations.placing import as_pieces, place, place_by_words
from evenhand.formats.annotations.records import (
    Answer,
    Answers,
    Kind,
    MarkedSpan,
    Piece,
    Relation,
    as_choices,
    as_spans,
)
from evenhand.formats.annotations.values import (
    BadRecord,
    as_list,
    as_name,
    as_number,
    as_object,
    as_objects,
    as_text,
    shown,
)

Result = dict[str, Any]

# The key of a result's value, by its type.
_VALUE_KEYS = {"choices": "choices", "rating": "rating", "number": "number", "textarea": "text"}


@dataclass(slots=True)
class _Region:
    """The results that share an id."""

    pieces: list[Piece]
    # More than one, once pieces have been joined.
    ids: list[str]
    # Each with its question.
    labels: list[tuple[str, str]] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    note: str = ""

    def spans(self) -> Iterator[tuple[str, MarkedSpan]]:
        pieces, attributes = tuple(sorted(self.pieces)), tuple(sorted(self.attributes.items()))
        for question, label in self.labels:
            yield question, MarkedSpan(pieces, label, attributes, self.note)


def read_results(
    results: object, text: str, builder: Builder
) -> tuple[Answers, tuple[Relation, ...]]:
    answers: dict[str, Answer] = {}
    regions: dict[str, _Region] = {}
    links = []
    for number, result in enumerate(as_objects(results, "'result'")):
        kind, value = str(result.get("type")), as_object(result.get("value"), "'value'")
        if kind == "relation":
            links.append(result)
        elif kind != "labels" and kind not in _VALUE_KEYS:
            builder.losses.add(f"results of the type {shown(kind)} left out")
        elif kind == "labels" or "start" in value:
            key = str(result.get("id") or f" {number}")
            pieces = _pieces(value, text)
            if key in regions and regions[key].pieces != pieces:
                key = f" {number}"
            builder.losses.add("scores of single spans left out", "score" in result)
            _describe(regions.setdefault(key, _Region(pieces, [key])), result, value, builder)
        elif kind not in ("rating", "number") or value.get(kind) is not None:
            asked, answer = _answer(kind, value)
            answers[builder.ask(result.get("from_name"), asked)] = answer
    if not regions:
        builder.losses.add("relations without both their spans left out", len(links))
        return answers, ()

    links = _join_pieces(regions, links)
    marked: dict[str, set[MarkedSpan]] = {}
    for region in {id(region): region for region in regions.values()}.values():
        builder.losses.add("regions with no label left out", not region.labels)
        for question, span in region.spans():
            marked.setdefault(question, set()).add(span)
    answers |= {question: tuple(sorted(spans)) for question, spans in marked.items()}
    return answers, tuple(sorted(_relations(regions, links, builder)))


def _answer(kind: str, value: Mapping[str, Any]) -> tuple[Kind, Answer]:
    given, what = value.get(_VALUE_KEYS[kind]), f"'{_VALUE_KEYS[kind]}'"
    if kind == "choices":
        return Kind.CHOICES, tuple(dict.fromkeys(as_name(c, what) for c in as_list(given, what)))
    if kind == "textarea":
        return Kind.TEXT, _lines(given, what)
    return Kind.RATING, as_number(given, what)


def _lines(given: object, what: str) -> str:
    lines = [given] if isinstance(given, str) else as_list(given, what)
    return "\n".join(as_text(line, what) for line in lines)


def _pieces(value: Mapping[str, Any], text: str) -> list[Piece]:
    if "startOffset" in value:
        raise BadRecord("a span is placed by HTML paths, not in a text. Export a Text project.")
    pieces = as_pieces([(value.get("start"), value.get("end"))])
    words = value.get("text") if "labels" in value else None
    return list(
        place_by_words(text, pieces, as_text(words, "a span's text"))
        if words
        else place(text, pieces)
    )


def _describe(region: _Region, result: Result, value: Mapping[str, Any], builder: Builder) -> None:
    if note := as_object(result.get("meta"), "'meta'").get("text"):
        region.note = _lines(note, "a note")
    if result["type"] == "labels":
        question = builder.ask(result.get("from_name"), Kind.SPANS)
        labels = as_list(value.get("labels"), "'labels'")
        region.labels += [(question, as_name(label, "a label")) for label in labels]
    else:
        _, answer = _answer(result["type"], value)
        name = as_name(result.get("from_name"), "'from_name'")
        region.attributes[name] = "|".join(as_choices(answer))


def _join_pieces(regions: dict[str, _Region], links: list[Result]) -> list[Result]:
    """Makes one region of those that continue each other, and returns the other relations."""
    others = []
    for link in links:
        first, second = (regions.get(str(link.get(end))) for end in ("from_id", "to_id"))
        is_continued = link.get("labels") == [CONTINUES] and first is not second
        if is_continued and first and second and first.labels == second.labels:
            first.pieces += second.pieces
            first.attributes = second.attributes | first.attributes
            first.note = first.note or second.note
            first.ids += second.ids
            regions |= dict.fromkeys(second.ids, first)
        else:
            others.append(link)
    return others


def _relations(
    regions: Mapping[str, _Region], links: list[Result], builder: Builder
) -> Iterator[Relation]:
    for link in links:
        ends = [regions.get(str(link.get(end))) for end in ("from_id", "to_id")]
        spans = [next(region.spans())[1] for region in ends if region and region.labels]
        if len(spans) < 2:
            builder.losses.add("relations without both their spans left out")
            continue
        source, target = spans[::-1] if link.get("direction") == "left" else spans
        for label in as_list(link.get("labels"), "'labels'") or [""]:
            yield Relation(source, target, as_text(label, "a relation's label"))
            if link.get("direction") == "bi":
                yield Relation(target, source, as_text(label, "a relation's label"))


def write_results(
    answers: Answers, text: str, controls: Controls, relations: Sequence[Relation] = ()
) -> list[Result]:
    results: list[Result] = []
    links: list[Result] = []
    firsts: dict[MarkedSpan, str] = {}
    for name, answer in answers.items():
        control = controls.questions[name]
        if control.kind == "labels":
            for span in as_spans(answer):
                ids = [f"r{len(results)}-{n}" for n in range(len(span.pieces))]
                firsts.setdefault(span, ids[0])
                results += _region_results(span, ids, text, control, controls)
                links += [_link(*two, CONTINUES) for two in pairwise(ids)]
        else:
            value = answer if isinstance(answer, int | float) else list(as_choices(answer))
            results.append(_result(control, {_VALUE_KEYS[control.kind]: value}))
    links += [_link(firsts[one.source], firsts[one.target], one.label) for one in relations]
    return results + links


def _region_results(
    span: MarkedSpan, ids: list[str], text: str, control: Control, controls: Controls
) -> list[Result]:
    places = [{"start": start, "end": end, "text": text[start:end]} for start, end in span.pieces]
    results = [
        {"id": key, **_result(control, {**where, "labels": [span.label]})}
        for key, where in zip(ids, places, strict=True)
    ]
    if span.note:
        results[0]["meta"] = {"text": [span.note]}
    for name, value in span.attributes:
        described = _result(controls.attributes[name], {**places[0], "choices": [value]})
        results.append({"id": ids[0], **described})
    return results


def _result(control: Control, value: Mapping[str, Any]) -> Result:
    return {
        "from_name": control.name,
        "to_name": control.target,
        "type": control.kind,
        "value": value,
    }


def _link(source: str, target: str, label: str) -> Result:
    return {
        "type": "relation",
        "from_id": source,
        "to_id": target,
        "direction": "right",
        "labels": [label] if label else [],
    }
