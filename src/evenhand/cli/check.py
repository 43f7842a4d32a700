"""`evenhand check`."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.chat_options import ChatModelOption, ChatUrlOption, NoChatCacheOption
from evenhand.cli.check_runs import Engine, EngineOption, RayAddressOption, Run, WorkersOption
from evenhand.cli.check_views import Format, choose_view, write_view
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
from evenhand.cli.model_option import ModelOption
from evenhand.cli.output import (
    OutputOption,
    ResumeOption,
    Status,
    note_text_view,
    progress_place,
    refuse_to_overwrite,
    tell,
)
from evenhand.cli.warnings import telling_warnings
from evenhand.settings.slant import TOP_INDICATORS, slant_options

if TYPE_CHECKING:
    from evenhand.checker.report import Report


def check(
    paths: PathsArgument = None,
    text: TextOption = None,
    format: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False,
            help="The view. By default, text, or docx, sarif or parquet if --output ends so.",
        ),
    ] = None,
    output: OutputOption = None,
    only: Annotated[
        str | None, typer.Option(metavar="LIST", help="Some of: wording,stereotypes,slant.")
    ] = None,
    sensitivity: Annotated[
        str | None,
        typer.Option(metavar="low|normal|high", help="High finds more, and is more often wrong."),
    ] = None,
    fast: Annotated[
        bool,
        typer.Option(
            "--fast",
            help="Use the small model in the package. Wording only, unless --only names more.",
        ),
    ] = False,
    model: ModelOption = None,
    no_suggestions: Annotated[
        bool, typer.Option("--no-suggestions", help="Do not look for plainer wordings.")
    ] = False,
    all_stereotypes: Annotated[
        bool, typer.Option("--all-stereotypes", help="Show up to six stereotypes a sentence.")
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
    resume: ResumeOption = False,
    workers: WorkersOption = None,
    engine: EngineOption = Engine.BUILTIN,
    ray_address: RayAddressOption = None,
    text_column: TextColumnOption = None,
    lines: LinesOption = False,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Find loaded wording, stereotypes, injustices and slant.

    Example: evenhand check draft.docx --format html --output report.html
    """
    from evenhand.checker.failure import FailureRule
    from evenhand.corpus.job import Job, LoadedJob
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
        fast=fast,
        model=model,
    )
    index = None
    if indicators:
        from evenhand.formats.index_file import read_index

        index = read_index(indicators)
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
    view = choose_view(format, output, paths or ())
    note_text_view(view, output)
    kept_beside = progress_place(output, resume=resume)
    run = Run(
        engine=engine,
        ray_address=ray_address,
        workers=workers,
        resume=resume,
        kept_beside=kept_beside,
    )
    # With nothing to read, no model is fetched and no earlier output is replaced.
    rest = iter(inputs)
    if (first := next(rest, None)) is None:
        raise typer.Exit(inputs.status)
    loaded = LoadedJob(Job(options, index), tell, indicators_file=indicators)
    summary = Summary()
    with run.reports(loaded, chain([first], rest)) as reports:
        write_view(summary.watch(rule.watch(_warning(reports))), summary, view, output)
    if kept_beside and sys.stderr and sys.stderr.isatty():
        # A person would otherwise have to open the file to learn whether anything was found.
        for line in (*summary.lines(), f"Wrote {output}."):
            tell(line)
    raise typer.Exit(inputs.status or (Status.FINDINGS if rule.failed else Status.DONE))


def _warning(reports: Iterable["Report"]) -> Iterator["Report"]:
    from evenhand.checker.fallback import FELL_BACK

    return telling_warnings(reports, told=(FELL_BACK,))
