"""Messages and their drafts for programs, spreadsheets and browsers."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import TextIO

from evenhand.arguments.records import PARTS
from evenhand.checker.counter_report import CounterReport
from evenhand.render import data
from evenhand.render.escape import for_spreadsheet

ADVICE = {"reply": "Reply", "report": "Report", "no-hate-detected": "No hate detected"}
_DRAFT_COLUMNS = ("type", "strategy", "answers", "source", "draft", "alternatives")
COLUMNS = ("id", "text", "language", "advice", "signals", *PARTS, *_DRAFT_COLUMNS)


@dataclass(frozen=True, slots=True)
class Run:
    """A stretch of the text that lies in the same parts throughout."""

    text: str
    start: int
    end: int
    parts: tuple[str, ...]


def runs_of(report: CounterReport) -> Iterator[Run]:
    pieces = [(part, piece) for part in PARTS for piece in report.components[part]]
    edges = {0, len(report.text), *(at for _, p in pieces for at in (p.start, p.end))}
    for start, end in pairwise(sorted(edges)):
        parts = dict.fromkeys(part for part, p in pieces if p.start <= start < p.end)
        yield Run(report.text[start:end], start, end, tuple(parts))


def describe_part(report: CounterReport, part: str) -> str:
    """A premise's type, and how sure the model is of the part."""
    known = [p.confidence for p in report.components[part] if p.confidence is not None]
    sureness = f"confidence {min(known):.2f}" if known else "as given"
    return ", ".join(filter(None, (getattr(report, f"{part}_type", None), sureness)))


def write_jsonl(reports: Iterable[CounterReport], stream: TextIO) -> None:
    data.write_jsonl(map(CounterReport.to_dict, reports), stream)


def write_json(reports: Iterable[CounterReport], stream: TextIO) -> None:
    data.write_json(map(CounterReport.to_dict, reports), stream)


def write_csv(reports: Iterable[CounterReport], stream: TextIO) -> None:
    """A row for each draft. A message with none still has a row."""
    writer = csv.writer(stream)
    writer.writerow(COLUMNS)
    for report in reports:
        parts = (" | ".join(piece.text for piece in report.components[part]) for part in PARTS)
        signals = "; ".join(report.signals)
        message = (report.id, report.text, report.language, report.advice, signals, *parts)
        drafts: list[tuple[str, ...]] = [
            (d.type, d.strategy, d.answers, d.source, d.text, " | ".join(d.alternatives))
            for d in report.counter_narratives
        ]
        for draft in drafts or [("",) * len(_DRAFT_COLUMNS)]:
            writer.writerow(map(for_spreadsheet, (*message, *draft)))


def write_html(reports: Iterable[CounterReport], stream: TextIO) -> None:
    from evenhand.render.page import fill

    helpers = {"runs_of": runs_of, "describe_part": describe_part}
    stream.writelines(fill("counter.html", reports=reports, parts=PARTS, advice=ADVICE, **helpers))
