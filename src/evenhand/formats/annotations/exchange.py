"""Reads and writes annotations in any of the formats."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from evenhand.errors import OutputError, SettingsError
from evenhand.files import replacing
from evenhand.formats.annotations import (
    brat,
    conll,
    csv_reading,
    csv_table,
    doccano,
    label_studio,
    mturk,
    prodigy,
    prodigy_writing,
)
from evenhand.formats.annotations.builder import Builder, RejectListener
from evenhand.formats.annotations.bundle import (
    Bundle,
    Files,
    open_bundle,
    write_archive,
    write_folder,
)
from evenhand.formats.annotations.detection import detect_in
from evenhand.formats.annotations.fitting import Capacity, fit
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.options import WRITABLE, Format, ReadOptions
from evenhand.formats.annotations.records import Dataset, Question
from evenhand.formats.decoding import check_encoding

_READERS = {
    Format.LABEL_STUDIO: label_studio.read,
    Format.DOCCANO: doccano.read,
    Format.BRAT: brat.read,
    Format.CONLL: conll.read,
    Format.PRODIGY: prodigy.read,
    Format.CSV: csv_reading.read,
    Format.MTURK: mturk.read,
}
_WRITERS: dict[Format, tuple[Capacity, Callable[[Dataset, Losses], Files], str]] = {
    Format.LABEL_STUDIO: (label_studio.CAPACITY, label_studio.write, ".json"),
    Format.DOCCANO: (doccano.CAPACITY, doccano.write, ".jsonl"),
    Format.BRAT: (brat.CAPACITY, brat.write, ".zip"),
    Format.CONLL: (conll.CAPACITY, conll.write, ".conll"),
    Format.PRODIGY: (prodigy_writing.CAPACITY, prodigy_writing.write, ".jsonl"),
    Format.CSV: (csv_table.CAPACITY, csv_table.write, ".csv"),
}
_DEFAULTS = ReadOptions()


@dataclass(frozen=True, slots=True)
class Imported:
    dataset: Dataset
    form: Format
    # The choices that were made for the user.
    notes: tuple[str, ...]
    losses: Losses


def read(
    path: str,
    *,
    form: Format | None = None,
    options: ReadOptions = _DEFAULTS,
    name: str | None = None,
    questions: Sequence[Question] = (),
    on_reject: RejectListener | None = None,
) -> Imported:
    """Reads and checks all of a file, a ZIP, a folder, or standard input for `-`.

    A bad record raises InputError, unless `on_reject` is there to hear of it. `name` stands for
    the path. `questions` settle the kinds of those in the file that have their names.
    """
    check_encoding(options.encoding)
    bundle = open_bundle(path, name)
    form = form or detect_in(bundle, options) or Format.CSV
    return read_bundle(bundle, form, options, questions=questions, on_reject=on_reject)


def read_bundle(
    bundle: Bundle,
    form: Format,
    options: ReadOptions,
    *,
    questions: Sequence[Question] = (),
    on_reject: RejectListener | None = None,
) -> Imported:
    builder = Builder(options, on_reject)
    _READERS[form](bundle, builder)
    dataset = builder.finish(bundle.name, questions)
    return Imported(dataset, form, tuple(builder.notes), builder.losses)


def render(dataset: Dataset, form: Format) -> tuple[Files, Losses]:
    if form not in _WRITERS:
        raise SettingsError(f"{form} is only read. Choose one of {', '.join(WRITABLE)}.")
    capacity, writer, _ = _WRITERS[form]
    losses = Losses()
    return writer(fit(dataset, capacity, losses), losses), losses


def only_file(files: Files, form: Format) -> str:
    """The text of an export that needs no archive."""
    texts = [text for name, text in files.items() if name != label_studio.CONFIG_FILE]
    if texts[1:]:
        raise OutputError(
            f"this is {len(texts):,} files as {form}. Write to a name that ends in .zip, or to a "
            "new folder."
        )
    return "".join(texts)


def save(files: Files, path: Path, form: Format) -> None:
    try:
        if path.suffix.lower() == ".zip":
            write_archive(files, path)
        elif path.is_dir() or not path.suffix:
            write_folder(files, path)
        else:
            text = only_file(files, form)
            with replacing(path) as draft:
                draft.write_bytes(text.encode(errors="replace"))
    except OSError as error:
        raise OutputError(
            f"{path}: cannot be written ({error.strerror}). Choose another name."
        ) from error


def write(dataset: Dataset, path: Path, form: Format) -> Losses:
    """Writes a file, a ZIP or a new folder, as the name says, whole or not at all."""
    files, losses = render(dataset, form)
    save(files, path, form)
    return losses


def file_name(dataset: Dataset, form: Format, stem: str) -> str:
    annotators = {one.annotator for item in dataset.items for one in item.judgements}
    is_split = form in (Format.DOCCANO, Format.CONLL) and len(annotators) > 1
    return stem + (".zip" if is_split else _WRITERS[form][2])
