"""A long table checked row by row, and held as arrays of codes."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from evenhand.labels.arrays import Codes, Floats, Mask, select
from evenhand.labels.ids import Ids
from evenhand.labels.records import Label
from evenhand.labels.scale import PLACEHOLDERS, Scale, infer_scale, parse_label, stray_numbers
from evenhand.labels.table import Remarks, Table, encode_cells, some
from evenhand.text.names import counted


@dataclass(frozen=True)
class Judgements:
    """Each array has one entry a judgement. `item`, `annotator` and `label` index the names."""

    table: Table
    index: Codes
    item: Codes
    annotator: Codes
    label: Codes
    items: list[str]
    annotators: list[str]
    # From lowest to highest where the labels have an order, and as the table first spells them.
    labels: list[Label]
    # None for words with no known order.
    scale: Scale | None
    # Where each of `labels` lies on the scale.
    positions: Floats

    @property
    def values(self) -> Floats:
        return self.positions[self.label]

    def cells(self, part: str) -> list[str]:
        """A column's text for each judgement. Blank if the table lacks the column."""
        column = self.table.columns.get(part)
        if not column:
            return [""] * len(self.index)
        codes, texts = encode_cells(column)
        return list(map(texts.__getitem__, codes[self.index].tolist()))

    def row(self, judgement: int) -> int:
        return self.table.numbers[int(self.index[judgement])]

    def require_order(self, purpose: str, remarks: Remarks) -> Scale:
        if self.scale is None:
            raise remarks.error(
                f"{purpose} needs labels in order, and {some(self.labels)} are words. List them "
                "from lowest to highest as the scale, such as --scale low,mid,high."
            )
        return self.scale


def check_judgements(
    table: Table,
    remarks: Remarks,
    *,
    scale: Scale | None,
    for_audit: bool = False,
    keep_strays: bool = False,
) -> Judgements:
    """Rejects each row that cannot be used.

    An audit lets twins share one item id, and rejects a stray number where others only note it.
    A model's scores have no typing errors, so for them there is `keep_strays`.
    """
    spelling, spellings = encode_cells(table.columns["label"])
    parsed = [parse_label(text) for text in spellings]
    ids = Ids(table, remarks, by_group=for_audit)
    kept = _has_label(table, spelling, parsed, scale, remarks) & ids.are_filled

    uses = Counter[Label]()
    for label, count in zip(
        parsed, np.bincount(spelling[kept], minlength=len(parsed)), strict=True
    ):
        uses[label] += int(count)
    problems = _label_problems(+uses, scale, reject_strays=for_audit and not keep_strays)
    is_bad = kept & np.array([label in problems for label in parsed], bool)[spelling]
    for row, code in zip(table.rows(is_bad), spelling[is_bad].tolist(), strict=True):
        remarks.reject(row, f"'{spellings[code][:40]}' {problems[parsed[code]]}")
    kept &= ~is_bad
    if not kept.any():
        raise remarks.nothing_left()
    if scale is None and not keep_strays:
        _note_strays(table, spelling, parsed, uses, kept, remarks)

    index = ids.without_repeats(np.flatnonzero(kept))
    item, items = select(ids.item, ids.items, index)
    annotator, annotators = select(ids.annotator, ids.annotators, index)
    shown: dict[Label, Label] = {}
    for code in np.flatnonzero(np.bincount(spelling[index])):
        label = parsed[code]
        shown.setdefault(label, spellings[code] if isinstance(label, str) else label)
    scale = scale or infer_scale(list(shown))
    order = sorted(shown, key=scale.position if scale else str)
    codes = {label: code for code, label in enumerate(order)}
    return Judgements(
        table=table,
        index=index,
        item=item,
        annotator=annotator,
        label=np.array([codes.get(label, -1) for label in parsed], np.intp)[spelling[index]],
        items=items,
        annotators=annotators,
        labels=[shown[label] for label in order],
        scale=scale,
        positions=np.array([scale.position(x) if scale else codes[x] for x in order], float),
    )


def _has_label(
    table: Table, spelling: Codes, parsed: list[Label], scale: Scale | None, remarks: Remarks
) -> Mask:
    missing = [x == "" or (x in PLACEHOLDERS and not (scale and x in scale)) for x in parsed]
    kept: Mask = ~np.array(missing, bool)[spelling]
    if rows := table.rows(~kept):
        remarks.notes.append(
            f"{counted(len(rows), 'label')} blank or marked as missing, and not counted: "
            f"row {some(dict.fromkeys(rows))}."
        )
    bracketed = np.array([str(label).startswith(("[", "{")) for label in parsed], bool)[spelling]
    for index in np.flatnonzero(bracketed).tolist():
        if not isinstance(cell := table.columns["label"][index], str):
            remarks.reject(table.numbers[index], f"{str(cell)[:40]} is not one label. Give one.")
            kept[index] = False
    return kept


def _label_problems(
    uses: Counter[Label], scale: Scale | None, *, reject_strays: bool
) -> dict[Label, str]:
    if scale:
        problem = f"is off the scale ({scale}). Correct it, or widen the scale."
        return {label: problem for label in uses if label not in scale}
    words = {label for label in uses if isinstance(label, str)}
    advice = "Correct it, or list every label with --scale."
    if 2 * sum(uses[word] for word in words) > uses.total():
        return dict.fromkeys(uses.keys() - words, f"is a number among words. {advice}")
    problems: dict[Label, str] = dict.fromkeys(words, f"is a word among numbers. {advice}")
    # A rare number from 0 to 10 may well be meant, so it only earns a note.
    for label in stray_numbers(uses) if reject_strays else ():
        if not 0 <= float(label) <= 10:
            problems[label] = "is off the scale of the other labels. Correct it, or give --scale."
    return problems


def _note_strays(
    table: Table,
    spelling: Codes,
    parsed: list[Label],
    uses: Counter[Label],
    kept: Mask,
    remarks: Remarks,
) -> None:
    strays = stray_numbers(uses)
    found = kept & np.array([label in strays for label in parsed])[spelling]
    if found.any():
        remarks.notes.append(
            f"Counted, but perhaps off the scale: {some({parsed[c] for c in spelling[found]})} "
            f"in row {some(table.rows(found))}. Give --scale to reject them."
        )
