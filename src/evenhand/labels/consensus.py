"""Joins the annotators' labels into one an item."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.labels.arrays import Codes, Floats, divide, optional, sums
from evenhand.labels.audit_records import Audit
from evenhand.labels.columns import long_table
from evenhand.labels.dawid_skene import dawid_skene
from evenhand.labels.judgements import Judgements, check_judgements
from evenhand.labels.marks import has_lists, has_spans
from evenhand.labels.options import Method, check_between, choose
from evenhand.labels.records import Label, Record, RejectedRow
from evenhand.labels.scale import ScaleOption, parse_scale
from evenhand.labels.table import Remarks, Rows, counted, some, text_of

# Items times different labels, for the methods that weigh every label for every item.
MOST_CELLS = 50_000_000
_TIE = 1e-9
_FEW_EACH = 10


@dataclass(frozen=True, slots=True)
class ItemLabel(Record):
    item: str
    # None for a tie, and for an item that only dropped annotators rated.
    label: Label | None
    judgements: int
    # The share of the votes, or Dawid-Skene's probability. None for a mean or median.
    confidence: float | None = None
    # The standard deviation of the ratings behind a mean or median.
    spread: float | None = None
    tied: tuple[Label, ...] = ()


@dataclass(frozen=True, slots=True)
class Change(Record):
    item: str
    before: Label | None
    after: Label | None


@dataclass(frozen=True, slots=True)
class Consensus(Record):
    method: str
    items: tuple[ItemLabel, ...]
    flagged: tuple[str, ...]
    flagged_weight: float
    # The labels that differ from those with everybody at full weight. None if nobody is flagged.
    changes: tuple[Change, ...] | None
    notes: tuple[str, ...]
    rejected: tuple[RejectedRow, ...]


def consensus(
    rows: Rows,
    *,
    method: str = Method.MAJORITY,
    scale: ScaleOption = None,
    flagged: Audit | Iterable[object] = (),
    flagged_weight: float = 0.0,
    columns: Mapping[str, str] | None = None,
    annotator_columns: Sequence[str] = (),
) -> Consensus:
    """One label for each item of rows with `item`, `annotator` and `label`.

    `flagged` is an audit, or the names of annotators. Their judgements count `flagged_weight`
    times as much as others', so that 0 drops them.
    """
    chosen = choose(Method, method)
    check_between("the weight of flagged annotators", flagged_weight, 0, 1)
    table, remarks = long_table(rows, columns=columns, annotator_columns=annotator_columns)
    if has_spans(table) or has_lists(table):
        raise remarks.error(
            "a consensus needs one label a judgement, and this table has spans or sets of labels. "
            "Give each label or span a yes-no item of its own."
        )
    judgements = check_judgements(table, remarks, scale=parse_scale(scale))
    _check_method(judgements, chosen, remarks)
    names = _flagged_names(flagged, judgements, remarks)

    items = _decide(judgements, chosen, np.ones(len(judgements.item)))
    changes = None
    if names:
        weights = np.array([flagged_weight if n in names else 1.0 for n in judgements.annotators])
        before, items = items, _decide(judgements, chosen, weights[judgements.annotator])
        changes = tuple(
            Change(old.item, old.label, new.label)
            for old, new in zip(before, items, strict=True)
            if old.label != new.label
        )
    if orphans := [entry.item for entry in items if not entry.judgements]:
        remarks.notes.append(
            f"Only dropped annotators rated {counted(len(orphans), 'item')}, left without a label: "
            f"{some(orphans)}."
        )
    notes = tuple(remarks.notes)
    return Consensus(
        chosen.value, items, tuple(names), flagged_weight, changes, notes, remarks.closed()
    )


def _check_method(judgements: Judgements, method: Method, remarks: Remarks) -> None:
    labels, answers = len(judgements.labels), len(judgements.item)
    if method in (Method.MEAN, Method.MEDIAN):
        scale = judgements.require_order(f"a {method}", remarks)
        if method is Method.MEAN and scale.has_words:
            remarks.notes.append(f"The mean counts {scale} as 0 to {scale.high:g}.")
        return
    if (
        max(len(judgements.items), min(answers, len(judgements.annotators) * labels)) * labels
        > MOST_CELLS
    ):
        raise remarks.error(
            f"{labels:,} different labels are too many to vote on in a table this long. Use the "
            "mean or median, or split the table."
        )
    usual = np.median(np.bincount(judgements.annotator))
    if method is Method.DAWID_SKENE and usual < _FEW_EACH * labels:
        remarks.notes.append(
            f"Most annotators gave under {_FEW_EACH * labels} labels, which tells Dawid-Skene "
            "little about each. Its confidence will be too high; compare with the majority."
        )


def _flagged_names(
    flagged: Audit | Iterable[object], judgements: Judgements, remarks: Remarks
) -> dict[str, None]:
    if isinstance(flagged, Audit):
        flagged = flagged.flagged
    names = dict.fromkeys(map(text_of, [flagged] if isinstance(flagged, str) else flagged))
    if unknown := sorted(names.keys() - set(judgements.annotators)):
        remarks.notes.append(
            f"Flagged, but not in this table: {some(unknown)}. Check the spelling."
        )
    return {name: None for name in names if name not in unknown}


def _decide(judgements: Judgements, method: Method, weight: Floats) -> tuple[ItemLabel, ...]:
    kept = np.flatnonzero(weight)
    present, item = np.unique(judgements.item[kept], return_inverse=True)
    entries = [ItemLabel(name, None, 0) for name in judgements.items]
    if not len(kept):
        return tuple(entries)
    decide = _average if method in (Method.MEAN, Method.MEDIAN) else _vote
    counts = np.bincount(item).tolist()
    for code, count, entry in zip(
        present.tolist(), counts, decide(judgements, method, kept, item, weight[kept]), strict=True
    ):
        entries[code] = ItemLabel(judgements.items[code], entry[0], count, *entry[1:])
    return tuple(entries)


# A label, its confidence, its spread and the labels that tie.
Decision = tuple[Label | None, float | None, float | None, tuple[Label, ...]]


def _vote(
    judgements: Judgements, method: Method, kept: Codes, item: Codes, weight: Floats
) -> Iterable[Decision]:
    labels, label = judgements.labels, judgements.label[kept]
    size = int(item.max()) + 1
    votes = sums(item * len(labels) + label, weight, size * len(labels)).reshape(size, -1)
    chances = votes / votes.sum(axis=1, keepdims=True)
    if method is Method.DAWID_SKENE:
        chances = dawid_skene(item, judgements.annotator[kept], label, weight, chances)
    best = chances.max(axis=1)
    leading = chances > best[:, None] - _TIE
    winners, ties = chances.argmax(axis=1).tolist(), (leading.sum(axis=1) > 1).tolist()
    for index, confidence in enumerate(best.tolist()):
        if ties[index]:
            yield None, confidence, None, tuple(labels[c] for c in np.flatnonzero(leading[index]))
        else:
            yield labels[winners[index]], confidence, None, ()


def _average(
    judgements: Judgements, method: Method, kept: Codes, item: Codes, weight: Floats
) -> Iterable[Decision]:
    values, total = judgements.values[kept], sums(item, weight)
    mean = sums(item, weight * values) / total
    freedom = (total - sums(item, weight**2) / total) * (np.bincount(item) > 1)
    spreads = map(
        optional, np.sqrt(divide(sums(item, weight * (values - mean[item]) ** 2), freedom))
    )
    if method is Method.MEAN:
        # Rounded, so that the order of the sum does not pass for a change.
        for value, spread in zip(mean.round(12).tolist(), spreads, strict=True):
            yield value, None, spread, ()
        return

    order = np.lexsort((values, item))
    reached, half = weight[order].cumsum(), total.cumsum() - total / 2
    lows, highs = (
        [
            judgements.labels[code]
            for code in judgements.label[kept][order][np.searchsorted(reached, at)]
        ]
        for at in (half - total * 1e-6, half + total * 1e-6)
    )
    has_words = judgements.scale is not None and judgements.scale.has_words
    for low, high, spread in zip(lows, highs, spreads, strict=True):
        if low == high:
            yield low, None, spread, ()
        elif has_words:
            yield None, None, spread, (low, high)
        else:
            yield (float(low) + float(high)) / 2, None, spread, ()
