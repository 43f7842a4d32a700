"""Measures how far annotators agree."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from evenhand.errors import SettingsError
from evenhand.labels import coefficients
from evenhand.labels.agreement_records import Agreement, DisputedItem
from evenhand.labels.annotator_pairs import compare_pairs, only_pair_kappa
from evenhand.labels.arrays import Codes, Floats, divide
from evenhand.labels.bootstrap import estimate
from evenhand.labels.columns import long_table
from evenhand.labels.judgements import Judgements, check_judgements
from evenhand.labels.mark_agreement import agree_on_marks
from evenhand.labels.marks import has_lists, has_spans, read_marks
from evenhand.labels.options import Level, check_between, choose
from evenhand.labels.records import Estimate
from evenhand.labels.scale import ScaleOption, parse_scale
from evenhand.labels.table import Remarks, Rows, some, text_of

MOST_RATIO_LABELS = 5_000
_DOMINANT_SHARE = 0.9
_FEW_ITEMS = 20


def agree(
    rows: Rows,
    *,
    level: str = Level.NOMINAL,
    scale: ScaleOption = None,
    multi_label: bool = False,
    disputed: int = 10,
    columns: Mapping[str, str] | None = None,
    annotator_columns: Sequence[str] = (),
) -> Agreement:
    """Agreement on rows with `item`, `annotator` and `label`; for spans also `start` and `end`.

    `multi_label` lets an annotator give an item several labels. `disputed` is how many of the
    most disputed items to list.
    """
    chosen, allowed = choose(Level, level), parse_scale(scale)
    check_between("the number of disputed items", disputed, 0, 10**9)
    table, remarks = long_table(rows, columns=columns, annotator_columns=annotator_columns)
    if multi_label or has_spans(table) or has_lists(table):
        if chosen is not Level.NOMINAL:
            raise SettingsError(f"spans and sets of labels have no {chosen} level. Use nominal.")
        result = agree_on_marks(read_marks(table, remarks, allowed), remarks, disputed)
    else:
        result = _agree(check_judgements(table, remarks, scale=allowed), remarks, chosen, disputed)
    if 1 < result.shared_items < _FEW_ITEMS:
        remarks.notes.append(
            f"With {result.shared_items} shared items, the intervals are likely to be too narrow."
        )
    return replace(result, notes=tuple(remarks.notes), rejected=remarks.closed())


def _agree(judgements: Judgements, remarks: Remarks, level: Level, disputed: int) -> Agreement:
    _check_level(judgements, level, remarks)
    item, label, positions = judgements.item, judgements.label, judgements.positions
    counts = coefficients.count_labels(item, label, (len(judgements.items), len(positions)))
    shared = np.flatnonzero(counts.sum(axis=1) > 1)
    counts, size = counts[shared], len(shared)
    _note_on_labels(judgements, counts, level, remarks)

    def compare(first: Codes, second: Codes) -> tuple[Estimate, Estimate, Estimate | None]:
        one, other, weights = _merged(label[first], label[second])
        same = (one == other) * 1.0
        return (
            estimate(lambda drawn: divide(same @ drawn, drawn.sum(axis=0)), weights),
            estimate(coefficients.cohen_kappa(one, other), weights),
            None
            if level is Level.NOMINAL
            else estimate(coefficients.cohen_kappa(one, other, positions), weights),
        )

    pairs = compare_pairs(item, judgements.annotator, judgements.annotators, compare, remarks)
    return Agreement(
        items=len(judgements.items),
        annotators=len(judgements.annotators),
        judgements=len(item),
        shared_items=size,
        level=level.value,
        unit="item",
        alpha=estimate(coefficients.krippendorff_alpha(counts, level, positions), size),
        fleiss_kappa=estimate(coefficients.fleiss_kappa(counts), size),
        cohen_kappa=only_pair_kappa(pairs),
        weighted_kappa=pairs[0].weighted_kappa if len(pairs) == 1 else None,
        raw_agreement=estimate(coefficients.raw_agreement(counts), size),
        annotator_pairs=pairs,
        disputed=_most_disputed(judgements, counts, shared, level, disputed),
    )


def _merged(first: Codes, second: Codes) -> tuple[Codes, Codes, Floats]:
    """Each combination of two labels once, with the number of items that have it."""
    base = int(second.max(initial=0)) + 1
    combinations, counts = np.unique(first * base + second, return_counts=True)
    return combinations // base, combinations % base, counts.astype(float)


def _check_level(judgements: Judgements, level: Level, remarks: Remarks) -> None:
    if level is Level.NOMINAL:
        return
    scale = judgements.require_order(f"the {level} level", remarks)
    if level is Level.RATIO and (scale.has_words or judgements.positions[0] < 0):
        row = judgements.row(int(np.argmin(judgements.label)))
        raise remarks.error(
            f"row {row} has '{judgements.labels[0]}', and the ratio level needs numbers from 0 up. "
            "Use the interval level."
        )
    if level is Level.RATIO and len(judgements.labels) > MOST_RATIO_LABELS:
        raise remarks.error(
            f"the ratio level takes up to {MOST_RATIO_LABELS:,} different numbers. Round them."
        )


def _note_on_labels(
    judgements: Judgements, counts: coefficients.Counts, level: Level, remarks: Remarks
) -> None:
    totals, labels = counts.sum(axis=0), judgements.labels
    if totals.any() and _DOMINANT_SHARE <= totals.max() / totals.sum() < 1:
        top = int(totals.argmax())
        remarks.notes.append(
            f"{totals[top] / totals.sum():.1%} of the labels are '{labels[top]}', so raw agreement "
            "is high by chance. Alpha and kappa turn on the rare label: "
            f"{some(labels[code] for code in np.flatnonzero(totals) if code != top)}."
        )
    if level is Level.NOMINAL and len(labels) > 3 and not isinstance(labels[0], str):
        remarks.notes.append(
            "At the nominal level a near miss counts as a full disagreement. If these numbers are "
            "ratings, use the ordinal or interval level."
        )
    if level is Level.NOMINAL and (joined := [x for x in labels if set(str(x)) & set("|;")]):
        remarks.notes.append(f"{some(joined)} count as one label each. See --multi-label.")


def _most_disputed(
    judgements: Judgements, counts: coefficients.Counts, shared: Codes, level: Level, most: int
) -> tuple[DisputedItem, ...]:
    raters, positions = counts.sum(axis=1), judgements.positions
    apart = 1 - coefficients.agreeing_share(counts)
    if level is not Level.NOMINAL and len(positions) > 1:
        # The root mean square of the differences between annotators, as a share of the range.
        places = (positions - positions[0]) / np.ptp(positions)
        squares = raters * (counts @ places**2) - (counts @ places) ** 2
        apart = (apart > 0) * np.sqrt(2 * np.maximum(squares, 0) / (raters * (raters - 1)))
    first_row = judgements.index[np.unique(judgements.item, return_index=True)[1]]
    texts = judgements.table.columns.get("text")
    found = []
    for index in np.lexsort((-raters, -apart.round(12)))[: min(most, np.count_nonzero(apart))]:
        cells = slice(*counts.indptr[index : index + 2])
        votes = zip(counts.indices[cells], counts.data[cells], strict=True)
        found.append(
            DisputedItem(
                item=judgements.items[shared[index]],
                disagreement=float(apart[index]),
                annotators=int(raters[index]),
                votes={str(judgements.labels[code]): int(count) for code, count in votes},
                text=(text_of(texts[first_row[shared[index]]]) or None) if texts else None,
            )
        )
    return tuple(found)
