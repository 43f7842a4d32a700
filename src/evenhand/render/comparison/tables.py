"""A comparison as CSV: its documents, its differences and what it left out."""

import csv
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TextIO

from evenhand.coverage.measures import BY_NAME, COUNTS
from evenhand.coverage.notes import REASONS
from evenhand.coverage.records import Comparison
from evenhand.render.escape import for_spreadsheet


def _write(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(stream)
    writer.writerow(header)
    writer.writerows(map(for_spreadsheet, row) for row in rows)


def write_documents(result: Comparison, stream: TextIO) -> None:
    """A row for each document in each of its groups. Every rate is one column over another."""
    tally, width = result.tally, len(COUNTS)
    compared = {group.name for group in result.groups}
    topics = tally.topics if tally.question.pair_by else [""] * len(tally.ids)
    if tally.question.pair_by_meaning:
        for pair in result.pairs or ():
            name = f"{pair.topic} of {' and '.join(side.group for side in pair.sides)}"
            for row in (row for side in pair.sides for row in side.rows):
                topics[row] = f"{topics[row]}; {name}".removeprefix("; ")
    rows = (
        [
            *(document, group, tally.cluster_names[row] or tally.cluster_of[row] + 1, topics[row]),
            date.fromordinal(day) if (day := tally.day_of[row]) else "",
            *tally.counts[row * width : (row + 1) * width],
        ]
        for row, document in enumerate(tally.ids)
        if (group := tally.groups[tally.group_of[row]].name) in compared
    )
    _write(stream, ("id", "group", "cluster", "topic", "date", *COUNTS), rows)


def write_differences(result: Comparison, stream: TextIO) -> None:
    families = {
        "overall": result.differences,
        "within-topics": result.within_topics or (),
        "validated": result.validation.differences if result.validation else (),
    }
    header = ("analysis", "measure", "unit", "first", "second", "estimate", "low", "high")
    rows = (
        [
            *(family, d.measure, BY_NAME[d.measure].unit, *d.between, d.estimate, d.low, d.high),
            *(d.p_value, d.corrected_p_value, str(d.significant).lower()),
        ]
        for family, differences in families.items()
        for d in differences
    )
    _write(stream, (*header, "p_value", "corrected_p_value", "significant"), rows)


def write_left_out(result: Comparison, stream: TextIO) -> None:
    rows = (
        (one.document, one.what, one.count, one.reason, f"They {REASONS[one.reason]}.", one.detail)
        for one in result.left_out
    )
    _write(stream, ("id", "what", "count", "reason", "explanation", "detail"), rows)
