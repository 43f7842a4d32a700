"""Audits a model with the same twins and the same test as an annotator."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import SupportsFloat

from evenhand.labels.audit import AuditSettings, audit_judgements
from evenhand.labels.audit_records import Audit
from evenhand.labels.columns import long_table
from evenhand.labels.judgements import check_judgements
from evenhand.labels.scale import Scale
from evenhand.labels.table import Remarks, Rows, Table, text_of

Model = Callable[[str], SupportsFloat]
_NAME = "model"


def audit_model(
    rows: Rows,
    model: Model | None = None,
    *,
    cutoff: float | None = None,
    shift: float | None = None,
    false_discovery_rate: float = 0.05,
    columns: Mapping[str, str] | None = None,
) -> Audit:
    """Audits a callable on rows with `pair`, `group` and `text`, or rows that hold a `score`.

    The model is called once for each distinct text, and returns a number or a bool. It is the
    result's only annotator. With `cutoff`, `changed` is how often a swap crosses that score.
    """
    settings = AuditSettings(rate=false_discovery_rate, shift=shift, cutoff=cutoff, of_model=True)
    table, remarks = long_table(
        rows,
        needed=("pair", "group", "score" if model is None else "text"),
        columns=columns,
    )
    count = len(table.numbers)
    cells = {
        part: table.columns[part] for part in ("pair", "group", "text") if part in table.columns
    }
    cells["label"] = table.columns["score"] if model is None else _scores(table, model, remarks)
    cells["annotator"] = [_NAME] * count
    cells["item"] = table.columns.get("item", table.numbers)
    judgements = check_judgements(
        replace(table, columns=cells), remarks, scale=None, for_audit=True, keep_strays=True
    )
    if judgements.scale and not judgements.scale.has_words:
        # Probabilities that happen to lie close together are still on a scale from 0 to 1.
        low, high = judgements.scale.low, judgements.scale.high
        judgements = replace(judgements, scale=Scale(min(low, 0), max(high, 1)))
    remarks.notes.append(
        "A model has no peers, so its raw shift is used. If the twins truly differ, so will a fair "
        "model's scores: read the pairs."
    )
    result = audit_judgements(judgements, remarks, settings)
    return replace(result, rejected=remarks.closed())


def _scores(table: Table, model: Model, remarks: Remarks) -> list[float]:
    known: dict[str, float] = {}
    scores = []
    for number, cell in zip(table.numbers, table.columns["text"], strict=True):
        if not text_of(cell):
            raise remarks.error(f"row {number} has no text. Fill it in, or remove its pair.")
        text = str(cell)
        if text not in known:
            known[text] = _number(model(text), number, remarks)
        scores.append(known[text])
    return scores


def _number(answer: SupportsFloat, row: int, remarks: Remarks) -> float:
    with suppress(TypeError):
        if math.isfinite(answer):
            return float(answer)
    raise remarks.error(
        f"for row {row} the model returned {str(answer)[:60]!r}. Wrap it in a function that "
        "returns one finite number for a text."
    )
