"""doccano's JSON Lines, alone or in its ZIP of one file an annotator."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.formats.annotations.builder import Builder, Draft
from evenhand.formats.annotations.bundle import Bundle, Files
from evenhand.formats.annotations.fitting import Capacity, data_of, first_of, spans_as
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.names import from_file_name, to_file_name
from evenhand.formats.annotations.options import Unit
from evenhand.formats.annotations.placing import as_pieces, counted_alike, place
from evenhand.formats.annotations.records import (
    UNNAMED,
    Answer,
    Dataset,
    Item,
    Judgement,
    Kind,
    MarkedSpan,
    Question,
    Relation,
    as_choices,
    as_spans,
)
from evenhand.formats.annotations.values import (
    BadRecord,
    as_list,
    as_name,
    as_objects,
    as_text,
    shown,
    to_json,
)
from evenhand.formats.rows import count_named
from evenhand.labels.columns import USUAL_NAMES
from evenhand.text.offsets import Utf16Offsets

SUFFIXES = (".jsonl", ".json")
# The file of a project whose annotations are shared.
_SHARED = "all"
# Ours, on a line that somebody has judged. doccano's own lines are known by their `Comments`.
_JUDGED_BY = "judged_by"
_LABEL_KEYS = ("label", "labels", "cats", "entities")
_WITHIN_WORD = re.compile(r"(?<=\w)\w")
_OWN_KEYS = (*_LABEL_KEYS, "id", "relations", "Comments", _JUDGED_BY)


def _places(questions: Sequence[Question]) -> dict[str, Question]:
    """A project has spans, or one question of categories, or both, or one of free text."""
    other = first_of(questions, Kind.CHOICE, Kind.CHOICES, Kind.RATING)
    places = spans_as("entities" if other else "label", questions)
    if other := other or (None if places else first_of(questions, Kind.TEXT)):
        kind = Kind.CHOICE if other.kind is Kind.RATING else other.kind
        places[other.name] = Question("cats" if places else "label", kind, other.options)
    return places


CAPACITY = Capacity(questions=_places, metadata=True, reserved=(*_OWN_KEYS, "text"), relations=True)


def recognises(record: Mapping[str, Any]) -> bool:
    if not any(isinstance(record.get(key), str) for key in ("text", "data")):
        return False
    if "Comments" in record or _JUDGED_BY in record:
        return any(isinstance(record.get(key), list) for key in (*_LABEL_KEYS, "Comments"))
    has_lists = any(isinstance(record.get(key), list) for key in _LABEL_KEYS)
    return has_lists and not count_named(record, USUAL_NAMES["annotator"])


def read(bundle: Bundle, builder: Builder) -> None:
    judged: list[tuple[Draft, Judgement, bool]] = []
    for file in bundle.having(SUFFIXES):
        owner = UNNAMED if file.stem in (_SHARED, "stdin") else from_file_name(file.stem)
        for row in builder.rows(file, ("text", "data", "label")):
            with builder.at(f"{file.name}: line {row.number}"):
                line = dict(row.cells)
                text = line.pop(builder.text_key(line, "data"))
                metadata = {key: value for key, value in line.items() if key not in _OWN_KEYS}
                draft = builder.item(line.get("id", row.number), text, metadata)
                builder.losses.add(
                    "comments left out", len(as_list(line.get("Comments"), "Comments"))
                )
                is_ours = _JUDGED_BY in line and "Comments" not in line
                name = as_name(line[_JUDGED_BY], f"'{_JUDGED_BY}'") if is_ours else owner
                if is_ours or any(key in line for key in _LABEL_KEYS):
                    judged.append(
                        (draft, _judgement(line, name, draft.item.text, builder), is_ours)
                    )

    # An empty list has no kind of its own, so those wait until all the others have been read.
    kinds = builder.kinds()
    _note_cut_words(judged, builder)
    for draft, judgement, is_ours in judged:
        if is_ours or builder.options.all_seen or any(judgement.answers.values()):
            for key in judgement.answers.keys() - kinds.keys():
                builder.ask(key, Kind.SPANS if key == "entities" else Kind.CHOICES)
            builder.judge(draft, judgement)
        else:
            builder.losses.add(
                "lines with no label taken as unopened (--all-seen takes them as nothing found)"
            )


def _note_cut_words(judged: list[tuple[Draft, Judgement, bool]], builder: Builder) -> None:
    """With no words to check, this is the only sign of an edited text or a wrong unit."""
    marked = [name for name, kind in builder.kinds().items() if kind is Kind.SPANS]
    cut = [
        (draft.item, span)
        for draft, judgement, _ in judged
        for name in marked
        for span in as_spans(judgement.answers.get(name, ()))
        if any(_WITHIN_WORD.match(draft.item.text, edge) for edge in span.pieces[0])
    ]
    if cut:
        item, span = cut[0]
        builder.note(
            f"Spans that cut a word in two: {len(cut):,}, first {shown(span.words(item.text))} in "
            f"item {shown(item.id)}. Check that the text is unchanged, and --offsets."
        )


def _judgement(line: Mapping[str, Any], name: str, text: str, builder: Builder) -> Judgement:
    answers: dict[str, Answer] = {}
    by_id: dict[str, MarkedSpan] = {}
    for key in _LABEL_KEYS:
        if key not in line:
            continue
        entries = [line[key]] if isinstance(line[key], str) else as_list(line[key], f"'{key}'")
        question = "label" if key == "entities" and "cats" not in line else key
        if not entries:
            answers.setdefault(question, ())
        elif isinstance(entries[0], list | dict):
            spans = [_span(entry, text, builder) for entry in entries]
            for entry, span in zip(entries, spans, strict=True):
                if isinstance(entry, dict):
                    by_id[str(entry.get("id"))] = span
            answers[builder.ask(question, Kind.SPANS)] = tuple(sorted(set(spans)))
        else:
            picks = tuple(dict.fromkeys(as_name(entry, "a label") for entry in entries))
            answers[builder.ask(question, Kind.CHOICES)] = picks
    relations = []
    for link in as_objects(line.get("relations"), "'relations'"):
        source, target = (by_id.get(str(link.get(end))) for end in ("from_id", "to_id"))
        if source is None or target is None:
            raise BadRecord(f"the relation {shown(link)} names no entity here. Correct its ids.")
        relations.append(Relation(source, target, as_text(link.get("type", ""), "'type'")))
    return Judgement(name, answers, relations=tuple(sorted(relations)))


def _span(entry: object, text: str, builder: Builder) -> MarkedSpan:
    match entry:
        case [start, end, label] | {"start_offset": start, "end_offset": end, "label": label}:
            pieces = place(text, as_pieces([(start, end)]), builder.options.unit or Unit.UTF16)
        case _:
            raise BadRecord(f'{shown(entry)} is not a span. Write it like [2, 8, "loaded"].')
    if builder.options.unit is None and pieces[0][1] > counted_alike(text):
        builder.note(
            "Some spans follow an emoji or a CRLF, and doccano does not say how it counted them. "
            "They are read as UTF-16, its default. Check one, and give --offsets if it is shifted."
        )
    return MarkedSpan(pieces, as_name(label, "a label"))


def write(dataset: Dataset, losses: Losses) -> Files:
    kinds = {question.name: question.kind for question in dataset.questions}
    has_relations = any(one.relations for item in dataset.items for one in item.judgements)
    names = {one.annotator for item in dataset.items for one in item.judgements}
    files: dict[str, list[str]] = {}
    for item in dataset.items:
        line = {"id": item.id, "text": item.text, **data_of(item)}
        if not item.judgements:
            files.setdefault(_SHARED, []).append(to_json(line))
        for one in item.judgements:
            losses.add(
                "unanswered questions that now read as nothing found", len(kinds) - len(one.answers)
            )
            losses.add("free texts that read back as choices", Kind.TEXT in kinds.values())
            labels = _labels(one, item, kinds, has_relations)
            file = to_file_name(one.annotator) if len(names) > 1 else _SHARED
            files.setdefault(file, []).append(
                to_json({**line, **labels, _JUDGED_BY: one.annotator})
            )
    return {f"{name}.jsonl": "\n".join(lines) + "\n" for name, lines in files.items()}


def _labels(
    judgement: Judgement, item: Item, kinds: Mapping[str, Kind], has_relations: bool
) -> dict[str, Any]:
    labels: dict[str, Any] = {}
    for name, kind in kinds.items():
        answer = judgement.answers.get(name, ())
        if kind is not Kind.SPANS:
            labels[name] = list(as_choices(answer))
            continue
        spans = as_spans(answer)
        offsets = Utf16Offsets(item.text)
        triples = [[*map(offsets.to_utf16, span.pieces[0]), span.label] for span in spans]
        if not has_relations:
            labels[name] = triples
            continue
        ids = {span: number for number, span in enumerate(spans, start=1)}
        labels["entities"] = [
            {"id": number, "start_offset": start, "end_offset": end, "label": label}
            for number, (start, end, label) in enumerate(triples, start=1)
        ]
        labels["relations"] = [
            {"id": number, "from_id": ids[one.source], "to_id": ids[one.target], "type": one.label}
            for number, one in enumerate(judgement.relations, start=1)
        ]
    return labels
