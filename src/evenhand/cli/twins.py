"""`evenhand twins`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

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
from evenhand.cli.output import (
    OutputOption,
    Status,
    note_text_view,
    open_output,
    refuse_to_overwrite,
    tell,
)
from evenhand.cli.warnings import telling_warnings
from evenhand.errors import InputError, SettingsError
from evenhand.formats.options import STANDARD_INPUT, ReadOptions

if TYPE_CHECKING:
    from evenhand.counterfactuals.flipping import Item
    from evenhand.counterfactuals.records import TwinSet
    from evenhand.counterfactuals.request import Request


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


def twins(
    paths: PathsArgument = None,
    text: TextOption = None,
    attribute: Annotated[
        list[str] | None,
        typer.Option(
            metavar="LIST",
            help="Some of: gender,race,religion,sexuality,nationality,age,disability. "
            "By default, every one that is found.",
        ),
    ] = None,
    from_: Annotated[
        list[str] | None, typer.Option("--from", metavar="LIST", help="Swap only these groups.")
    ] = None,
    to: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Swap for these groups, not for the usual ones."),
    ] = None,
    terms: Annotated[
        str | None, typer.Option(metavar="FILE", help="A table of your own groups or words.")
    ] = None,
    flip: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Change this column of a table, and keep the rest."),
    ] = None,
    list_groups: Annotated[
        bool, typer.Option("--list", help="List the groups and their usual counterparts.")
    ] = False,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="The view. csv gives items to rate.")
    ] = Format.TEXT,
    output: OutputOption = None,
    text_column: TextColumnOption = None,
    lines: LinesOption = False,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Swap one identity in a text, and nothing else.

    Example: evenhand twins comments.csv --attribute gender --format csv --output items.csv
    """
    from evenhand.counterfactuals.flipping import Flipper
    from evenhand.counterfactuals.request import Request
    from evenhand.counterfactuals.vocabulary import shipped_vocabulary
    from evenhand.formats.twin_tables import read_terms
    from evenhand.render.twins import write_groups

    refuse_to_overwrite([*(paths or ()), *([terms] if terms else ())], output)
    note_text_view(format, output)
    vocabulary = read_terms(terms, on_note=_note) if terms else shipped_vocabulary()
    sources, targets = ",".join(from_ or ()), ",".join(to or ())
    if list_groups:
        with open_output(output) as stream:
            write_groups(vocabulary, stream)
    elif flip is not None:
        if text is not None or attribute or text_column or lines:
            raise SettingsError(
                "--flip changes a table's column, and swaps no words. "
                "Leave out --text, --attribute, --text-column and --lines."
            )
        options = ReadOptions(encoding=encoding, sheet=sheet, input_format=input_format)
        items, status = _read_items(paths, flip, options)
        _write(Flipper(items, vocabulary, from_=sources, to=targets), format, output)
        raise typer.Exit(status)
    else:
        attributes = ",".join(attribute or ())
        request = Request(vocabulary, attribute=attributes, from_=sources, to=targets)
        inputs = Inputs(
            paths,
            text,
            text_column=text_column,
            lines=lines,
            encoding=encoding,
            sheet=sheet,
            input_format=input_format,
        )
        _swap_words(inputs, request, format, output)
        raise typer.Exit(inputs.status)


def _note(message: str) -> None:
    tell(f"note: {message}")


def _swap_words(inputs: Inputs, request: "Request", view: Format, output: Path | None) -> None:
    from evenhand.counterfactuals.maker import TwinMaker
    from evenhand.inference.encoder import Encoder
    from evenhand.inference.models import ENCODER
    from evenhand.inference.store import ModelStore
    from evenhand.language.reading import Reader

    documents = iter(inputs)
    # With nothing to read, no model is fetched and no earlier output is replaced.
    if (first := next(documents, None)) is not None:
        maker = TwinMaker(Reader(Encoder(ModelStore(notify=tell).fetch(ENCODER))), request)
        _write(maker.make_all(chain([first], documents)), view, output)


def _read_items(
    paths: list[str] | None, column: str, options: ReadOptions
) -> tuple[list["Item"], Status]:
    from evenhand.formats.decoding import check_encoding
    from evenhand.formats.rows import Rejection
    from evenhand.formats.twin_tables import read_items

    check_encoding(options.encoding)
    if not paths and (sys.stdin is None or sys.stdin.isatty()):
        raise InputError("no input. Give --flip a table, or pipe one in.")
    items, status = [], Status.DONE
    for path in paths or [STANDARD_INPUT]:
        for entry in read_items(path, column, options, on_note=_note):
            if isinstance(entry, Rejection):
                tell(f"rejected: {entry.message}")
                status = Status.ROWS_REJECTED
            else:
                items.append(entry)
    if not items:
        raise InputError("no row could be read. Correct the rows above.")
    return items, status


def _write(results: Iterable["TwinSet"], view: Format, output: Path | None) -> None:
    from evenhand.render import twins as views

    write = {
        Format.TEXT: views.write_text,
        Format.JSON: views.write_json,
        Format.JSONL: views.write_jsonl,
        Format.CSV: views.write_csv,
    }[view]
    counts = Counter[str]()
    with open_output(output) as stream:
        write(_counting(telling_warnings(results), counts), stream)
    if view is Format.CSV and counts["none"]:
        _note(f"documents left out for having no twin: {counts['none']:,}. --format text says why.")
    if view is Format.CSV and counts["review"]:
        _note(f"twins to review before anyone rates them: {counts['review']:,}.")


def _counting(results: Iterable["TwinSet"], counts: Counter[str]) -> Iterator["TwinSet"]:
    for result in results:
        counts["none"] += not result.twins
        counts["review"] += sum(twin.needs_review for twin in result.twins)
        yield result
