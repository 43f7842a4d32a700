"""Consensus labels, for a terminal and as CSV."""

from collections.abc import Iterator

from evenhand.labels.consensus import Consensus, ItemLabel
from evenhand.labels.options import Method
from evenhand.labels.records import Label
from evenhand.labels.table import some
from evenhand.render.figures import ABSENT, aligned, csv_text, figure, notes_text, paragraph
from evenhand.text.names import counted


def consensus_text(result: Consensus) -> Iterator[str]:
    is_average = result.method in (Method.MEAN, Method.MEDIAN)
    rows = [
        (
            one.item,
            _outcome(one),
            figure(one.spread if is_average else one.confidence),
            one.judgements,
        )
        for one in result.items
    ]
    yield from aligned(
        [("Item", "Label", "Spread" if is_average else "Confidence", "Judgements"), *rows]
    )
    ties = counted(sum(bool(one.tied) for one in result.items), "tie")
    yield f"\n{counted(len(result.items), 'item')} by {result.method}, with {ties}.\n"
    if result.changes is not None:
        how = f"at weight {result.flagged_weight:g}" if result.flagged_weight else "dropped"
        yield "\n"
        yield paragraph(
            f"With {some(result.flagged)} {how}, {counted(len(result.changes), 'label')} changed."
        )
    if result.changes:
        changes = [(one.item, _label(one.before), _label(one.after)) for one in result.changes]
        yield from aligned([("Item", "Before", "After"), *changes])
    yield from notes_text(result.notes)


def consensus_csv(result: Consensus) -> list[str]:
    before = {change.item: change.before for change in result.changes or ()}
    header = ["item", "label", "confidence", "spread", "judgements", "tied"]
    rows: list[list[object]] = [[*header, "changed", "before"] if result.flagged else [*header]]
    for one in result.items:
        tied = "|".join(map(str, one.tied))
        rows.append([one.item, one.label, one.confidence, one.spread, one.judgements, tied])
        if result.flagged:
            rows[-1] += [one.item in before, before.get(one.item, one.label)]
    return csv_text(rows)


def _outcome(item: ItemLabel) -> str:
    return f"tie: {', '.join(map(_label, item.tied))}" if item.tied else _label(item.label)


def _label(label: Label | None) -> str:
    return ABSENT if label is None else f"{label:.4g}" if isinstance(label, float) else str(label)
