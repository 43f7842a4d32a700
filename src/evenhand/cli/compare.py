"""`evenhand compare`."""

import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from evenhand.cli.inputs import (
    DateOrderOption,
    EncodingOption,
    InputFormatOption,
    LinesOption,
    PathsArgument,
    SheetOption,
    TextColumnOption,
)
from evenhand.cli.output import (
    OutputOption,
    Status,
    note_text_view,
    open_output,
    refuse_to_overwrite,
    tell,
)
from evenhand.cli.reading_bar import ReadingBar
from evenhand.coverage.question import SAMPLE_SIZE, Question, parse_subject
from evenhand.errors import InputError, SettingsError
from evenhand.formats.options import STANDARD_INPUT, ReadOptions

if TYPE_CHECKING:
    from evenhand.coverage.feeding import Entry
    from evenhand.coverage.records import Comparison, LeftOut

_MOST_TOLD = 50


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    HTML = "html"


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def compare(
    paths: PathsArgument = None,
    subject: Annotated[
        list[str] | None, _option("NAME=ALIAS,ALIAS", "Somebody to compare. Give two or more.")
    ] = None,
    by: Annotated[str | None, _option("COLUMN", "Compare this column's values instead.")] = None,
    group: Annotated[
        list[str] | None, _option("VALUE", "With --by: keep only this value. Repeatable.")
    ] = None,
    about: Annotated[
        str | None, _option("NAME=ALIAS,ALIAS", "With --by: count only what is said of this one.")
    ] = None,
    cluster: Annotated[
        str | None, _option("COLUMN", "Resample whole outlets or stories, not documents.")
    ] = None,
    pair_by: Annotated[str | None, _option("COLUMN", "Also compare within these topics.")] = None,
    pair_by_meaning: Annotated[
        bool, typer.Option("--pair-by-meaning", help="Also compare documents that are alike.")
    ] = False,
    date_column: Annotated[str | None, _option("NAME", "The dates, for the trend.")] = None,
    date_order: DateOrderOption = None,
    validate: Annotated[
        Path | None, _option("FOLDER", "Write a blind sample here, as a study for people to code.")
    ] = None,
    sample_size: Annotated[
        int | None, _option("N", f"Sentences a group for --validate; {SAMPLE_SIZE} by default.")
    ] = None,
    judgements: Annotated[
        str | None, _option("FILE", "That study's export, to correct the model's errors.")
    ] = None,
    reread: Annotated[
        bool | None,
        typer.Option(
            "--reread/--no-reread",
            help="Run the encoder on names that a check missed. On, but for large saved corpora.",
        ),
    ] = None,
    form: Annotated[
        Format, typer.Option("--format", case_sensitive=False, help="CSV has a row a document.")
    ] = Format.TEXT,
    output: OutputOption = None,
    export: Annotated[
        Path | None, _option("FOLDER", "Write the page, charts, tables, log and methods here.")
    ] = None,
    fast: Annotated[
        bool,
        typer.Option("--fast", help="Check wording only, with the small model in the package."),
    ] = False,
    config: Annotated[
        Path | None, _option("FILE", "The house style. By default, the nearest evenhand.toml.")
    ] = None,
    text_column: TextColumnOption = None,
    lines: LinesOption = False,
    encoding: EncodingOption = None,
    sheet: SheetOption = None,
    input_format: InputFormatOption = None,
) -> None:
    """Compare how subjects, outlets or other groups are covered.

    PATH holds texts, or the saved output of `evenhand check --format jsonl`.

    Example: evenhand compare news.csv --subject "Ada Obi=Obi" --subject "Bo Lind=Lind"
    """
    if sample_size is not None and not validate:
        raise SettingsError("--sample-size goes with --validate FOLDER. Add that.")
    question = Question(
        subjects=tuple(map(parse_subject, subject or ())),
        by=by,
        groups=tuple(group or ()),
        about=None if about is None else parse_subject(about),
        cluster=cluster,
        pair_by=pair_by,
        pair_by_meaning=pair_by_meaning,
        date_column=date_column,
        date_order=date_order,
        reread=reread,
        sample_size=(SAMPLE_SIZE if sample_size is None else sample_size) if validate else None,
    )
    reading = ReadOptions(
        text_column=text_column,
        lines=lines,
        encoding=encoding,
        sheet=sheet,
        input_format=input_format,
    )
    corpus = _Corpus(paths, reading)
    _protect([*corpus.paths, judgements or ""], output, export, validate)
    note_text_view(form, output)
    result = _compared(corpus, question, judgements, config, fast=fast)
    _deliver(result, form, output, export, validate)
    raise typer.Exit(corpus.status)


class _Corpus:
    """Texts and saved reports. What cannot be read is told, and kept for the log."""

    def __init__(self, paths: list[str] | None, options: ReadOptions) -> None:
        if not paths and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("no input. Give a file or a folder, or pipe reports in.")
        self.paths = paths or [STANDARD_INPUT]
        self.unread: list[LeftOut] = []
        self.status = Status.DONE
        self._options = options

    def __iter__(self) -> Iterator["Entry"]:
        from evenhand.coverage.records import LeftOut
        from evenhand.formats.rows import Rejection
        from evenhand.formats.saved_reports import read_texts_or_reports

        with ReadingBar() as bar:
            for entry in read_texts_or_reports(
                self.paths, self._options, bar.update, on_note=lambda note: tell(f"note: {note}")
            ):
                if not isinstance(entry, Rejection):
                    bar.documents += 1
                    yield entry
                    continue
                self.unread.append(LeftOut("", "documents", 1, "unreadable", entry.message))
                if entry.whole_file:
                    self.status = Status.BAD_INPUT
                    tell(f"error: {entry.message}")
                    continue
                self.status = self.status or Status.ROWS_REJECTED
                if len(self.unread) <= _MOST_TOLD:
                    tell(f"rejected: {entry.message}")
        if len(self.unread) > _MOST_TOLD:
            tell(f"rejected: {len(self.unread):,} in all. --export lists them in left-out.csv.")


def _protect(
    inputs: list[str], output: Path | None, export: Path | None, validate: Path | None
) -> None:
    from evenhand.formats.coding_study import ITEMS_FILE, STUDY_FILE
    from evenhand.render.comparison.export import TEXT_FILES

    exported = [export / name for name in TEXT_FILES] if export else []
    drawn = [validate / name for name in (ITEMS_FILE, STUDY_FILE)] if validate else []
    for path in (output, *exported, *drawn):
        refuse_to_overwrite(inputs, path)


def _compared(
    corpus: _Corpus, question: Question, judgements: str | None, config: Path | None, *, fast: bool
) -> "Comparison":
    from evenhand.checker.models import LoadedModels
    from evenhand.coverage import comparison
    from evenhand.formats.coding_study import read_codings
    from evenhand.inference.store import ModelStore
    from evenhand.settings.config import find_config
    from evenhand.settings.options import check_options

    options = check_options(
        config=config or find_config(Path.cwd()),
        only=None,
        sensitivity=None,
        suggestions=False,
        all_stereotypes=False,
        generate=False,
        endpoint=None,
        fast=fast,
    )
    return comparison.compare(
        corpus,
        question,
        LoadedModels(ModelStore(notify=tell)),
        options=options,
        codings=read_codings(judgements) if judgements else None,
        unread=corpus.unread,
    )


def _deliver(
    result: "Comparison",
    form: Format,
    output: Path | None,
    folder: Path | None,
    validate: Path | None,
) -> None:
    from evenhand.formats.coding_study import STUDY_FILE, write_study
    from evenhand.render.comparison.export import export

    with open_output(output) as stream:
        _write(result, form, stream)
    for note in () if form is Format.TEXT else result.notes:
        tell(f"note: {note}")
    if folder:
        tell(f"Wrote {', '.join(export(result, folder))} to {folder}.")
    if validate:
        name = write_study(result, validate)
        tell(f"Wrote a blind sample of {len(result.sample):,} sentences. To have it coded:")
        tell(f"  evenhand study create {validate / STUDY_FILE}")
        tell(f"  evenhand study export {name} --to csv --output coded.csv")
        tell("Then run this comparison again with --judgements coded.csv.")


def _write(result: "Comparison", form: Format, stream: TextIO) -> None:
    from evenhand.render.comparison import export, tables, text

    match form:
        case Format.TEXT:
            stream.writelines(text.comparison_text(result))
        case Format.JSON:
            export.write_json(result, stream)
        case Format.CSV:
            tables.write_documents(result, stream)
        case Format.HTML:
            from evenhand.render.comparison.report import Page

            stream.writelines(Page(result).pieces())
