"""`evenhand agree`"""

from enum import StrEnum
from typing import Annotated

import typer

from evenhand.cli import judgements as shared
from evenhand.cli.inputs import EncodingOption, SheetOption, TextColumnOption
from evenhand.cli.output import OutputOption, note_text_view, refuse_to_overwrite
from evenhand.labels.options import Level


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def agree(
    file: shared.FileArgument,
    level: Annotated[
        Level, typer.Option(case_sensitive=False, help="How far apart two labels are.")
    ] = Level.NOMINAL,
    scale: shared.ScaleOption = None,
    multi_label: shared.MultiLabelOption = False,
    top: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many disputed items and pairs to show.")
    ] = 10,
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
    """Measure how far annotators agree.

    FILE has the columns item, annotator and label, or one column an annotator. Spans add start,
    end and the item's text. Or it is an export of any tool that `evenhand convert` reads.

    Example: evenhand agree ratings.csv --level ordinal
    """
    from evenhand.labels import agreement
    from evenhand.render.agreement import agreement_text

    refuse_to_overwrite([file], output)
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
    result = agreement.agree(
        table,
        level=level,
        scale=scale,
        multi_label=multi_label,
        disputed=top,
        columns=columns,
        annotator_columns=wide,
    )
    if form is Format.JSON:
        shared.finish(shared.as_json(result), output, notes=result.notes, rejected=result.rejected)
    else:
        shared.finish(agreement_text(result, pairs=top), output, rejected=result.rejected)
