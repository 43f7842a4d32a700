"""Compares like with like: differences within the topics that both groups cover."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.coverage.differences import tested
from evenhand.coverage.measures import (
    INJUSTICES,
    LOADED_SENTENCES,
    LOADED_WORDS,
    MEASURES,
    SENTIMENT,
)
from evenhand.coverage.ratios import add_up, divide
from evenhand.coverage.records import Difference, Pair, Side
from evenhand.coverage.table import Contrast, Table, by_cluster, rounded
from evenhand.labels.arrays import Codes, Floats

# A difference in one of these that holds within topics is what a framing injustice looks like.
FRAMING_MEASURES = (LOADED_WORDS, LOADED_SENTENCES, SENTIMENT, INJUSTICES)
# A few broad topics are too few to resample, so their documents are resampled instead.
_MANY = 20


@dataclass(frozen=True, slots=True)
class Topic:
    name: str
    # Rows of the table, in each of the two groups.
    first: list[int]
    second: list[int]
    similarity: float | None = None


def topics_by_column(contrast: Contrast, names: Sequence[str]) -> list[Topic]:
    topics: dict[str, Topic] = {}
    for row in contrast.first.tolist():
        if name := names[row]:
            topics.setdefault(name.casefold(), Topic(name, [], [])).first.append(row)
    for row in contrast.second.tolist():
        if topic := topics.get(names[row].casefold()):
            topic.second.append(row)
    return [topic for topic in topics.values() if topic.second]


def within_topics(
    table: Table, contrast: Contrast, topics: Sequence[Topic], *, is_clustered: bool
) -> list[Difference]:
    """Each topic's difference, averaged with Mantel and Haenszel's weights."""
    if not topics:
        return []
    members = [
        (row, number, side)
        for number, topic in enumerate(topics)
        for side, rows in enumerate((topic.first, topic.second))
        for row in rows
    ]
    rows, topic_of, side_of = np.array(members).T
    parts = _centred(*table.parts(rows, MEASURES), topic_of, side_of)
    are_broad = len(topics) < _MANY and len(rows) >= _MANY * len(topics)
    units = [] if are_broad else [topic_of]
    if are_broad or is_clustered:
        units.append(table.cluster_of[rows])
    results = (
        tested(
            contrast.between,
            *by_cluster(*parts, clusters, side_of == 0, side_of == 1),
            comparisons=table.contrast_count,
        )
        for clusters in units
    )
    # Where clusters cut across topics, the more cautious of the two answers stands.
    return [max(answers, key=_doubt) for answers in zip(*results, strict=True)]


def _doubt(difference: Difference) -> tuple[bool, float]:
    width = np.inf if difference.high is None else difference.high - difference.estimate
    return not difference.significant, width


def _centred(
    above: Floats, below: Floats, topic_of: Codes, side_of: Codes
) -> tuple[Floats, Floats]:
    """Takes out each topic's own level, and gives both groups the same weight in it."""
    count = int(topic_of.max()) + 1
    cell_of = 2 * topic_of + side_of
    sizes = add_up(below, cell_of, 2 * count)
    first, second = sizes[0::2], sizes[1::2]
    level = divide(add_up(above, topic_of, count), first + second)
    weights = divide(divide(2 * first * second, first + second)[topic_of], sizes[cell_of])
    return weights * (above - level[topic_of] * below), weights * below


def pairs(
    table: Table, contrast: Contrast, topics: Sequence[Topic], ids: Sequence[str]
) -> Iterator[Pair]:
    def side(group: str, rows: list[int]) -> Side:
        above, below = table.parts(np.array(rows), (LOADED_WORDS, SENTIMENT))
        loaded, sentiment = divide(above.sum(axis=0), below.sum(axis=0), np.nan)
        documents = tuple(ids[row] for row in rows)
        return Side(group, documents, rounded(100 * loaded), rounded(sentiment), tuple(rows))

    first, second = contrast.between
    for topic in topics:
        sides = (side(first, topic.first), side(second, topic.second))
        yield Pair(topic.name, topic.similarity, sides)
