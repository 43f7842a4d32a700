"""What the commands on a table of judgements share: options, reading and printing."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.cli.output import Status, open_output, tell

if TYPE_CHECKING:
    from evenhand.labels.records import Record, RejectedRow
    from evenhand.labels.table import Table

_MOST_TOLD = 50


def column_option(part: str) -> Any:
    return typer.Option(
        f"--{part}-column", metavar="NAME", help=f"The {part} column, if it has another name."
    )


FileArgument = Annotated[
    str, typer.Argument(metavar="FILE", help="CSV, TSV, XLSX or JSON; - is standard input.")
]
ItemColumn = Annotated[str | None, column_option("item")]
AnnotatorColumn = Annotated[str | None, column_option("annotator")]
LabelColumn = Annotated[str | None, column_option("label")]
WideOption = Annotated[
    str | None,
    typer.Option(
        "--annotator-columns", metavar="A,B", help="A wide table's columns, one an annotator."
    ),
]
ScaleOption = Annotated[
    str | None,
    typer.Option(
        "--scale", metavar="SCALE", help="The allowed labels: 1-10, or low,mid,high in order."
    ),
]
RateOption = Annotated[
    float,
    typer.Option(
        "--false-discovery-rate",
        metavar="SHARE",
        help="The share of 'biased' verdicts that may be wrong, on average.",
    ),
]


def read(
    path: str, *, wide: str | None, encoding: str | None, sheet: str | None, **names: str | None
) -> tuple["Table", dict[str, str], list[str]]:
    """The table, the columns that the user named by their part, and a wide table's annotators."""
    from evenhand.formats.judgements import read_judgements

    columns = {part: name for part, name in names.items() if name is not None}
    annotators = [name.strip() for name in wide.split(",")] if wide else []
    table = read_judgements(
        path,
        named=[*columns.values(), *annotators],
        encoding=encoding,
        sheet=sheet,
        on_note=lambda note: tell(f"note: {note}"),
    )
    return table, columns, annotators


def as_json(record: "Record") -> list[str]:
    return [json.dumps(record.to_dict(), ensure_ascii=False, allow_nan=False), "\n"]


def finish(
    pieces: Iterable[str],
    output: Path | None,
    *,
    notes: Iterable[str] = (),
    rejected: "tuple[RejectedRow, ...]" = (),
) -> None:
    with open_output(output) as stream:
        stream.writelines(pieces)
    for note in notes:
        tell(f"note: {note}")
    for row in rejected[:_MOST_TOLD]:
        tell(f"rejected: {row.message}")
    if more := len(rejected[_MOST_TOLD:]):
        tell(f"rejected: {more:,} more. --format json lists them all.")
    if rejected:
        raise typer.Exit(Status.ROWS_REJECTED)
