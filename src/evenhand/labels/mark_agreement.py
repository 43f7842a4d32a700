"""Agreement on spans and on sets of labels.

Each label is a yes-no question about each unit: a word, or the whole item. The questions' observed
and expected disagreements are summed, so nested and overlapping spans need no special case.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from evenhand.labels.agreement_records import Agreement, DisputedItem, LabelAgreement
from evenhand.labels.annotator_pairs import compare_pairs, only_pair_kappa
from evenhand.labels.arrays import Codes, Floats, divide, encode, rows_by_code
from evenhand.labels.bootstrap import Statistic, estimate
from evenhand.labels.coefficients import Counts, beyond_chance
from evenhand.labels.marks import Mark, Marks
from evenhand.labels.records import Estimate, Label, undefined
from evenhand.labels.table import Remarks, some
from evenhand.text.tokens import tokenize

_NO_TEXT = undefined("Counting words needs each item's whole text, in a 'text' column.")
_NO_MARKS = "Nobody marked anything on the shared items."

# A unit's number within its item, and the code of a label that it carries.
Tick = tuple[int, int]


@dataclass(frozen=True)
class _Tally:
    """One row a shared item. The matrices have one column a label."""

    raters: Floats
    units: Floats
    ticks: Counts
    # Pairs of annotators in which one ticked a unit and the other did not.
    clashes: Counts

    def alpha(self, labels: slice = slice(None)) -> Statistic:
        ticks, within = (
            self.ticks[:, labels].T,
            self.clashes[:, labels].sum(axis=1) / (self.raters - 1),
        )

        def statistic(drawn: Floats) -> Floats:
            size, yes = (self.raters * self.units) @ drawn, ticks @ drawn
            return beyond_chance(within @ drawn, divide((yes * (size - yes)).sum(axis=0), size - 1))

        return statistic

    def disagreement(self, drawn: Floats) -> Floats:
        clashing = 2 * self.clashes.sum(axis=1) / (self.raters * (self.raters - 1))
        return divide(clashing @ drawn, self.units @ drawn)

    def raw(self, drawn: Floats) -> Floats:
        return 1 - self.disagreement(drawn) / max(int(self.ticks.shape[1]), 1)

    def fleiss(self, drawn: Floats) -> Floats:
        yes = divide(self.ticks.T @ (drawn / self.raters[:, None]), self.units @ drawn)
        return beyond_chance(self.disagreement(drawn), (2 * yes * (1 - yes)).sum(axis=0))

    def f1(self, drawn: Floats) -> Floats:
        """Over every two annotators, the share of one's ticks that the other has too."""
        chances = self.ticks.sum(axis=1) * (self.raters - 1)
        return 1 - divide(self.clashes.sum(axis=1) @ drawn, chances @ drawn)


def agree_on_marks(marks: Marks, remarks: Remarks, disputed: int) -> Agreement:
    item, items = encode(key[0] for key in marks.found)
    annotator, annotators = encode(key[1] for key in marks.found)
    sheets = list(marks.found.values())
    labels = sorted({mark.label for sheet in sheets for mark in sheet}, key=str)
    codes = {label: code for code, label in enumerate(labels)}
    shared = [rows for rows in rows_by_code(item, len(items)) if len(rows) > 1]
    size = len(shared)

    exact = [{((m.start, m.end), codes[m.label]) for m in sheet} for sheet in sheets]
    whole = _tally(shared, exact, np.ones(len(sheets)), len(labels))
    lacking = [items[item[rows[0]]] for rows in shared if items[item[rows[0]]] not in marks.texts]
    can_count = not (marks.are_spans and lacking)
    if not can_count and len(lacking) < size:
        remarks.notes.append(f"The whole text is missing for item {some(lacking)}.")
    ticks, units = _ticks(marks, codes)
    tally = _tally(shared, ticks, units, len(labels))

    def figure(statistic: Statistic, size: int = size, reason: str = "") -> Estimate:
        reason = reason or "No label is given on some shared units and withheld on others."
        return estimate(statistic, size, if_undefined=reason) if can_count else _NO_TEXT

    def compare(first: Codes, second: Codes) -> tuple[Estimate, Estimate, None]:
        both = _tally(np.stack([first, second], axis=1), ticks, units, len(labels))
        sides = (
            _tally(rows[:, None], ticks, units, len(labels)).ticks.T for rows in (first, second)
        )
        return figure(both.raw, len(first)), figure(_cohen(both, *sides), len(first)), None

    pairs = compare_pairs(item, annotator, annotators, compare, remarks)
    uses = Counter(mark.label for sheet in sheets for mark in sheet)
    return Agreement(
        items=len(items),
        annotators=len(annotators),
        judgements=len(sheets),
        shared_items=size,
        level="nominal",
        unit="word" if marks.are_spans else "item",
        alpha=figure(tally.alpha()),
        fleiss_kappa=figure(tally.fleiss),
        cohen_kappa=only_pair_kappa(pairs),
        raw_agreement=figure(tally.raw),
        span_f1=estimate(whole.f1, size, if_undefined=_NO_MARKS) if marks.are_spans else None,
        word_f1=figure(tally.f1, reason=_NO_MARKS) if marks.are_spans else None,
        by_label=tuple(
            LabelAgreement(label, uses[label], figure(tally.alpha(slice(code, code + 1))))
            for label, code in codes.items()
        ),
        annotator_pairs=pairs,
        disputed=_most_disputed(marks, shared, tally if can_count else whole, disputed),
    )


def _ticks(marks: Marks, codes: dict[Label, int]) -> tuple[list[set[Tick]], Floats]:
    """For each judgement, its ticks and its item's number of units. Any overlap ticks a word."""
    if not marks.are_spans:
        ticks = [{(0, codes[mark.label]) for mark in sheet} for sheet in marks.found.values()]
        return ticks, np.ones(len(ticks))
    edges = {}
    for item, text in marks.texts.items():
        words = [token for token in tokenize(text) if token.text[0].isalnum()]
        edges[item] = [word.start for word in words], [word.end for word in words]
    ticks, units = [], []
    for (item, _), sheet in marks.found.items():
        starts, ends = edges.get(item, ([], []))
        ticks.append(
            {
                (word, codes[label])
                for label, start, end in sheet
                for word in range(bisect_right(ends, start or 0), bisect_left(starts, end or 0))
            }
        )
        units.append(len(starts))
    return ticks, np.array(units, float)


def _tally(
    items: Iterable[Codes],
    ticks: Sequence[Iterable[tuple[object, int]]],
    units: Floats,
    labels: int,
) -> _Tally:
    raters, sizes, cells = [], [], []
    for index, rows in enumerate(items):
        raters.append(len(rows))
        sizes.append(units[rows[0]])
        votes = Counter(tick for row in rows for tick in ticks[row])
        cells += [(index, tick[1], yes, yes * (len(rows) - yes)) for tick, yes in votes.items()]
    item, label, yes, clashes = np.array(cells, np.intp).reshape(-1, 4).T
    ticked, clashing = (
        csr_array((values * 1.0, (item, label)), shape=(len(raters), labels))
        for values in (yes, clashes)
    )
    return _Tally(np.array(raters, float), np.array(sizes, float), ticked, clashing)


def _cohen(both: _Tally, first: Counts, second: Counts) -> Statistic:
    def statistic(drawn: Floats) -> Floats:
        one, other = (divide(side @ drawn, both.units @ drawn) for side in (first, second))
        return beyond_chance(both.disagreement(drawn), (one + other - 2 * one * other).sum(axis=0))

    return statistic


def _most_disputed(
    marks: Marks, shared: list[Codes], tally: _Tally, most: int
) -> tuple[DisputedItem, ...]:
    keys, clashes = list(marks.found), tally.clashes.sum(axis=1)
    apart = divide(clashes, tally.ticks.sum(axis=1) * (tally.raters - 1), otherwise=0.0)
    found = []
    for index in np.lexsort((-clashes, -apart))[: min(most, np.count_nonzero(apart))]:
        item = keys[shared[index][0]][0]
        text = marks.texts.get(item)
        votes = Counter(_name(m, text) for row in shared[index] for m in marks.found[keys[row]])
        found.append(
            DisputedItem(
                item, float(apart[index]), len(shared[index]), dict(votes.most_common()), text
            )
        )
    return tuple(found)


def _name(mark: Mark, text: str | None) -> str:
    if mark.start is None:
        return str(mark.label)
    words = f" “{text[mark.start : mark.end]}”" if text else ""
    return f"{mark.label} {mark.start}-{mark.end}{words}"
