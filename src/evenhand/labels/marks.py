"""Reads judgements that hold any number of marks: spans in a text, or several labels."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from evenhand.labels.ids import Ids
from evenhand.labels.records import Label
from evenhand.labels.scale import PLACEHOLDERS, Scale, is_missing, parse_label
from evenhand.labels.table import Remarks, Table, some, text_of
from evenhand.text.names import counted

# What an annotator who looked at an item and found nothing may write.
_NOTHING = frozenset({"none", "nothing"})
_SKIPPED = frozenset({"skip", "skipped"})
_UNLABELLED = "span"
_LISTS = frozenset({list, tuple, set})


class Mark(NamedTuple):
    """A label on a span. One on the whole item has no offsets."""

    label: Label
    start: int | None = None
    end: int | None = None


@dataclass(frozen=True)
class Marks:
    # By item and annotator, with the row of each mark. An empty entry is "nothing found".
    found: dict[tuple[str, str], dict[Mark, int]]
    # The whole text of the items for which the table has it.
    texts: dict[str, str]
    are_spans: bool


class _BadRow(Exception):
    pass


def has_spans(table: Table) -> bool:
    return {"start", "end"} <= table.columns.keys() and not all(
        map(is_missing, [*table.columns["start"], *table.columns["end"]])
    )


def has_lists(table: Table) -> bool:
    """Whether lists are the table's form, and not a slip in a few rows."""
    if _LISTS.isdisjoint(map(type, table.columns["label"])):
        return False
    lists = [len(cell) for cell in table.columns["label"] if type(cell) in _LISTS]
    return 2 * len(lists) > len(table.numbers) and set(lists) != {1}


def read_marks(table: Table, remarks: Remarks, scale: Scale | None) -> Marks:
    marks = Marks({}, {}, has_spans(table))
    skipped, has_texts = [], not (marks.are_spans and _holds_span_words(table))
    for index in Ids(table, remarks).are_filled.nonzero()[0].tolist():
        cells = {part: column[index] for part, column in table.columns.items()}
        number, item = table.numbers[index], text_of(cells["item"])
        try:
            given = _spans(cells) if marks.are_spans else _labels(cells["label"])
            if given is None:
                skipped.append(number)
                continue
            _keep_text(marks.texts, item, cells.get("text") if has_texts else None, given)
            _add(marks, (item, text_of(cells["annotator"])), given, number, scale)
        except _BadRow as problem:
            remarks.reject(number, str(problem))
    if skipped:
        remarks.notes.append(
            f"{counted(len(skipped), 'judgement')} skipped or blank, and not counted: row "
            f"{some(dict.fromkeys(skipped))}. For \"nothing found\", give the label 'none'."
        )
    if not marks.found:
        raise remarks.nothing_left()
    return marks


def _holds_span_words(table: Table) -> bool:
    """Whether the text column has each span's own words, which say nothing of the rest."""
    offsets = (map(parse_label, map(text_of, table.columns[part])) for part in ("start", "end"))
    fits = [
        len(str(text)) == end - start
        for text, start, end in zip(table.columns.get("text", ()), *offsets, strict=False)
        if isinstance(start, int) and isinstance(end, int)
    ]
    return sum(fits) > 0.9 * len(fits)


def spellings(table: Table) -> dict[Label, Label]:
    """Each label that is a word, as the table first spells it."""
    texts = dict.fromkeys(text for cell in table.columns["label"] for text in _parts(cell))
    found = {parse_label(text): text for text in reversed(texts)}
    return {label: text for label, text in found.items() if isinstance(label, str)}


def _parts(cell: Any) -> list[str]:
    return list(map(text_of, cell if type(cell) in _LISTS else re.split("[|;]", text_of(cell))))


def _labels(cell: Any) -> list[Mark] | None:
    is_list = type(cell) in _LISTS
    labels = list(map(parse_label, _parts(cell)))
    labels = [label for label in labels if label != "" and label not in PLACEHOLDERS]
    if (not labels and not is_list) or _SKIPPED.intersection(labels):
        return None
    return [Mark(label) for label in dict.fromkeys(labels) if label not in _NOTHING]


def _spans(cells: dict[str, Any]) -> list[Mark] | None:
    texts = text_of(cells["start"]), text_of(cells["end"])
    start, end = map(parse_label, texts)
    if all(offset == "" or offset in PLACEHOLDERS for offset in (start, end)):
        return None if parse_label(text_of(cells["label"])) in _SKIPPED else []
    if not (isinstance(start, int) and isinstance(end, int) and 0 <= start < end):
        raise _BadRow(
            f"'{texts[0][:20]}' to '{texts[1][:20]}' is not a span. Give two whole numbers from 0, "
            "the end after the start."
        )
    return [Mark(mark.label, start, end) for mark in _labels(cells["label"]) or [Mark(_UNLABELLED)]]


def _keep_text(texts: dict[str, str], item: str, cell: Any, given: list[Mark]) -> None:
    text = "" if is_missing(cell) else str(cell)
    end = (given[0].end or 0) if given else 0
    if not text:
        text = texts.get(item, "")
    elif texts.setdefault(item, text) != text and end:
        raise _BadRow(f"item '{item}' has another text in an earlier row. Give each its own id.")
    if text and end > len(text):
        raise _BadRow(
            f"the span ends at {end}, but the text has {len(text)} characters. Count code points "
            "from 0."
        )


def _add(
    marks: Marks, key: tuple[str, str], given: list[Mark], row: int, scale: Scale | None
) -> None:
    for mark in given:
        if scale and mark.label not in scale:
            raise _BadRow(f"'{mark.label}' is off the scale ({scale}). Correct it, or add it.")
    earlier = marks.found.setdefault(key, {})
    repeated = [mark for mark in given if earlier.setdefault(mark, row) != row]
    if repeated:
        raise _BadRow(
            f"a duplicate: '{key[1]}' already gave item '{key[0]}' this '{repeated[0].label}' in "
            f"row {earlier[repeated[0]]}. Remove one of them."
        )
