"""`evenhand indicators`, with the commands that read an index."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from evenhand.cli.indicators_making import build, import_indicators, load_embedder
from evenhand.cli.output import (
    FormatOption,
    OutputOption,
    TextOrJson,
    open_output,
    refuse_to_overwrite,
    tell,
)
from evenhand.errors import InputError, SettingsError
from evenhand.text.records import safe_json

if TYPE_CHECKING:
    from evenhand.slant.index import IndicatorIndex

app = typer.Typer(
    help="Make and inspect the indicators that explain slant.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command()(build)
app.command("import")(import_indicators)

IndexArgument = Annotated[
    Path | None, typer.Argument(metavar="[INDEX]", help="An index. By default, the shipped set.")
]


class TableFormat(StrEnum):
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"


class SearchFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


@app.command()
def export(
    index: IndexArgument = None,
    format: Annotated[
        TableFormat | None,
        typer.Option(case_sensitive=False, help="By default, as --output is named, or else csv."),
    ] = None,
    output: OutputOption = None,
) -> None:
    """Write an index's indicators as a table, which `import` reads again.

    Example: evenhand indicators export --output shipped.csv
    """
    from evenhand.render.indicators import write_rows

    form = format or _format_named(output)
    rows = [asdict(indicator) for indicator in _load(index, output, any_model=True).indicators]
    with open_output(output) as stream:
        write_rows(rows, form, stream)


@app.command()
def search(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="How an article is written.")],
    index: IndexArgument = None,
    count: Annotated[
        int, typer.Option("--count", "--top", min=1, metavar="N", help="How many to show.")
    ] = 10,
    format: Annotated[
        SearchFormat, typer.Option(case_sensitive=False, help="The view.")
    ] = SearchFormat.TEXT,
    output: OutputOption = None,
) -> None:
    """Show the indicators nearest in meaning to a descriptor.

    Example: evenhand indicators search "Quotes only union leaders" --count 5
    """
    from evenhand.render.indicators import match_lines, match_rows, write_rows
    from evenhand.slant.indicator import LONGEST_TEXT

    if not text.strip() or len(text) > LONGEST_TEXT:
        raise InputError(
            f"the text to search for has {len(text.strip()):,} characters. Give one statement of "
            f"up to {LONGEST_TEXT:,}, in quotes."
        )
    matches = _load(index, output, any_model=False).search(load_embedder().embed(text), count)
    with open_output(output) as stream:
        if format is SearchFormat.TEXT:
            print(*match_lines(matches), sep="\n", file=stream)
        else:
            write_rows(match_rows(matches), format, stream)


@app.command()
def stats(
    index: IndexArgument = None, format: FormatOption = TextOrJson.TEXT, output: OutputOption = None
) -> None:
    """Count an index's indicators by label and category.

    Example: evenhand indicators stats parties.index
    """
    from evenhand.formats.index_file import mismatch
    from evenhand.render.indicators import stats_lines
    from evenhand.slant.index_stats import index_stats

    loaded = _load(index, output, any_model=True)
    if index and (problem := mismatch(index, loaded)):
        tell(f"warning: {problem}")
    figures = index_stats(loaded)
    with open_output(output) as stream:
        if format is TextOrJson.JSON:
            print(safe_json(json.dumps(asdict(figures), ensure_ascii=False, indent=2)), file=stream)
        else:
            print(*stats_lines(figures), sep="\n", file=stream)


def _load(path: Path | None, output: Path | None, *, any_model: bool) -> "IndicatorIndex":
    if path is None:
        from evenhand.slant.default_set import default_index

        return default_index(load_embedder())
    from evenhand.formats.index_file import read_index

    refuse_to_overwrite([str(path)], output)
    return read_index(path, any_model=any_model)


def _format_named(output: Path | None) -> TableFormat:
    from evenhand.formats.detection import format_of_name

    named = format_of_name(output.name) if output else None
    try:
        return TableFormat(named or TableFormat.CSV)
    except ValueError:
        raise SettingsError(
            f"{output}: indicators are not exported as {named}. End the name in .csv, .tsv, "
            ".json or .jsonl, or give --format."
        ) from None
