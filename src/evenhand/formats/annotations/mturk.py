"""Reads the results of a Mechanical Turk batch: one row an assignment."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from evenhand.errors import InputError
from evenhand.formats.annotations.builder import TEXT_NAMES, Builder
from evenhand.formats.annotations.bundle import Bundle, Member
from evenhand.formats.annotations.placing import as_pieces, place
from evenhand.formats.annotations.records import Answer, Judgement, Kind, MarkedSpan
from evenhand.formats.annotations.values import BadRecord, as_name, as_text, shown, to_number
from evenhand.formats.rows import Row, cell_text, count_named, find_column, listed

SUFFIXES = (".csv", ".tsv", ".xlsx")
EXPECTED = ("HITId", "WorkerId")
_FIXED = (*EXPECTED, "AssignmentStatus", "WorkTimeInSeconds", "SubmitTime")
_PACKED = "taskanswers"
_PREFIXED = re.compile(r"(input|answer)\.(.+)", re.IGNORECASE)
_NUMBERED = re.compile(r"([^.]*?)[_-]?(?<!\d)(\d++)(\..*)?")
_TRUTH = {"true": True, "false": False}
# An answer that has more different values than this, or longer ones, was typed.
_MOST_OPTIONS, _LONGEST_OPTION = 50, 60


def recognises(columns: Collection[str]) -> bool:
    has_answers = any(name.lower().startswith("answer.") for name in columns)
    return has_answers and count_named(columns, EXPECTED) == len(EXPECTED)


def read(bundle: Bundle, builder: Builder) -> None:
    found = []
    for file in bundle.having(SUFFIXES):
        rows = list(builder.rows(file, EXPECTED))
        if not rows:
            continue
        fixed = {name: find_column(rows[0].cells, name) or name for name in _FIXED}
        slots = _slots(_prefixed(rows[0], "input"), file, builder)
        for row in rows:
            hit, worker, status, seconds, time = (row.cells.get(fixed[name]) for name in _FIXED)
            if cell_text(status).lower() == "rejected":
                builder.losses.add("rejected assignments left out")
                continue
            with builder.at(where := f"{file.name}: row {row.number}"):
                hit, name = as_name(hit, "the HITId"), as_name(worker, "the WorkerId")
                inputs, given = _prefixed(row, "input"), _answers(row)
                for slot, key in slots.items():
                    if slot and not cell_text(inputs[key]):
                        continue
                    metadata = _of_slot({k: v for k, v in inputs.items() if k != key}, slot, slots)
                    # An id that all the items of a HIT share is none of theirs.
                    own = (
                        cell_text(metadata.pop("id", None))
                        if not slot or "id" not in inputs
                        else ""
                    )
                    draft = builder.item(own or f"{hit}-{slot}".rstrip("-"), inputs[key], metadata)
                    # The time is for the whole assignment.
                    took = builder.seconds(seconds) if len(slots) == 1 else None
                    empty = Judgement(name, seconds=took, time=cell_text(time) or None)
                    found.append((where, draft, empty, _grouped(_of_slot(given, slot, slots))))

    kinds = _kinds([answers for *_, answers in found])
    for where, draft, empty, given in found:
        with builder.at(where):
            answers = {
                builder.ask(name, kinds[name]): _answer(value, kinds[name], draft.item.text)
                for name, value in given.items()
            }
            builder.judge(
                draft, Judgement(empty.annotator, answers, False, empty.seconds, empty.time)
            )


def _prefixed(row: Row, prefix: str) -> dict[str, Any]:
    matches = ((_PREFIXED.fullmatch(name), cell) for name, cell in row.cells.items())
    return {match[2]: cell for match, cell in matches if match and match[1].lower() == prefix}


def _slots(inputs: Mapping[str, Any], file: Member, builder: Builder) -> dict[str, str]:
    """The input that holds each item of a HIT, by its number. A lone item has none."""
    wanted = re.sub(r"(?i)^input\.", "", builder.options.text_column or "")
    matches = [match for match in map(_NUMBERED.fullmatch, inputs) if match and not match[3]]
    stems = {match[1] for match in matches} | inputs.keys() - {match[0] for match in matches}
    names = [wanted] if wanted else [*TEXT_NAMES, *(stems if len(stems) == 1 else ())]
    if key := find_column(inputs, *names):
        return {"": key}
    if stem := find_column(stems, *names):
        return {match[2]: match[0] for match in matches if match[1] == stem}
    advice = f"Give --text-column one of {listed(sorted(stems))}." if stems else "Add one."
    raise InputError(f"{file.name}: has no 'Input.{wanted or 'text'}' column. {advice}")


def _of_slot(values: Mapping[str, Any], slot: str, slots: Collection[str]) -> dict[str, Any]:
    """Those with this item's number, which they lose, and those with no item's number."""
    kept: dict[str, Any] = {}
    for key, value in values.items():
        match = _NUMBERED.fullmatch(key)
        if not (match and match[2] in slots):
            kept.setdefault(key, value)
        elif match[2] == slot:
            kept[(match[1] or "answer") + (match[3] or "")] = value
    return kept


def _answers(row: Row) -> dict[str, Any]:
    answers: dict[str, Any] = {}
    for name, cell in _prefixed(row, "answer").items():
        if name.lower() == _PACKED or name.endswith(".entities"):
            try:
                value = json.loads(cell_text(cell) or "[]")
                packed = value if name.lower() == _PACKED else [{name: value}]
                answers |= {key: leaf for form in packed for key, leaf in _flat(form, "")}
            except (ValueError, TypeError, AttributeError, RecursionError):
                raise BadRecord(
                    f"'Answer.{name}' is {shown(cell)}, not a JSON list of objects. Correct it."
                ) from None
        else:
            answers[name] = _TRUTH.get(cell_text(cell).lower(), cell)
    return answers


def _flat(form: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in form.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _grouped(given: Mapping[str, Any]) -> dict[str, Any]:
    """Radio buttons and boxes come as one true or false each, named `question.option`."""
    answers: dict[str, Any] = {}
    for key, value in given.items():
        name, _, option = key.partition(".")
        if isinstance(value, bool) and option:
            earlier = answers.get(name)
            answers[name] = (*(earlier if isinstance(earlier, tuple) else ()), *[option][:value])
        elif isinstance(value, bool):
            answers[key] = str(value).lower()
        elif cell_text(value) not in ("", "{}"):
            answers[name if option.lower() in ("label", "labels", "entities") else key] = value
    return answers


def _kinds(judgements: list[dict[str, Any]]) -> dict[str, Kind]:
    values: dict[str, list[Any]] = {}
    for answers in judgements:
        for name, value in answers.items():
            values.setdefault(name, []).append(value)
    return {name: _kind(given) for name, given in values.items()}


def _kind(values: list[Any]) -> Kind:
    if any(isinstance(value, list) and value and isinstance(value[0], dict) for value in values):
        return Kind.SPANS
    if any(isinstance(value, list | tuple) for value in values):
        return Kind.CHOICES
    if all(to_number(value) is not None for value in values):
        return Kind.RATING
    picks = {pick for value in values for pick in cell_text(value).split("|")}
    is_typed = len(picks) > _MOST_OPTIONS or max(map(len, picks)) > _LONGEST_OPTION
    return Kind.TEXT if is_typed else Kind.CHOICES


def _answer(value: Any, kind: Kind, text: str) -> Answer:
    if kind is Kind.TEXT:
        return as_text(value, "an answer")
    if kind is Kind.RATING:
        return to_number(value) or 0
    entries = value if isinstance(value, list | tuple) else cell_text(value).split("|")
    if kind is Kind.CHOICES:
        return tuple(dict.fromkeys(as_name(entry, "an answer") for entry in entries))
    return tuple(sorted({_span(entry, text) for entry in entries}))


def _span(entry: object, text: str) -> MarkedSpan:
    match entry:
        case {"startOffset": start, "endOffset": end, "label": label}:
            return MarkedSpan(place(text, as_pieces([(start, end)])), as_name(label, "a label"))
    raise BadRecord(f"{shown(entry)} is not a span with a startOffset, an endOffset and a label.")
