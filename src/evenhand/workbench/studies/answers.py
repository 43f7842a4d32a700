"""Checks answers against their questions, and turns them into JSON and back."""

from collections.abc import Mapping
from typing import Any

from evenhand.errors import InputError
from evenhand.formats.annotations.records import (
    Answer,
    Answers,
    Kind,
    MarkedSpan,
    as_choices,
    as_spans,
)
from evenhand.formats.annotations.values import shown, to_number
from evenhand.formats.rows import whole_characters
from evenhand.workbench.studies.spec import QuestionSpec, Spec

MOST_SPANS = 1_000
TEXT_CHARACTERS = 20_000
# As in the audit, a rating within this share of the scale is the same rating.
_NEAR = 1 / 8
_SPAN_OVERLAP = 0.5

Stored = dict[str, Any]


def span_to_json(span: MarkedSpan) -> Stored:
    extras = {"attributes": dict(span.attributes), "note": span.note}
    plain = {"pieces": [list(piece) for piece in span.pieces], "label": span.label}
    return plain | {key: value for key, value in extras.items() if value}


def span_from_json(span: Mapping[str, Any]) -> MarkedSpan:
    pieces = tuple((start, end) for start, end in span["pieces"])
    attributes = tuple(sorted(span.get("attributes", {}).items()))
    return MarkedSpan(pieces, span["label"], attributes, span.get("note", ""))


def to_json(answers: Answers) -> Stored:
    return {
        name: [span_to_json(one) if isinstance(one, MarkedSpan) else one for one in answer]
        if isinstance(answer, tuple)
        else answer
        for name, answer in answers.items()
    }


def from_json(stored: Mapping[str, Any]) -> dict[str, Answer]:
    return {name: _answer_from_json(answer) for name, answer in stored.items()}


def _answer_from_json(answer: Any) -> Any:
    if not isinstance(answer, list):
        return answer
    return tuple(span_from_json(one) if isinstance(one, dict) else one for one in answer)


def complete(spec: Spec, given: Mapping[str, Any], text: str) -> Stored:
    """What a page sent, checked. Answers to questions that were not asked are dropped."""
    if unknown := given.keys() - {question.name for question in spec.questions}:
        raise InputError(f"The study has no question {shown(min(unknown))}. Reload the page.")
    answers: Stored = {}
    for question in spec.questions:
        if not question.is_asked(answers):
            continue
        value = given.get(question.name)
        if value is not None and (value := checked(question, value, text)) != "":
            answers[question.name] = value
        elif question.required:
            raise InputError(f"{shown(question.prompt or question.name)} needs an answer.")
    return answers


def checked(question: QuestionSpec, value: Any, text: str) -> Any:
    """One answer in JSON, in the study's own spelling and order."""
    values = value if isinstance(value, list) else [value]
    if question.kind is Kind.CHOICES:
        chosen = {_option(question, one) for one in values}
        return [option for option in question.options if option in chosen]
    if question.kind is Kind.SPANS:
        if len(values) > MOST_SPANS:
            raise _wrong(question, f"{len(values):,} spans", f"up to {MOST_SPANS:,}")
        return [span_to_json(span) for span in sorted({_span(question, v, text) for v in values})]
    if len(values) != 1:
        raise _wrong(question, value, "one answer")
    if question.kind is Kind.CHOICE:
        return _option(question, values[0])
    if question.kind is Kind.TEXT:
        return _free_text(question, values[0])
    number = to_number(values[0])
    if number is None or not question.low <= number <= question.high:
        raise _wrong(question, value, f"a number from {question.low} to {question.high}")
    return number


def _option(question: QuestionSpec, value: object) -> str:
    spelled = str(value).strip().casefold()
    for option in question.options:
        if option.casefold() == spelled:
            return option
    raise _wrong(question, value, f"one of {', '.join(question.options)}")


def _free_text(question: QuestionSpec, value: object) -> str:
    if not isinstance(value, str) or len(value) > TEXT_CHARACTERS:
        raise _wrong(question, value, f"a text of up to {TEXT_CHARACTERS:,} characters")
    # PostgreSQL cannot hold a null character.
    return whole_characters(value).replace("\0", "\ufffd").strip()


def _span(question: QuestionSpec, value: Any, text: str) -> MarkedSpan:
    try:
        span = span_from_json(value)
    except (KeyError, TypeError, ValueError, AttributeError):
        raise _wrong(question, value, "spans with pieces and a label") from None
    ends = [end for piece in span.pieces for end in piece]
    if not 0 < len(ends) <= 2 * MOST_SPANS or any(type(end) is not int for end in ends):
        raise _wrong(question, value, "pieces with a start and an end")
    pieces: list[tuple[int, int]] = []
    for start, end in sorted(span.pieces):
        if not 0 <= start < end <= len(text):
            raise _wrong(question, f"{start}-{end}", f"spans within 0-{len(text)}")
        if pieces and start < pieces[-1][1]:
            pieces[-1] = (pieces[-1][0], max(end, pieces[-1][1]))
        else:
            pieces.append((start, end))
    attributes = tuple(
        (_free_text(question, name), _free_text(question, one)) for name, one in span.attributes
    )
    label, note = _option(question, span.label), _free_text(question, span.note)
    return MarkedSpan(tuple(pieces), label, attributes, note)


def _wrong(question: QuestionSpec, value: object, wanted: str) -> InputError:
    given = shown(whole_characters(str(value)))
    return InputError(f"'{question.name}' has {given}, and takes {wanted}. Correct it.")


def matches_gold(spec: Spec, answers: Mapping[str, Any], gold: Mapping[str, Any]) -> bool:
    given, right = from_json(answers), from_json(gold)
    return all(
        question.name in given and _same(question, given[question.name], right[question.name])
        for question in spec.questions
        if question.name in right
    )


def _same(question: QuestionSpec, given: Any, right: Any) -> bool:
    if question.kind is Kind.RATING:
        return bool(abs(given - right) <= _NEAR * (question.high - question.low))
    if question.kind is Kind.SPANS:
        ours, theirs = _covered(given), _covered(right)
        return len(ours & theirs) >= _SPAN_OVERLAP * len(ours | theirs)
    return bool(given == right)


def _covered(answer: Answer) -> set[tuple[str, int]]:
    spans = as_spans(answer)
    return {(span.label, at) for span in spans for piece in span.pieces for at in range(*piece)}


def in_words(answer: Answer | None, text: str) -> str:
    """An answer for a table's cell."""
    if not isinstance(answer, tuple):
        return (
            f"{answer:.3g}" if isinstance(answer, float) else "" if answer is None else str(answer)
        )
    if answer and isinstance(answer[0], MarkedSpan):
        return "; ".join(f"{span.label}: {span.words(text)}" for span in as_spans(answer))
    return ", ".join(as_choices(answer)) or "nothing found"
