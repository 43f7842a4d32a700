"""What the commands on a table of judgements share: options, reading and printing."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evenhand.cli.output import Status, open_output, tell
from evenhand.formats.annotations.options import Format, Unit
from evenhand.text.records import safe_json

if TYPE_CHECKING:
    from evenhand.labels.records import Record, RejectedRow
    from evenhand.labels.table import Table

_MOST_TOLD = 50


def column_option(part: str) -> Any:
    return typer.Option(
        f"--{part}-column", metavar="NAME", help=f"The {part} column, if it has another name."
    )


FileArgument = Annotated[
    str,
    typer.Argument(
        metavar="FILE", help="A table, or an annotation tool's export; - is standard input."
    ),
]
FromOption = Annotated[
    Format | None,
    typer.Option("--from", case_sensitive=False, help="The format, if it is not detected."),
]
QuestionOption = Annotated[
    str | None,
    typer.Option("--question", metavar="NAME", help="Which question, in an export with several."),
]
OffsetsOption = Annotated[
    Unit | None,
    typer.Option("--offsets", case_sensitive=False, help="What doccano's offsets count."),
]
AllSeenOption = Annotated[
    bool,
    typer.Option("--all-seen", help="In doccano and brat, no label means nothing was found."),
]
MultiLabelOption = Annotated[
    bool, typer.Option("--multi-label", help="An annotator may give an item several labels.")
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
    path: str,
    *,
    wide: str | None,
    encoding: str | None,
    sheet: str | None,
    form: Format | None,
    question: str | None,
    unit: Unit | None,
    all_seen: bool,
    **names: str | None,
) -> tuple["Table", dict[str, str], list[str]]:
    """The table, the columns that the user named by their part, and a wide table's annotators."""
    from evenhand.formats.judgements import read_judgements

    columns = {part: name for part, name in names.items() if name is not None}
    annotators = [name.strip() for name in wide.split(",")] if wide else []
    table = read_judgements(
        path,
        named=[*columns.values(), *annotators],
        form=Format.CSV if annotators else form,
        question=question,
        columns=columns,
        unit=unit,
        all_seen=all_seen,
        encoding=encoding,
        sheet=sheet,
        on_note=lambda note: tell(f"note: {note}"),
    )
    return table, columns, annotators


def as_json(record: "Record") -> list[str]:
    return [safe_json(json.dumps(record.to_dict(), ensure_ascii=False, allow_nan=False)), "\n"]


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
    end_if_rejected([row.message for row in rejected], " --format json lists them all.")


def end_if_rejected(messages: list[str], advice: str = "") -> None:
    for message in messages[:_MOST_TOLD]:
        tell(f"rejected: {message}")
    if more := len(messages[_MOST_TOLD:]):
        tell(f"rejected: {more:,} more.{advice}")
    if messages:
        raise typer.Exit(Status.ROWS_REJECTED)
