"""`evenhand check`."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from evenhand.cli.chat_options import ChatModelOption, ChatUrlOption, NoChatCacheOption
from evenhand.cli.inputs import (
    EncodingOption,
    InputFormatOption,
    Inputs,
    LinesOption,
    PathsArgument,
    SheetOption,
    TextColumnOption,
    TextOption,
)
from evenhand.cli.output import OutputOption, Status, open_output, refuse_to_overwrite, tell
from evenhand.settings.slant import TOP_INDICATORS, slant_options

if TYPE_CHECKING:
    from evenhand.checker.report import Report
    from evenhand.render.summary import Summary

# A corpus can have a warning on every row. The reports keep them all.
_MOST_WARNINGS = 20


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"


def check(
    paths: PathsArgument = None,
    text: TextOption = None,
    format: Annotated[Format, typer.Option(case_sensitive=False, help="The view.")] = Format.TEXT,
    output: OutputOption = None,
    only: Annotated[
        str | None, typer.Option(metavar="LIST", help="Some of: wording,stereotypes,slant.")
    ] = None,
    sensitivity: Annotated[
        str | None,
        typer.Option(metavar="low|normal|high", help="High finds more, and is more often wrong."),
    ] = None,
    no_suggestions: Annotated[
        bool, typer.Option("--no-suggestions", help="Do not look for plainer wordings.")
    ] = False,
    all_stereotypes: Annotated[
        bool, typer.Option("--all-stereotypes", help="Show up to six a sentence, not the best.")
    ] = False,
    generate: Annotated[
        bool, typer.Option("--generate", help="Let a local model propose stereotypes too (310 MB).")
    ] = False,
    descriptor: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="Find the sentences that bear this out. Repeatable."),
    ] = None,
    indicators: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Judge slant by your own index and labels.")
    ] = None,
    top_indicators: Annotated[
        int, typer.Option(metavar="M", help="How many indicators a descriptor is matched with.")
    ] = TOP_INDICATORS,
    chat_url: ChatUrlOption = None,
    chat_model: ChatModelOption = None,
    no_chat_cache: NoChatCacheOption = False,
    fail_on: Annotated[
        str | None,
        typer.Option(
            metavar="LIST",
            help="Exit with 1 on: any, findings, stereotypes, injustices, a type such as hedge, "
            "or a least score such as 0.8. Quoted words never count.",
        ),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="The house style. By default, the nearest evenhand.toml."
        ),
    ] = None,
    text_column: TextColumnOption = None,
    lines: LinesOption = False,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Find loaded wording, stereotypes, injustices and slant.

    Example: evenhand check draft.docx --format html --output report.html
    """
    from evenhand.checker.checker import Checker
    from evenhand.checker.failure import FailureRule
    from evenhand.checker.models import LoadedModels
    from evenhand.formats.index_file import read_index
    from evenhand.inference.store import ModelStore
    from evenhand.render.summary import Summary
    from evenhand.settings.config import find_config
    from evenhand.settings.endpoint import endpoint_from
    from evenhand.settings.options import check_options

    options = check_options(
        config=config or find_config(Path.cwd()),
        only=only,
        sensitivity=sensitivity,
        suggestions=not no_suggestions,
        all_stereotypes=all_stereotypes,
        generate=generate,
        endpoint=endpoint_from(chat_url, chat_model, cache=not no_chat_cache),
        slant=slant_options(descriptor, top_indicators),
    )
    index = read_index(indicators) if indicators else None
    rule = FailureRule(fail_on, options.analyses)
    inputs = Inputs(
        paths,
        text,
        text_column=text_column,
        lines=lines,
        encoding=encoding,
        sheet=sheet,
        input_format=input_format,
    )
    refuse_to_overwrite([*(paths or ()), str(indicators or "")], output)
    # With nothing to read, no model is fetched and no earlier output is replaced.
    rest = iter(inputs)
    if (first := next(rest, None)) is None:
        raise typer.Exit(inputs.status)
    documents = chain([first], rest)
    checker = Checker(LoadedModels(ModelStore(notify=tell)), options, index)
    summary = Summary()
    with open_output(output) as stream:
        reports = summary.watch(rule.watch(_warning(checker.check_all(documents))))
        _write(reports, summary, format, stream)
    raise typer.Exit(inputs.status or (Status.FINDINGS if rule.failed else Status.DONE))


def _warning(reports: Iterable["Report"]) -> Iterator["Report"]:
    count = 0
    for report in reports:
        for warning in report.warnings:
            if (count := count + 1) <= _MOST_WARNINGS:
                tell(f"warning: {report.id}: {warning}")
        yield report
    if count > _MOST_WARNINGS:
        tell(f"warning: {count - _MOST_WARNINGS:,} more, which --format jsonl lists.")


def _write(reports: Iterable["Report"], summary: "Summary", view: Format, stream: TextIO) -> None:
    from evenhand.render import data, terminal

    match view:
        case Format.TEXT:
            terminal.write_terminal(reports, summary, stream)
        case Format.JSON:
            data.write_json(reports, stream)
        case Format.JSONL:
            data.write_jsonl(reports, stream)
        case Format.CSV:
            data.write_csv(reports, stream)
        case Format.HTML:
            from evenhand.render.html import write_html

            write_html(reports, summary, stream)
