"""`evenhand consensus`"""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated

import typer

from evenhand.cli import judgements as shared
from evenhand.cli.inputs import EncodingOption, SheetOption, TextColumnOption
from evenhand.cli.output import OutputOption, note_text_view, refuse_to_overwrite, tell
from evenhand.labels.options import Method


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"


def consensus(
    file: shared.FileArgument,
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="How the labels are joined.")
    ] = Method.MAJORITY,
    audit: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Flag those whom this saved audit calls biased."),
    ] = None,
    flag: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Flag this annotator. Repeatable.")
    ] = None,
    flagged_weight: Annotated[
        float, typer.Option(metavar="W", help="What a flagged annotator counts; 0 drops them.")
    ] = 0.0,
    scale: shared.ScaleOption = None,
    multi_label: shared.MultiLabelOption = False,
    question: shared.QuestionOption = None,
    source: shared.FromOption = None,
    offsets: shared.OffsetsOption = None,
    all_seen: shared.AllSeenOption = False,
    item_column: shared.ItemColumn = None,
    annotator_column: shared.AnnotatorColumn = None,
    label_column: shared.LabelColumn = None,
    text_column: TextColumnOption = None,
    annotator_columns: shared.WideOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The view.")
    ] = Format.TEXT,
    output: OutputOption = None,
) -> None:
    """Join the annotators' labels into one an item.

    For spans, it keeps those that most of them marked.

    Example: evenhand consensus ratings.csv --method mean --audit audit.json --format csv
    """
    from evenhand.formats.judgements import read_flagged
    from evenhand.labels import consensus as library
    from evenhand.render.consensus import consensus_csv, consensus_text
    from evenhand.render.mark_consensus import marks_csv, marks_text

    flagged = [*(flag or ()), *(read_flagged(audit) if audit else ())]
    if audit and not flagged:
        tell(f"note: {audit} calls nobody biased, so everybody counts in full.")
    refuse_to_overwrite([file, audit or ""], output)
    note_text_view(form, output)
    table, columns, wide = shared.read(
        file,
        wide=annotator_columns,
        encoding=encoding,
        sheet=sheet,
        form=source,
        question=question,
        unit=offsets,
        all_seen=all_seen,
        item=item_column,
        annotator=annotator_column,
        label=label_column,
        text=text_column,
    )
    result = library.consensus(
        table,
        method=method,
        scale=scale,
        multi_label=multi_label,
        flagged=flagged,
        flagged_weight=flagged_weight,
        columns=columns,
        annotator_columns=wide,
    )
    has_marks = result.items[0].marks is not None
    pieces: Iterable[str]
    match form:
        case Format.TEXT:
            pieces = marks_text(result) if has_marks else consensus_text(result)
        case Format.JSON:
            pieces = shared.as_json(result)
        case Format.JSONL:
            pieces = (piece for item in result.items for piece in shared.as_json(item))
        case Format.CSV:
            pieces = marks_csv(result) if has_marks else consensus_csv(result)
    notes = () if form is Format.TEXT else result.notes
    shared.finish(pieces, output, notes=notes, rejected=result.rejected)
