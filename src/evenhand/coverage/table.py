"""The tally as arrays, and the groups in it that are large enough to compare."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from evenhand.coverage.measures import COUNTS, MEASURES, PLACE, Measure
from evenhand.coverage.ratios import Sums, add_up, combine
from evenhand.coverage.records import THE_REST, Rate
from evenhand.coverage.tally import Tally
from evenhand.labels.arrays import Codes, Floats, Mask

# With more groups than this, every two of them would be too many tests to survive correction.
MOST_COMPARED_IN_PAIRS = 6


@dataclass(frozen=True)
class Contrast:
    between: tuple[str, str]
    # Rows of the table.
    first: Codes
    second: Codes


def rounded(value: float, least: float = -np.inf, most: float = np.inf) -> float | None:
    return None if np.isnan(value) else round(min(max(float(value), least), most), 6) + 0.0


def by_cluster(above: Floats, below: Floats, clusters: Codes, *sides: Mask) -> list[Sums]:
    """Each side's rows, summed over the same clusters."""
    names, places = np.unique(clusters, return_inverse=True)
    return [
        Sums(*(add_up(part[side], places[side], len(names)) for part in (above, below)))
        for side in sides
    ]


class Table:
    def __init__(self, tally: Tally, places: Sequence[int]) -> None:
        self.counts = np.asarray(tally.counts).reshape(-1, len(COUNTS))
        self.cluster_of = np.asarray(tally.cluster_of, np.intp)
        self.day_of = np.asarray(tally.day_of, np.intp)
        group_of = np.asarray(tally.group_of)
        self.rows = {tally.groups[at].name: np.flatnonzero(group_of == at) for at in places}

    def contrasts(self) -> Iterator[Contrast]:
        rows = self.rows
        if len(rows) <= MOST_COMPARED_IN_PAIRS:
            yield from (Contrast((a, b), rows[a], rows[b]) for a, b in combinations(rows, 2))
            return
        for name in rows:
            rest = np.concatenate([rows[other] for other in rows if other != name])
            yield Contrast((name, THE_REST), rows[name], rest)

    @property
    def contrast_count(self) -> int:
        count = len(self.rows)
        return count * (count - 1) // 2 if count <= MOST_COMPARED_IN_PAIRS else count

    def parts(self, rows: Codes, measures: Sequence[Measure]) -> tuple[Floats, Floats]:
        """What stands above and below the line in each of these rows."""
        counts = self.counts[rows]
        above = counts[:, [PLACE[measure.name] for measure in measures]].astype(float)
        below = counts[:, [PLACE[measure.per] for measure in measures]].astype(float)
        return above * (below > 0), below

    def sums(self, measures: Sequence[Measure], *sides: Codes) -> list[Sums]:
        rows = np.concatenate(sides)
        side_of = np.repeat(np.arange(len(sides)), [len(side) for side in sides])
        masks = (side_of == side for side in range(len(sides)))
        return by_cluster(*self.parts(rows, measures), self.cluster_of[rows], *masks)

    def rates(self, rows: Codes, measures: Sequence[Measure] = MEASURES) -> dict[str, Rate]:
        (sums,) = self.sums(measures, rows)
        found = combine([(1, sums)])
        columns = (found.value, found.margin, sums.above.sum(axis=0), sums.below.sum(axis=0))
        return {
            m.name: Rate(
                rounded(m.scale * value) or 0.0,
                rounded(m.scale * (value - margin), m.least),
                rounded(m.scale * (value + margin), most=max(m.most, m.scale * value)),
                int(count),
                int(out_of),
            )
            for m, value, margin, count, out_of in zip(measures, *columns, strict=True)
            if out_of
        }
