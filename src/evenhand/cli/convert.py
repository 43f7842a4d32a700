"""`evenhand convert`"""

from pathlib import Path
from typing import Annotated

import typer

from evenhand.cli import judgements as shared
from evenhand.cli.inputs import EncodingOption, SheetOption, TextColumnOption
from evenhand.cli.output import note_workbook_name, open_output, refuse_to_overwrite, tell
from evenhand.errors import SettingsError
from evenhand.formats.annotations.options import Format, ReadOptions
from evenhand.text.names import counted


def convert(
    file: shared.FileArgument,
    to: Annotated[
        Format,
        typer.Option(
            "--to", "--format", case_sensitive=False, help="The format to write; not mturk."
        ),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, a .zip or a new folder.",
            callback=note_workbook_name,
        ),
    ] = None,
    source: shared.FromOption = None,
    question: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Keep only this question. Repeatable."),
    ] = None,
    label_config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the XML for a Label Studio project."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Write nothing if anything would be lost.")
    ] = False,
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Name the bad records and convert the rest.")
    ] = False,
    offsets: shared.OffsetsOption = None,
    all_seen: shared.AllSeenOption = False,
    item_column: shared.ItemColumn = None,
    annotator_column: shared.AnnotatorColumn = None,
    label_column: shared.LabelColumn = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
) -> None:
    """Move annotations from one tool's format to another's.

    Reads Label Studio, doccano, brat, CoNLL, Prodigy, MTurk results and tables, and counts what
    the new format cannot hold.

    Example: evenhand convert export.json --to brat --output corpus.zip
    """
    from evenhand.formats.annotations import exchange
    from evenhand.formats.annotations.label_studio import CONFIG_FILE
    from evenhand.formats.annotations.questions import keep_only

    if label_config and to is not Format.LABEL_STUDIO:
        raise SettingsError("--label-config is for Label Studio. Give --to label-studio.")
    refuse_to_overwrite([file], output)
    refuse_to_overwrite([file], label_config)
    named = {"item": item_column, "annotator": annotator_column, "label": label_column}
    options = ReadOptions(
        text_column=text_column,
        columns={part: name for part, name in named.items() if name},
        unit=offsets,
        all_seen=all_seen,
        encoding=encoding,
        sheet=sheet,
    )
    rejected: list[str] = []
    imported = exchange.read(
        file,
        form=source or (Format.CSV if options.columns else None),
        options=options,
        on_reject=rejected.append if skip_bad else None,
    )
    dataset = keep_only(imported.dataset, question) if question else imported.dataset
    files, losses = exchange.render(dataset, to)

    for note in imported.notes:
        tell(f"note: {note}")
    for line in (*imported.losses.lines(), *losses.lines()):
        tell(f"lost: {line}")
    if strict and (imported.losses or losses):
        raise SettingsError("nothing was written, as --strict asks. --to csv loses the least.")
    if output is None or str(output) == "-" or output.is_char_device() or output.is_fifo():
        text = exchange.only_file(files, to)
        with open_output(output) as stream:
            stream.write(text)
    else:
        exchange.save(files, output, to)
    if label_config:
        with open_output(label_config) as stream:
            stream.write(files[CONFIG_FILE])

    judgements = sum(len(item.judgements) for item in dataset.items)
    tell(
        f"Read {counted(len(dataset.items), 'item')} and {counted(judgements, 'judgement')} as "
        f"{imported.form}, and wrote {to}."
    )
    shared.end_if_rejected(rejected)
