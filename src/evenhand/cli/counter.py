"""`evenhand counter`."""

import json
from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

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
from evenhand.cli.model_option import ModelOption
from evenhand.cli.output import OutputOption, note_text_view, open_output, refuse_to_overwrite, tell
from evenhand.cli.warnings import telling_warnings
from evenhand.errors import SettingsError
from evenhand.settings.counter import ALTERNATIVES, CounterOptions

if TYPE_CHECKING:
    from evenhand.checker.counter_report import CounterReport


class View(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    HTML = "html"


class Language(StrEnum):
    EN = "en"
    ES = "es"


def counter(
    paths: PathsArgument = None,
    text: TextOption = None,
    format: Annotated[View, typer.Option(case_sensitive=False, help="The view.")] = View.TEXT,
    output: OutputOption = None,
    language: Annotated[
        Language | None,
        typer.Option(case_sensitive=False, help="By default, found for each message."),
    ] = None,
    insist: Annotated[
        bool, typer.Option("--insist", help="Draft replies although no hate was detected.")
    ] = False,
    max_length: Annotated[
        int | None, typer.Option(metavar="N", help="The most characters in a draft.")
    ] = None,
    alternatives: Annotated[
        int, typer.Option(metavar="N", help="Further wordings of each draft, 0 to 5.")
    ] = ALTERNATIVES,
    approved: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of your own replies and sourced facts."),
    ] = None,
    parts: Annotated[
        str | None,
        typer.Option(
            metavar="JSON", help='Corrected parts of one message: {"collective": "tenants"}.'
        ),
    ] = None,
    model: ModelOption = None,
    chat_url: ChatUrlOption = None,
    chat_model: ChatModelOption = None,
    no_chat_cache: NoChatCacheOption = False,
    text_column: TextColumnOption = None,
    lines: LinesOption = False,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Take a hateful message apart, and draft replies to it.

    Example: evenhand counter queue.csv --max-length 280 --format html --output replies.html
    """
    from evenhand.arguments.corrections import read_corrections
    from evenhand.checker.counter import Counterer, CounterModels
    from evenhand.checker.models import LoadedModels
    from evenhand.formats.replies import read_approved
    from evenhand.inference.own_model import read_own_model
    from evenhand.inference.store import ModelStore
    from evenhand.settings.endpoint import endpoint_from

    options = CounterOptions(
        language=language.value if language else None,
        insist=insist,
        max_length=max_length,
        alternatives=alternatives,
        endpoint=endpoint_from(chat_url, chat_model, cache=not no_chat_cache),
    )
    rows = read_approved(str(approved), on_note=lambda n: tell(f"note: {n}")) if approved else ()
    inputs = Inputs(
        paths,
        text,
        text_column=text_column,
        lines=lines,
        encoding=encoding,
        sheet=sheet,
        input_format=input_format,
    )
    refuse_to_overwrite([*(paths or ()), str(approved or "")], output)
    note_text_view(format, output)
    # With nothing to read, no model is fetched and no earlier output is replaced.
    rest = iter(inputs)
    if (first := next(rest, None)) is None:
        raise typer.Exit(inputs.status)
    corrections = None
    if parts is not None:
        if next(rest, None) is not None:
            raise SettingsError("--parts corrects one message, and there are more. Use --text.")
        corrections = read_corrections(_parsed(parts), first.text, "--parts")
    store = ModelStore(own=read_own_model(model, "argument"), notify=tell)
    counterer = Counterer(CounterModels(LoadedModels(store)), options, rows)
    # The first loads the models, so a failure to fetch them comes before any output.
    reports = chain([counterer.counter(first, corrections)], counterer.counter_all(rest))
    with open_output(output, painted=format is View.TEXT) as stream:
        _write(telling_warnings(reports), format, stream)
    raise typer.Exit(inputs.status)


def _parsed(parts: str) -> Any:
    try:
        return json.loads(parts)
    except (ValueError, RecursionError) as error:
        raise SettingsError(
            f"""--parts: is not JSON ({error}). Write it as '{{"collective": "tenants"}}'."""
        ) from None


def _write(reports: Iterable["CounterReport"], view: View, stream: TextIO) -> None:
    from evenhand.render import counter, counter_terminal

    writers = {
        View.TEXT: counter_terminal.write_terminal,
        View.JSON: counter.write_json,
        View.JSONL: counter.write_jsonl,
        View.CSV: counter.write_csv,
        View.HTML: counter.write_html,
    }
    writers[view](reports, stream)
