"""Finds which column plays which part, and turns a wide table into a long one."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import median_low
from typing import Any

from evenhand.errors import SettingsError
from evenhand.labels.scale import is_missing, parse_label
from evenhand.labels.table import Remarks, Rows, Table, as_table, some, text_of
from evenhand.text.names import column_key

USUAL_NAMES = {
    "item": ("item", "item_id", "task", "task_id", "id"),
    "annotator": ("annotator", "annotator_id", "worker", "worker_id", "rater", "rater_id", "coder"),
    "label": ("label", "labels", "rating", "answer", "score"),
    "score": ("score", "probability", "prediction", "label"),
    "pair": ("pair", "pair_id"),
    "group": ("group", "identity"),
    "text": ("text",),
    "start": ("start",),
    "end": ("end",),
    "gold": ("gold", "gold_label"),
    "reputation": ("reputation",),
    "survey": ("survey", "survey_score"),
}


def long_table(
    rows: Rows,
    *,
    needed: Collection[str] = ("item", "annotator", "label"),
    columns: Mapping[str, str] | None = None,
    annotator_columns: Sequence[str] = (),
) -> tuple[Table, Remarks]:
    """One judgement a row, with each column named for its part."""
    table = as_table(rows)
    remarks = Remarks(table.source, list(table.unread))
    if not table.numbers:
        raise remarks.nothing_left()
    names = _find_parts(table, columns or {}, "label" if "score" in needed else "score", remarks)
    if (
        "annotator" in needed
        and not annotator_columns
        and not names.keys() & {"annotator", "label"}
    ):
        annotator_columns = _guess_annotators(table, names, remarks)
    if annotator_columns:
        annotators = [_find_given(table, name, remarks) for name in annotator_columns]
        long = _lengthen(table, names, list(dict.fromkeys(annotators)))
    else:
        cells = {part: table.columns[name] for part, name in names.items()}
        long = Table(table.numbers, cells, table.source)
    for part in needed:
        if part not in long.columns:
            raise _no_column(part, table, remarks)
    return long, remarks


def _find_parts(
    table: Table, given: Mapping[str, str], unwanted: str, remarks: Remarks
) -> dict[str, str]:
    if unknown := given.keys() - USUAL_NAMES.keys():
        raise SettingsError(f"columns has {some(unknown)}. Its keys are {', '.join(USUAL_NAMES)}.")
    names = {part: _find_given(table, name, remarks) for part, name in given.items()}
    free = {
        column_key(name): name for name in reversed([*table.columns]) if name not in names.values()
    }
    for part, usual in USUAL_NAMES.items():
        found = [free[column_key(name)] for name in usual if column_key(name) in free]
        if found and part not in names and part != unwanted:
            names[part] = found[0]
            if found[1:] and column_key(found[0]) != part:
                remarks.notes.append(f"The {part} is read from '{found[0]}', not '{found[1]}'.")
    return names


def _find_given(table: Table, name: str, remarks: Remarks) -> str:
    for column in sorted(table.columns, key=lambda column: column != name):
        if column_key(column) == column_key(name):
            return column
    raise remarks.error(f"there is no column '{name}'. Choose from {some(table.columns)}.")


def _guess_annotators(table: Table, names: Mapping[str, str], remarks: Remarks) -> list[str]:
    others = [name for name in table.columns if name not in names.values()]
    used = {
        name: {parse_label(text) for text in map(text_of, table.columns[name]) if text}
        for name in others
    }
    users = Counter(label for labels in used.values() for label in labels)
    # A column of ids or comments shares no value with the rest, or has far more values.
    most = 4 + 4 * median_low([len(labels) for labels in used.values()] or [0])
    odd = [
        name
        for name, labels in used.items()
        if labels and (all(users[label] == 1 for label in labels) or len(labels) > most)
    ]
    # In a wide table an item has one row, though twins may share an id.
    ids = [table.columns[names[part]] for part in ("item", "group") if part in names]
    items = {tuple(map(text_of, key)) for key in zip(*ids, strict=True)}
    is_long = "item" in names and 3 * len(items) < 2 * len(table.numbers)
    # These are the items that `evenhand twins` writes, before anybody has rated them.
    is_unrated = {"original", "needs_review"} <= set(others)
    if len(others) < 2 or is_long or is_unrated or len(odd) == len(others):
        raise _no_column("annotator", table, remarks)
    if odd:
        raise remarks.error(
            f"looks like a wide table, but {some(odd)} has other values than the rest. Name the "
            f"annotators with {_wide_option(table)}."
        )
    remarks.notes.append(f"Read as a wide table, with one annotator in each of {some(others)}.")
    return others


def _lengthen(table: Table, names: Mapping[str, str], annotators: Sequence[str]) -> Table:
    filled = [
        (index, name)
        for index in range(len(table.numbers))
        for name in annotators
        if not is_missing(table.columns[name][index])
    ]
    shared: dict[str, Sequence[Any]] = {"item": table.numbers} | {
        part: table.columns[name] for part, name in names.items() if name not in annotators
    }
    cells = {part: [column[index] for index, _ in filled] for part, column in shared.items()}
    cells["annotator"] = [name for _, name in filled]
    cells["label"] = [table.columns[name][index] for index, name in filled]
    return Table([table.numbers[index] for index, _ in filled], cells, table.source)


def _no_column(part: str, table: Table, remarks: Remarks) -> Exception:
    how = f"--{part}-column NAME" if table.source else f'columns={{"{part}": NAME}}'
    if part in ("annotator", "label"):
        how += f", or for one column an annotator with {_wide_option(table)}"
    return remarks.error(f"no '{part}' column among {some(table.columns)}. Name it with {how}.")


def _wide_option(table: Table) -> str:
    return "--annotator-columns A,B" if table.source else "annotator_columns"
