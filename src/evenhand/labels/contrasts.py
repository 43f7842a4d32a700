"""Sets each rating beside the same annotator's rating of its twin."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from evenhand.labels.arrays import Codes, Floats, encode, means
from evenhand.labels.judgements import Judgements
from evenhand.labels.table import Remarks, counted, some

MOST_GROUPS = 100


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


def group_names(judgements: Judgements) -> list[str]:
    """Each judgement's group, in the spelling that the table uses first."""
    spellings: dict[str, str] = {}
    return [spellings.setdefault(name.casefold(), name) for name in judgements.cells("group")]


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

    cells_of = defaultdict(list)
    for index, code in enumerate(group[source].tolist()):
        cells_of[groups[code]].append(index)
    cells = {name: np.array(indexes) for name, indexes in cells_of.items()}
    contrasts = []
    for names in combinations(sorted(cells, key=str.casefold), 2):
        left, right = (sitting[earliest[cells[name]]] for name in names)
        _, in_left, in_right = np.intersect1d(left, right, assume_unique=True, return_indices=True)
        one, other = cells[names[0]][in_left], cells[names[1]][in_right]
        if len(one):
            contrasts.append(
                Contrast(
                    groups=names,
                    annotator=judgements.annotator[source[one]],
                    pair=pair[source[one]],
                    first=rating[one],
                    second=rating[other],
                    first_judgement=source[one],
                    second_judgement=source[other],
                )
            )
    if not contrasts:
        raise remarks.error(
            "no annotator rated both halves of any pair. An item and its twin need the same value "
            "under 'pair', and different values under 'group'."
        )
    return contrasts
