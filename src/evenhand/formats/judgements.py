"""Reads judgements from a table or another tool's export, and the flags in a saved audit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from evenhand.errors import InputError, SettingsError
from evenhand.formats.annotations.bundle import Bundle, open_bundle
from evenhand.formats.annotations.detection import detect_in
from evenhand.formats.annotations.exchange import read_bundle
from evenhand.formats.annotations.long_table import choose_question, question_table
from evenhand.formats.annotations.options import Format, ReadOptions, Unit
from evenhand.formats.decoding import check_encoding
from evenhand.formats.detection import detect_format
from evenhand.formats.options import InputFormat
from evenhand.formats.source import NoteListener
from evenhand.formats.tables import Rejection, cell_text, find_column, read_rows, read_table
from evenhand.labels.audit_records import Verdict
from evenhand.labels.columns import USUAL_NAMES
from evenhand.labels.records import RejectedRow
from evenhand.labels.table import Table, collect
from evenhand.text.cells import unguarded

_IN_EVERY_EXPORT = ("item", "annotator", "label", "pair", "group")


def read_judgements(
    path: str,
    *,
    named: Iterable[str] = (),
    form: Format | None = None,
    question: str | None = None,
    columns: Mapping[str, str] | None = None,
    unit: Unit | None = None,
    all_seen: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
    on_note: NoteListener | None = None,
) -> Table:
    """`named` are the columns that the user mentioned, which help to find the header.

    `columns` has the same names by their part, for finding them in an export.
    """
    check_encoding(encoding)
    options = ReadOptions(
        text_column=(columns or {}).get("text"),
        columns=columns or {},
        unit=unit,
        all_seen=all_seen,
        encoding=encoding,
        sheet=sheet,
    )
    bundle = open_bundle(path)
    found = detect_in(bundle, options) if form in (None, Format.CSV) else form
    if form is Format.CSV and found is not form:
        found = None
    # Whoever names these columns has a table, whatever it looks like.
    is_mapped = not form and options.columns.keys() & {"item", "annotator", "label", "score"}
    if (found and not is_mapped) or not bundle.is_one_file:
        return _from_export(bundle, found or Format.CSV, question, options, on_note)
    if question:
        raise SettingsError(f"{bundle.name}: is a plain table. Use --label-column, not --question.")

    expected = {*named, *(name for names in USUAL_NAMES.values() for name in names)}
    with bundle.members[0].open(on_note) as source:
        kind = detect_format(source, given=None, encoding=encoding, default=InputFormat.CSV)
        return collect(
            (
                RejectedRow(None, row.message)
                if isinstance(row, Rejection)
                else (row.number, row.cells)
                for row in read_rows(
                    source, kind, encoding=encoding, sheet=sheet, expected=expected
                )
            ),
            source=bundle.name,
        )


def _from_export(
    bundle: Bundle,
    form: Format,
    name: str | None,
    options: ReadOptions,
    on_note: NoteListener | None,
) -> Table:
    problems: list[str] = []
    imported = read_bundle(bundle, form, options, on_reject=problems.append)
    dataset, notes = imported.dataset, [*imported.notes, *imported.losses.lines()]
    try:
        question = choose_question(dataset, name)
    except SettingsError as error:
        hints = "".join(f" ({hint})" for hint in [*problems[:1], *imported.losses.lines()[:1]])
        raise SettingsError(f"{bundle.name}: {error}{hints}") from None
    judgements = [one for item in dataset.items for one in item.judgements]
    if absent := sum(one.skipped or question.name not in one.answers for one in judgements):
        notes.append(f"judgements that skip the item or the question, not counted: {absent:,}")
    for note in (f"read as {form}, for the question '{question.name}'.", *notes):
        if on_note:
            on_note(note if note.startswith(bundle.name) else f"{bundle.name}: {note}")

    keys = [key for part, key in options.columns.items() if part not in _IN_EVERY_EXPORT]
    table = question_table(dataset, question.name, source=bundle.name, metadata=keys)
    # The caller finds these under the names that the user gave.
    given = {**options.columns, "text": options.text_column or "text"}
    columns = {given.get(part, part): cells for part, cells in table.columns.items()}
    return replace(table, columns=columns, unread=[RejectedRow(None, one) for one in problems])


def read_flagged(path: str) -> list[str]:
    """The annotators that `evenhand audit` called biased, from its JSON or CSV."""
    flagged = []
    for row in read_table(path, expected=("annotator", "verdict")):
        if isinstance(row, Rejection):
            raise InputError(row.message)
        name, verdict = find_column(row.cells, "annotator"), find_column(row.cells, "verdict")
        if name is None or verdict is None:
            raise InputError(
                f"{path}: is not an audit. Save one with `evenhand audit FILE --format json`."
            )
        if cell_text(row.cells[verdict]).casefold() == Verdict.BIASED:
            flagged.append(unguarded(cell_text(row.cells[name])))
    return flagged
