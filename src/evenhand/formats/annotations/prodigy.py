"""Reads Prodigy's JSON Lines: one line for each answer to a task."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from evenhand.formats.annotations.builder import Builder
from evenhand.formats.annotations.bundle import Bundle
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.placing import as_pieces, place, place_by_words
from evenhand.formats.annotations.records import (
    UNNAMED,
    Answer,
    Judgement,
    Kind,
    MarkedSpan,
    Relation,
    Suggestion,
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
    to_number,
)
from evenhand.formats.rows import cell_text, count_named
from evenhand.labels.columns import USUAL_NAMES

SUFFIXES = (".jsonl", ".json")
_VERDICTS = {"accept": "yes", "reject": "no", "ignore": ""}
_MARKS = ("_input_hash", "_task_hash", "_session_id", "_annotator_id", "_view_id")
_OWN_KEYS = {
    *("text", "meta", "tokens", "spans", "relations", "options", "accept", "answer", "label"),
    *("user_input", "config", "score", "priority"),
}
_DATED_SESSION = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d")


def recognises(record: Mapping[str, Any]) -> bool:
    if any(key in record for key in _MARKS):
        return True
    has_parts = str(record.get("answer")) in _VERDICTS or isinstance(record.get("spans"), list)
    return has_parts and "text" in record and not count_named(record, USUAL_NAMES["annotator"])


def read(bundle: Bundle, builder: Builder) -> None:
    # By the id that lines give, each of their texts with its number.
    texts: dict[str, dict[str, int]] = {}
    for file in bundle.having(SUFFIXES):
        for row in builder.rows(file, ("text", "answer")):
            with builder.at(f"{file.name}: line {row.number}"):
                line = dict(row.cells)
                text = as_text(line.pop(builder.text_key(line)), "the text")
                metadata = {k: v for k, v in line.items() if k not in _OWN_KEYS and k[:1] != "_"}
                metadata |= as_object(line.get("meta"), "'meta'")
                identifier = cell_text(metadata.pop("id", line.get("_input_hash")))
                known = texts.setdefault(identifier, {})
                number = known.setdefault(text, len(known) + 1)
                if identifier and number > 1:
                    # Prodigy gives each sentence of a document that document's `meta`.
                    builder.note("Texts that share an id are numbered from #2.")
                    identifier += f"#{number}"
                identifier = identifier or str(number)
                draft = builder.item(identifier, text, metadata)
                name = line.get("_annotator_id") or line.get("_session_id")
                if name or "answer" in line:
                    if judgement := _judgement(line, name or UNNAMED, text, builder):
                        builder.judge(draft, judgement)
                elif line.get("spans"):
                    spans = {builder.ask("spans", Kind.SPANS): _spans(line, text)}
                    draft.suggestions.append(Suggestion("model", spans))


def _judgement(
    line: Mapping[str, Any], who: object, text: str, builder: Builder
) -> Judgement | None:
    name, verdict = as_name(who, "the annotator"), str(line.get("answer", "accept"))
    if verdict not in _VERDICTS:
        raise BadRecord(f"the answer is {shown(verdict)}. Give accept, reject or ignore.")
    if _DATED_SESSION.fullmatch(name):
        builder.note("Sessions named by their date count as annotators, but may be one person.")
    time = _time(line.get("_timestamp"))
    if verdict == "ignore":
        return Judgement(name, skipped=True, time=time)
    if line.get("_view_id") in ("ner", "spans") and line.get("spans"):
        builder.losses.add("verdicts on one suggested span left out")
        return None
    answers: dict[str, Answer] = {}
    if line.get("label") is not None and "accept" not in line:
        answers[builder.ask(line["label"], Kind.CHOICE)] = _VERDICTS[verdict]
    if verdict == "reject":
        builder.losses.add("rejected tasks left out", not answers)
        return Judgement(name, answers, time=time) if answers else None

    # A manual task in which nothing was marked has no `spans`.
    if "spans" in line or line.get("_view_id") in ("ner_manual", "spans_manual"):
        answers[builder.ask("spans", Kind.SPANS)] = _spans(line, text)
    if "accept" in line:
        answers |= _choices(line, builder)
    if "user_input" in line:
        answers[builder.ask("user_input", Kind.TEXT)] = as_text(line["user_input"], "'user_input'")
    relations = _relations(line, as_spans(answers.get("spans", ())), builder.losses)
    return Judgement(name, answers, time=time, relations=relations)


def _time(stamp: object) -> str | None:
    try:
        return datetime.fromtimestamp(as_number(stamp, "the time"), UTC).isoformat()
    except (BadRecord, ValueError, OverflowError, OSError):
        return None


def _spans(line: Mapping[str, Any], text: str) -> tuple[MarkedSpan, ...]:
    tokens = as_objects(line.get("tokens"), "'tokens'")
    spans = set()
    for span in as_objects(line.get("spans"), "'spans'"):
        pieces = as_pieces([(span.get("start"), span.get("end"))])
        words = span.get("text") or _token_words(span, tokens)
        placed = place_by_words(text, pieces, str(words)) if words else place(text, pieces)
        spans.add(MarkedSpan(placed, as_name(span.get("label"), "a span's label")))
    return tuple(sorted(spans))


def _token_words(span: Mapping[str, Any], tokens: list[dict[str, Any]]) -> str:
    """The words of a span that runs from the start of a token to the end of one."""
    first, last = to_number(span.get("token_start")), to_number(span.get("token_end"))
    covered = tokens[first : last + 1] if isinstance(first, int) and isinstance(last, int) else []
    if covered and (covered[0].get("start"), covered[-1].get("end")) == (
        span["start"],
        span["end"],
    ):
        return " ".join(str(token.get("text")) for token in covered)
    return ""


def _choices(line: Mapping[str, Any], builder: Builder) -> dict[str, Answer]:
    """Options with numbers for ids are a scale if they are shown as those numbers."""
    picks = as_list(line["accept"], "'accept'")
    options = as_objects(line.get("options"), "'options'")
    words = {
        cell_text(one["id"]): one.get("text", one["id"])
        for one in options
        if type(one.get("id")) in (int, float)
    }
    if words and all(key == cell_text(shown_as) for key, shown_as in words.items()):
        if len(picks) > 1:
            raise BadRecord(f"{shown(picks)} is more than one rating. Keep one.")
        return {builder.ask("accept", Kind.RATING): as_number(p, "a rating") for p in picks}
    names = (as_name(words.get(cell_text(pick), pick), "a choice") for pick in picks)
    return {builder.ask("accept", Kind.CHOICES): tuple(dict.fromkeys(names))}


def _relations(
    line: Mapping[str, Any], spans: Sequence[MarkedSpan], losses: Losses
) -> tuple[Relation, ...]:
    known = {(*map(str, span.pieces[0]), span.label): span for span in spans}
    relations = []
    for link in as_objects(line.get("relations"), "'relations'"):
        ends = (as_object(link.get(key), f"'{key}'") for key in ("head_span", "child_span"))
        head, child = (
            known.get((str(end.get("start")), str(end.get("end")), str(end.get("label"))))
            for end in ends
        )
        if head and child:
            relations.append(Relation(head, child, as_text(link.get("label", ""), "'label'")))
        else:
            losses.add("relations without both their spans left out")
    return tuple(sorted(relations))
