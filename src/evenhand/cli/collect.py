"""`evenhand collect`."""

import csv
from collections import Counter
from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.cli.inputs import DateOrderOption
from evenhand.cli.output import (
    OutputOption,
    ResumeOption,
    Status,
    open_output,
    progress_place,
    refuse_to_overwrite,
    tell,
)
from evenhand.errors import InputError, SettingsError
from evenhand.text.names import counted

if TYPE_CHECKING:
    from evenhand.collecting.collector import Collector


class Format(StrEnum):
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"


class Service(StrEnum):
    GDELT = "gdelt"
    NEWSAPI = "newsapi"


_DAY = "YYYY-MM-DD"


def collect(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="Addresses of feeds or articles, lists of addresses, or saved exports.",
        ),
    ] = None,
    query: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Search for this. Repeatable.")
    ] = None,
    queries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Search for each line of this file.")
    ] = None,
    service: Annotated[
        Service | None,
        typer.Option(case_sensitive=False, help="Where to search. NewsAPI needs a key."),
    ] = None,
    service_url: Annotated[
        str | None, typer.Option(metavar="URL", help="A mirror or gateway of the service.")
    ] = None,
    since: Annotated[str | None, typer.Option(metavar=_DAY, help="The first day, in UTC.")] = None,
    until: Annotated[str | None, typer.Option(metavar=_DAY, help="The last day, in UTC.")] = None,
    date_order: DateOrderOption = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most results of one query or feed.")
    ] = 1000,
    full_text: Annotated[
        bool, typer.Option("--full-text", help="Fetch the page of each headline or summary.")
    ] = False,
    delay: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0, max=3600, help="The least pause for one server."),
    ] = 1.0,
    format: Annotated[
        Format | None,
        typer.Option(case_sensitive=False, help="By default, as --output ends, or else jsonl."),
    ] = None,
    output: OutputOption = None,
    resume: ResumeOption = False,
) -> None:
    """Gather articles from feeds, pages, news services and exports.

    Example: evenhand collect --service gdelt --query '"harbour plan"' --output articles.jsonl
    """
    from evenhand.collecting.collector import Collector
    from evenhand.collecting.pacing import Pacing
    from evenhand.collecting.plan import Plan

    asked = [*(query or ()), *(_read_queries(queries) if queries else ())]
    plan = Plan(
        sources=tuple(sources or ()),
        queries=tuple(dict.fromkeys(one.strip() for one in asked if one.strip())),
        service=service.value if service else None,
        service_url=service_url,
        since=_day(since, "--since"),
        until=_day(until, "--until"),
        date_order=date_order,
        limit=limit,
        full_text=full_text,
    )
    if (service or service_url) and not plan.queries:
        raise SettingsError("A service needs something to search for. Add --query or --queries.")
    if not (plan.sources or plan.queries):
        raise InputError("no input. Give an address, a saved export or --query.")
    if plan.since and plan.until and plan.since > plan.until:
        raise SettingsError(f"--since {since} is after --until {until}. Swap them.")
    refuse_to_overwrite([*plan.sources, str(queries or "")], output)
    collector = Collector(plan, Pacing(delay), tell)
    raise typer.Exit(_run(collector, plan.key, format, output, resume=resume))


def _run(
    collector: "Collector", key: str, view: Format | None, output: Path | None, *, resume: bool
) -> Status:
    from evenhand.cli.reading_bar import ReadingBar
    from evenhand.collecting.store import Store
    from evenhand.formats.progress import open_progress

    kept_beside = progress_place(output, resume=resume)
    with open_progress(kept_beside, key, resume=resume) as progress:
        store = Store(progress.database)
        with ReadingBar() as bar:

            def on_step() -> None:
                progress.is_worth_keeping = True
                bar.documents += 1

            left = collector.run(store, is_resumed=progress.is_resumed, on_step=on_step)
        counts = store.counts()
        if not store.is_empty:
            _write(store.rows(counts), view, output)
        kinds = Counter(kind for kind, _ in store.messages())
        progress.is_worth_keeping = left > 0
    _summarise(counts, kinds["cut short"])
    if left:
        again = "with --resume" if kept_beside else "again"
        tell(f"{counted(left, 'request')} could not be made. Run the same command {again} later.")
    if kinds["error"] or not counts["articles"]:
        return Status.BAD_INPUT
    return Status.ROWS_REJECTED if left or kinds["rejected"] else Status.DONE


def _read_queries(path: Path) -> list[str]:
    from evenhand.formats.plain import read_text
    from evenhand.formats.source import open_source

    with open_source(str(path)) as source:
        return read_text(source, None).text.splitlines()


def _day(text: str | None, option: str) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text.strip())
    except ValueError:
        raise SettingsError(f"{option} {text}: is not a day. Write it as {_DAY}.") from None


def _write(rows: Iterable[dict[str, Any]], view: Format | None, output: Path | None) -> None:
    from evenhand.collecting.store import COLUMNS
    from evenhand.render.data import write_json, write_jsonl
    from evenhand.render.escape import for_spreadsheet

    name = output.name.lower().removesuffix(".gz") if output else ""
    view = view or next((one for one in Format if name.endswith(f".{one}")), Format.JSONL)
    with open_output(output) as stream:
        if view is Format.CSV:
            writer = csv.writer(stream)
            writer.writerow(COLUMNS)
            writer.writerows([for_spreadsheet(row[column]) for column in COLUMNS] for row in rows)
        else:
            (write_json if view is Format.JSON else write_jsonl)(rows, stream)


def _summarise(counts: Counter[str], shortfalls: int) -> None:
    def listing(**names: str) -> str:
        return ", ".join(f"{words} {counts[key]:,}" for key, words in names.items() if counts[key])

    if not counts["articles"]:
        tell("error: no article was found, so nothing was written.")
    else:
        extents = listing(
            full="full text", summary="summary", stub="stub", headline="headline only"
        )
        tell(f"Collected {counted(counts['articles'], 'article')} ({extents}).")
    if left_out := listing(duplicates="duplicates", withdrawn="withdrawn", outside="other dates"):
        tell(f"Left out: {left_out}.")
    if counts["suffixes"]:
        tell(f"Took the outlet's name off {counted(counts['suffixes'], 'headline')}.")
    if counts["undated"]:
        tell(
            f"No date was read for {counts['undated']:,}. In a table, write dates as {_DAY}, "
            "or give --date-order."
        )
    if shortfalls:
        tell("Some results were cut short, as listed above, so this is not all the coverage.")
