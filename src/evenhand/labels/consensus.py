"""Joins the annotators' labels into one an item."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, repeat

import numpy as np

from evenhand.errors import SettingsError
from evenhand.labels.arrays import Codes, Floats, divide, optional, select, sums
from evenhand.labels.audit_records import Audit
from evenhand.labels.columns import long_table
from evenhand.labels.consensus_records import Change, Consensus, ItemLabel
from evenhand.labels.dawid_skene import dawid_skene
from evenhand.labels.judgements import Judgements, check_judgements
from evenhand.labels.mark_consensus import vote_on_marks
from evenhand.labels.marks import has_lists, has_spans, read_marks, spellings
from evenhand.labels.options import Method, check_between, choose
from evenhand.labels.records import Label
from evenhand.labels.scale import ScaleOption, parse_scale
from evenhand.labels.table import Remarks, Rows, some, text_of
from evenhand.text.names import counted

__all__ = ["Consensus", "ItemLabel", "consensus"]

# Items times different labels, for the methods that weigh every label for every item.
MOST_CELLS = 50_000_000
_TIE = 1e-9
_FEW_EACH = 10


@dataclass(frozen=True)
class _Ballot:
    """The judgements that count. `item` and `weight` go with `kept`, and `item` indexes `names`."""

    judgements: Judgements
    method: Method
    kept: Codes
    item: Codes
    names: list[str]
    weight: Floats


def consensus(
    rows: Rows,
    *,
    method: str = Method.MAJORITY,
    scale: ScaleOption = None,
    multi_label: bool = False,
    flagged: Audit | Iterable[object] = (),
    flagged_weight: float = 0.0,
    columns: Mapping[str, str] | None = None,
    annotator_columns: Sequence[str] = (),
) -> Consensus:
    """One label for each item of rows with `item`, `annotator` and `label`.

    With `start` and `end`, or with `multi_label`, an item gets each span or label that most gave.
    `flagged` is an audit, or the names of annotators. Their judgements count `flagged_weight`
    times as much as others', so that 0 drops them.
    """
    chosen = choose(Method, method)
    check_between("the weight of flagged annotators", flagged_weight, 0, 1)
    table, remarks = long_table(rows, columns=columns, annotator_columns=annotator_columns)
    decide: Callable[[Floats], tuple[ItemLabel, ...]]
    if multi_label or has_spans(table) or has_lists(table):
        if chosen is not Method.MAJORITY:
            raise SettingsError(f"spans and sets of labels have no {chosen}. Use the majority.")
        marks = read_marks(table, remarks, parse_scale(scale))
        annotators = list(dict.fromkeys(annotator for _, annotator in marks.found))
        decide = partial(vote_on_marks, marks, spellings(table), annotators)
    else:
        judgements = check_judgements(table, remarks, scale=parse_scale(scale))
        _check_method(judgements, chosen, remarks)
        annotators, decide = judgements.annotators, partial(_decide, judgements, chosen)
    names = _flagged_names(flagged, annotators, remarks)

    items = decide(np.ones(len(annotators)))
    changes = None
    if names:
        weights = np.array([flagged_weight if name in names else 1.0 for name in annotators])
        before, items = items, decide(weights)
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
    flagged: Audit | Iterable[object], annotators: list[str], remarks: Remarks
) -> dict[str, None]:
    if isinstance(flagged, Audit):
        flagged = flagged.flagged
    names = dict.fromkeys(map(text_of, [flagged] if isinstance(flagged, str) else flagged))
    if unknown := sorted(names.keys() - set(annotators)):
        remarks.notes.append(
            f"Flagged, but not in this table: {some(unknown)}. Check the spelling."
        )
    return {name: None for name in names if name not in unknown}


def _decide(judgements: Judgements, method: Method, weights: Floats) -> tuple[ItemLabel, ...]:
    weight = weights[judgements.annotator]
    kept = np.flatnonzero(weight)
    item, names = select(judgements.item, judgements.items, kept)
    decide = _average if method in (Method.MEAN, Method.MEDIAN) else _vote
    ballot = _Ballot(judgements, method, kept, item, names, weight[kept])
    entries = tuple(decide(ballot)) if names else ()
    if len(entries) == len(judgements.items):
        return entries
    found = dict(zip(names, entries, strict=True))
    return tuple(found.get(name) or ItemLabel(name, None, 0) for name in judgements.items)


def _vote(ballot: _Ballot) -> Iterator[ItemLabel]:
    judgements, item, size = ballot.judgements, ballot.item, len(ballot.names)
    labels, label = judgements.labels, judgements.label[ballot.kept]
    votes = sums(label * size + item, ballot.weight, len(labels) * size).reshape(-1, size)
    chances = votes / votes.sum(axis=0)
    if ballot.method is Method.DAWID_SKENE:
        chances = dawid_skene(
            item, judgements.annotator[ballot.kept], label, ballot.weight, chances
        )
    best = chances.max(axis=0)
    leading = chances > best - _TIE
    winners: list[Label | None] = [labels[code] for code in chances.argmax(axis=0).tolist()]
    ties: list[tuple[Label, ...]] = [()] * size
    for index in np.flatnonzero(leading.sum(axis=0) > 1).tolist():
        winners[index], ties[index] = None, tuple(compress(labels, leading[:, index]))
    counts = np.bincount(item).tolist()
    return map(ItemLabel, ballot.names, winners, counts, best.tolist(), repeat(None), ties)


def _average(ballot: _Ballot) -> Iterator[ItemLabel]:
    item, weight, counts = ballot.item, ballot.weight, np.bincount(ballot.item)
    values, total = ballot.judgements.values[ballot.kept], sums(item, weight)
    mean = sums(item, weight * values) / total
    freedom = (total - sums(item, weight**2) / total) * (counts > 1)
    spreads = np.sqrt(divide(sums(item, weight * (values - mean[item]) ** 2), freedom))
    # A mean is rounded, so that the order of the sum does not pass for a change.
    middles = (
        zip(mean.round(12).tolist(), repeat(()))
        if ballot.method is Method.MEAN
        else _medians(ballot)
    )
    for name, (label, tied), count, spread in zip(
        ballot.names, middles, counts.tolist(), spreads, strict=True
    ):
        yield ItemLabel(name, label, count, spread=optional(spread), tied=tied)


def _medians(ballot: _Ballot) -> Iterator[tuple[Label | None, tuple[Label, ...]]]:
    """Between two numbers lies their mean. Two words tie."""
    judgements, total = ballot.judgements, sums(ballot.item, ballot.weight)
    label = judgements.label[ballot.kept]
    order = np.lexsort((label, ballot.item))
    reached, half = ballot.weight[order].cumsum(), total.cumsum() - total / 2
    lows, highs = (
        label[order][np.searchsorted(reached, half + total * nudge)] for nudge in (-1e-6, 1e-6)
    )
    has_words = judgements.scale is not None and judgements.scale.has_words
    for codes in zip(lows.tolist(), highs.tolist(), strict=True):
        low, high = (judgements.labels[code] for code in codes)
        if low == high:
            yield low, ()
        else:
            yield (None, (low, high)) if has_words else ((float(low) + float(high)) / 2, ())
