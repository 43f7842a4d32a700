"""`evenhand audit`"""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import judgements as shared
from evenhand.cli.inputs import EncodingOption, SheetOption, TextColumnOption
from evenhand.cli.output import OutputOption, note_text_view, refuse_to_overwrite
from evenhand.errors import SettingsError


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


def audit(
    file: shared.FileArgument,
    scale: shared.ScaleOption = None,
    positive: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Set this label against all the others.")
    ] = None,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="X", help="Also mark bias scores above X. No verdict rests on it."),
    ] = None,
    shift: Annotated[
        float | None,
        typer.Option(metavar="X", help="The shift worth finding; a fifth of the scale by default."),
    ] = None,
    rate: shared.RateOption = 0.05,
    model_scores: Annotated[
        bool, typer.Option("--model-scores", help="FILE has a model's pair, group and score.")
    ] = False,
    cutoff: Annotated[
        float | None,
        typer.Option(metavar="X", help="With --model-scores: where the model's answer turns."),
    ] = None,
    question: shared.QuestionOption = None,
    source: shared.FromOption = None,
    offsets: shared.OffsetsOption = None,
    all_seen: shared.AllSeenOption = False,
    item_column: shared.ItemColumn = None,
    annotator_column: shared.AnnotatorColumn = None,
    label_column: shared.LabelColumn = None,
    pair_column: Annotated[str | None, shared.column_option("pair")] = None,
    group_column: Annotated[str | None, shared.column_option("group")] = None,
    score_column: Annotated[str | None, shared.column_option("score")] = None,
    gold_column: Annotated[str | None, shared.column_option("gold")] = None,
    reputation_column: Annotated[str | None, shared.column_option("reputation")] = None,
    survey_column: Annotated[str | None, shared.column_option("survey")] = None,
    text_column: TextColumnOption = None,
    annotator_columns: shared.WideOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="The view.")
    ] = Format.TEXT,
    output: OutputOption = None,
) -> None:
    """Find whose ratings shift with the identity in the text.

    FILE has the columns item, annotator, label, pair (shared by an item and its twin) and group
    (the identity that the item names).

    Example: evenhand audit ratings.csv --format html --output audit.html
    """
    from evenhand.labels import audit as library
    from evenhand.labels.model_audit import audit_model
    from evenhand.render.audit import audit_csv, audit_text
    from evenhand.render.audit_page import audit_page

    for_people = (scale, positive, threshold, annotator_column, annotator_columns, label_column)
    if model_scores and any(option is not None for option in for_people):
        raise SettingsError(
            "--model-scores takes no scale, positive label, threshold, annotators or label column. "
            "Use --score-column and --cutoff."
        )
    if not model_scores and (cutoff is not None or score_column):
        raise SettingsError("--cutoff and --score-column are for a model. Add --model-scores.")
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
        pair=pair_column,
        group=group_column,
        score=score_column,
        gold=gold_column,
        reputation=reputation_column,
        survey=survey_column,
        text=text_column,
    )
    if model_scores:
        result = audit_model(
            table, cutoff=cutoff, shift=shift, false_discovery_rate=rate, columns=columns
        )
    else:
        result = library.audit(
            table,
            scale=scale,
            positive=positive,
            threshold=threshold,
            shift=shift,
            false_discovery_rate=rate,
            columns=columns,
            annotator_columns=wide,
        )
    pieces: Iterable[str]
    match form:
        case Format.TEXT:
            pieces = audit_text(result)
        case Format.JSON:
            pieces = shared.as_json(result)
        case Format.CSV:
            pieces = audit_csv(result)
        case Format.HTML:
            pieces = audit_page(result, source=Path(table.source or file).name)
    notes = () if form is Format.TEXT else result.notes
    shared.finish(pieces, output, notes=notes, rejected=result.rejected)
