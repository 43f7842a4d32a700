"""Sets each rating beside the same annotator's rating of its twin."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from evenhand.labels.arrays import Codes, Floats, encode, means, rows_by_code
from evenhand.labels.judgements import Judgements
from evenhand.labels.table import Remarks, plain, some
from evenhand.text.names import counted

MOST_GROUPS = 100
# A group with this many times fewer ratings than the largest may be a typing error.
_RARE = 20


@dataclass(frozen=True)
class Contrast:
    """Two groups. Each array has one entry for each pair that an annotator rated for both."""

    groups: tuple[str, str]
    annotator: Codes
    pair: Codes
    first: Floats
    second: Floats
    # The judgements behind the two ratings. Of several that were averaged, the earliest.
    first_judgement: Codes
    second_judgement: Codes

    @property
    def difference(self) -> Floats:
        return self.first - self.second


@dataclass(frozen=True)
class _Cells:
    sitting: Codes
    pair: Codes
    rating: Floats
    source: Codes


def group_names(judgements: Judgements) -> list[str]:
    """Each judgement's group, in the spelling that the table uses first."""
    cells, firsts = judgements.cells("group"), dict[str, str]()
    names = {cell: firsts.setdefault(plain(cell), cell) for cell in dict.fromkeys(cells)}
    return [names[cell] for cell in cells]


def find_contrasts(judgements: Judgements, remarks: Remarks) -> list[Contrast]:
    pair, pairs = encode(judgements.cells("pair"))
    group, groups = encode(group_names(judgements))
    if len(groups) > MOST_GROUPS:
        raise remarks.error(
            f"the group column has {len(groups):,} values, and the limit is {MOST_GROUPS}. It "
            "should hold the identity that an item names, such as 'women'."
        )
    has_pair = np.array([bool(name) for name in pairs])[pair]
    has_group = np.array([bool(name) for name in groups])[group]
    for index in np.flatnonzero(has_pair & ~has_group).tolist():
        problem = f"pair '{pairs[pair[index]]}' has no group. Fill it in, or leave the pair blank."
        remarks.reject(judgements.row(index), problem)
    uses = np.bincount(group, has_pair & has_group)
    if len(rare := np.flatnonzero(has_pair & has_group & (uses[group] * _RARE < uses.max()))):
        names = some(dict.fromkeys(groups[code] for code in group[rare]))
        rows = some(map(judgements.row, rare.tolist()))
        remarks.notes.append(f"Check the spelling of the rare group {names}: row {rows}.")

    # A sitting is one annotator on one pair, and a cell is one group within a sitting.
    twins = np.flatnonzero(has_pair & has_group)
    _, sitting = np.unique(
        judgements.annotator[twins] * len(pairs) + pair[twins], return_inverse=True
    )
    _, earliest, cell = np.unique(
        sitting * len(groups) + group[twins], return_index=True, return_inverse=True
    )
    rating, source = means(cell, judgements.values[twins]), twins[earliest]
    is_half = np.bincount(sitting[earliest])[sitting] == 1
    for index in twins[is_half].tolist():
        remarks.reject(
            judgements.row(index),
            f"'{judgements.annotators[judgements.annotator[index]]}' rated pair "
            f"'{pairs[pair[index]]}' for '{groups[group[index]]}' only, so its other half is "
            "missing. Add the twin's rating, or leave the pair blank.",
        )
    if len(extra := np.setdiff1d(twins[~is_half], source)):
        remarks.notes.append(
            f"{counted(len(extra), 'rating')} shared an annotator, pair and group with an earlier "
            f"one, and their mean is used: row {some(map(judgements.row, extra.tolist()))}."
        )

    cells = _Cells(sitting[earliest], pair[source], rating, source)
    contrasts = list(_match(judgements, cells, group[source], groups))
    if not contrasts:
        raise remarks.error(
            "no annotator rated both halves of any pair. An item and its twin need the same value "
            "under 'pair', and different values under 'group'."
        )
    return contrasts


def _match(
    judgements: Judgements, cells: _Cells, group: Codes, groups: list[str]
) -> Iterator[Contrast]:
    of_group = dict(zip(groups, rows_by_code(group, len(groups)), strict=True))
    for names in combinations(sorted(groups, key=str.casefold), 2):
        left, right = of_group[names[0]], of_group[names[1]]
        _, in_left, in_right = np.intersect1d(
            cells.sitting[left], cells.sitting[right], assume_unique=True, return_indices=True
        )
        one, other = left[in_left], right[in_right]
        if len(one):
            yield Contrast(
                groups=names,
                annotator=judgements.annotator[cells.source[one]],
                pair=cells.pair[one],
                first=cells.rating[one],
                second=cells.rating[other],
                first_judgement=cells.source[one],
                second_judgement=cells.source[other],
            )
