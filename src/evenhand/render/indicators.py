"""Indicators, matches and an index's figures, for terminals and as tables."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any, TextIO

from evenhand.render.escape import for_spreadsheet, for_terminal
from evenhand.slant.index import Match
from evenhand.slant.index_stats import IndexStats
from evenhand.slant.indicator import CATEGORIES
from evenhand.text.records import safe_json


def match_rows(matches: Iterable[Match]) -> list[dict[str, Any]]:
    return [
        {**asdict(match.indicator), "similarity": round(match.similarity, 4)} for match in matches
    ]


def write_rows(rows: Sequence[Mapping[str, Any]], form: str, stream: TextIO) -> None:
    """`form` is json, jsonl, csv or tsv."""
    if form == "json":
        print(safe_json(json.dumps(rows, ensure_ascii=False, indent=2)), file=stream)
    elif form == "jsonl":
        stream.writelines(f"{safe_json(json.dumps(row, ensure_ascii=False))}\n" for row in rows)
    else:
        writer = csv.writer(stream, delimiter="\t" if form == "tsv" else ",", lineterminator="\n")
        writer.writerow(rows[0])
        writer.writerows(map(for_spreadsheet, row.values()) for row in rows)


def match_lines(matches: Sequence[Match]) -> Iterator[str]:
    width = max(len(match.indicator.label) for match in matches)
    for match in matches:
        found = match.indicator
        line = f"{match.similarity:5.2f}  {found.label:{width}}  {found.text} ({found.category})"
        yield for_terminal(line)


def stats_lines(stats: IndexStats) -> Iterator[str]:
    yield for_terminal(f"Indicators: {stats.indicators:,}")
    yield for_terminal(f"Embedding model: {stats.embedding_model}")
    yield ""
    short_names = (category.partition("-")[0] for category in CATEGORIES)
    table = [["label", "all", "share", *short_names, "weight", "confidence"]]
    table += [
        [
            for_terminal(row.label),
            f"{row.indicators:,}",
            f"{row.indicators / stats.indicators:.0%}",
            *(f"{count:,}" for count in row.categories.values()),
            f"{row.mean_weight:.2f}",
            "-" if row.mean_confidence is None else f"{row.mean_confidence:.1f}",
        ]
        for row in stats.labels
    ]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    for label, *figures in table:
        yield "  ".join([label.ljust(first), *map(str.rjust, figures, widths)])
