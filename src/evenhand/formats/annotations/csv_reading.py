"""Reads a table: Evenhand's own CSV, a long table of judgements, or only texts."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from evenhand.errors import InputError
from evenhand.formats.annotations.builder import TEXT_NAMES, Builder, Draft
from evenhand.formats.annotations.bundle import Bundle, Member
from evenhand.formats.annotations.csv_table import ALWAYS, COLUMNS, RELATION, SKIP
from evenhand.formats.annotations.placing import as_pieces, place, place_by_words
from evenhand.formats.annotations.records import (
    UNNAMED,
    Answer,
    Judgement,
    Kind,
    MarkedSpan,
    Relation,
    Suggestion,
)
from evenhand.formats.annotations.values import (
    BadRecord,
    as_name,
    as_number,
    as_text,
    shown,
    to_number,
)
from evenhand.formats.grid import ONLY_COLUMN, is_blank
from evenhand.formats.rows import Row, cell_text, count_named, find_column, listed
from evenhand.labels.columns import USUAL_NAMES
from evenhand.labels.scale import PLACEHOLDERS, parse_label
from evenhand.text.cells import unguarded

SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl", ".json")
EXPECTED = (*ALWAYS, *TEXT_NAMES, *USUAL_NAMES["item"], *USUAL_NAMES["annotator"])
_KINDS = frozenset(Kind)


@dataclass(slots=True)
class _Sheet:
    """The rows of one judgement or suggestion."""

    draft: Draft
    first: Mapping[str, Any]
    answers: dict[str, Any] = field(default_factory=dict)
    # By question and number.
    spans: dict[tuple[str, str], MarkedSpan] = field(default_factory=dict)
    links: list[tuple[str, str, str, str]] = field(default_factory=list)
    skipped: bool = False


def is_ours(columns: Collection[str]) -> bool:
    return count_named(columns, ALWAYS) == len(ALWAYS)


def read(bundle: Bundle, builder: Builder) -> None:
    sheets: dict[tuple[str, ...], _Sheet] = {}
    by_text: dict[str, str] = {}
    for file in bundle.having(SUFFIXES):
        named = [*builder.options.columns.values(), builder.options.text_column or "text"]
        rows = list(builder.rows(file, [*EXPECTED, *named]))
        header = dict.fromkeys(chain.from_iterable(row.cells for row in rows))
        ours = is_ours(header)
        parts = _our_parts(header) if ours else _usual_parts(header, file, builder)
        kind = None if ours else _kind_of(rows, parts)
        for row in rows:
            where = f"{file.name}: row {row.number}"
            with builder.at(where):
                rest = _unguarded(row.cells) if ours else dict(row.cells)
                cells = {part: rest.pop(name, None) for part, name in parts.items()}
                if "item" not in parts:
                    # Without ids, annotators share an item where they have the same text.
                    key = str(cells["text"]) if "annotator" in parts else where
                    number = len(builder.drafts) + 1
                    cells["item"] = by_text.setdefault(key, str(number))
                metadata = {key: cell for key, cell in rest.items() if cell not in (None, "")}
                draft = builder.item(cells["item"], cells["text"], metadata)
                _read_row(
                    cells if kind is None else _as_ours(cells, kind), draft, sheets, builder, where
                )
    for sheet in sheets.values():
        _close(sheet, builder)


def _unguarded(cells: Mapping[str, Any]) -> dict[str, Any]:
    def bare(cell: Any) -> Any:
        return unguarded(cell) if type(cell) is str else cell

    return {bare(key): bare(cell) for key, cell in cells.items()}


def _our_parts(header: Collection[str]) -> dict[str, str]:
    found = {name: find_column(header, name) for name in COLUMNS if name not in ("pair", "group")}
    return {part: name for part, name in found.items() if name}


def _usual_parts(header: Collection[str], file: Member, builder: Builder) -> dict[str, str]:
    options = builder.options
    given = {**options.columns, **({"text": options.text_column} if options.text_column else {})}
    usual = {**USUAL_NAMES, "text": (*TEXT_NAMES, ONLY_COLUMN)}
    parts = {}
    for part in ("item", "text", "annotator", "label", "start", "end"):
        if name := find_column(header, *([given[part]] if part in given else usual[part])):
            parts[part] = name
        elif part in given or part == "text":
            raise InputError(
                f"{file.name}: has no '{given.get(part, part)}' column. Give --{part}-column one "
                f"of {listed(header)}."
            )
    if "label" in given or ("annotator" in parts and parts.keys() & {"label", "start"}):
        return parts
    if "label" in parts:
        builder.note(
            f"'{parts['label']}' is kept as metadata, since the table names no annotator. "
            "To read it as judgements, name it with --label-column."
        )
    return {part: name for part, name in parts.items() if part in ("item", "text")}


def _kind_of(rows: list[Row], parts: Mapping[str, str]) -> Kind:
    if "end" in parts and any(not is_blank(row.cells.get(parts.get("start", ""))) for row in rows):
        return Kind.SPANS
    texts = {cell_text(row.cells.get(parts.get("label", ""))) for row in rows}
    labels = set(map(parse_label, texts)) - PLACEHOLDERS - {""}
    return Kind.CHOICES if any(isinstance(label, str) for label in labels) else Kind.RATING


def _as_ours(cells: dict[str, Any], kind: Kind) -> dict[str, Any]:
    """A row of a table with one question, read as `evenhand agree` reads it."""
    if not cells.keys() & {"label", "start"}:
        return cells
    label = cells.get("label")
    parsed = "list" if isinstance(label, list) else parse_label(cell_text(label))
    cells = {"annotator": UNNAMED, **cells, "question": "label", "kind": kind.value}
    if parsed in ("skip", "skipped"):
        return cells | {"kind": SKIP}
    if kind is Kind.SPANS:
        return cells | {"label": cell_text(label) or "span"}
    if parsed == "" or parsed in PLACEHOLDERS:
        return {}
    return cells


def _read_row(
    cells: Mapping[str, Any],
    draft: Draft,
    sheets: dict[tuple[str, ...], _Sheet],
    builder: Builder,
    where: str,
) -> None:
    who = [cell_text(cells.get(part)) for part in ("annotator", "model", "suggestion")]
    kind, label = cell_text(cells.get("kind")).lower(), cells.get("label")
    if not (who[0] or who[1]):
        if kind:
            raise BadRecord("the annotator is blank. Fill it in.")
        return
    sheet = sheets.setdefault((draft.item.id, *who), _Sheet(draft, cells))
    if kind == SKIP:
        sheet.skipped = True
    elif kind == RELATION:
        ends = cell_text(cells.get("span")), cell_text(cells.get("target"))
        sheet.links.append((*ends, cell_text(label), where))
    elif kind in _KINDS:
        _read_answer(cells, builder.ask(cells["question"], Kind(kind)), Kind(kind), sheet)
    elif kind or who[0]:
        raise BadRecord(
            f"the kind is {shown(kind)}. Give one of {', '.join([*Kind, SKIP, RELATION])}."
        )


def _read_answer(cells: Mapping[str, Any], name: str, kind: Kind, sheet: _Sheet) -> None:
    label = cells["label"]
    if kind is Kind.SPANS:
        sheet.answers[name] = ()
        if not (is_blank(cells.get("start")) and is_blank(cells.get("end"))):
            key = (name, cell_text(cells.get("span")) or f" {len(sheet.spans)}")
            span = _span(cells, sheet.draft.item.text)
            if earlier := sheet.spans.get(key):
                span = replace(earlier, pieces=tuple(sorted(earlier.pieces + span.pieces)))
            sheet.spans[key] = span
    elif kind is Kind.CHOICES:
        picks = label if isinstance(label, list) else [] if is_blank(label) else [label]
        names = (as_name(pick, "the label") for pick in picks)
        sheet.answers[name] = tuple(dict.fromkeys([*sheet.answers.get(name, ()), *names]))
    elif name in sheet.answers:
        raise BadRecord(f"{shown(name)} is answered in an earlier row too. Remove one of them.")
    elif kind is Kind.RATING:
        sheet.answers[name] = as_number(label, "the rating")
    else:
        read = as_name if kind is Kind.CHOICE else as_text
        sheet.answers[name] = read("" if label is None else label, "the label")


def _span(cells: Mapping[str, Any], text: str) -> MarkedSpan:
    pieces = as_pieces([(cells.get("start"), cells.get("end"))])
    words = cells.get("words")
    # A spreadsheet turns words such as 007 into numbers, which then prove nothing.
    is_words = isinstance(words, str) and words
    placed = place_by_words(text, pieces, str(words)) if is_words else place(text, pieces)
    try:
        given = json.loads(written) if (written := cell_text(cells.get("attributes"))) else {}
        attributes = sorted((key, as_name(value, "an attribute")) for key, value in given.items())
    except (ValueError, AttributeError, RecursionError):
        raise BadRecord(
            f'{shown(cells["attributes"])} are not attributes. Write them like {{"type": "fact"}}.'
        ) from None
    note = as_text(cells.get("note") or "", "the note")
    return MarkedSpan(placed, as_name(cells["label"], "the label"), tuple(attributes), note)


def _close(sheet: _Sheet, builder: Builder) -> None:
    answers: dict[str, Answer] = sheet.answers
    for name in {name for name, _ in sheet.spans}:
        answers[name] = tuple(sorted({s for key, s in sheet.spans.items() if key[0] == name}))
    cells, by_number = sheet.first, {number: span for (_, number), span in sheet.spans.items()}
    relations = []
    for source, target, label, where in sheet.links:
        if source in by_number and target in by_number:
            relations.append(Relation(by_number[source], by_number[target], label))
        else:
            builder.reject(f"{where}: there is no span {source} or {target}. Correct the numbers.")
    if not (annotator := cell_text(cells.get("annotator"))):
        score = to_number(cells.get("confidence"))
        sheet.draft.suggestions.append(Suggestion(cell_text(cells["model"]), answers, score))
    elif answers or sheet.skipped:
        seconds, time = builder.seconds(cells.get("seconds")), cell_text(cells.get("time")) or None
        judgement = Judgement(
            annotator, answers, sheet.skipped, seconds, time, (*sorted(relations),)
        )
        builder.judge(sheet.draft, judgement)
