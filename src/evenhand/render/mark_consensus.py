"""The consensus on spans or sets of labels, for a terminal and as CSV: one row a mark."""

from collections.abc import Iterator

from evenhand.labels.consensus_records import AgreedMark, Consensus, ItemLabel
from evenhand.labels.table import some
from evenhand.render.figures import ABSENT, aligned, csv_text, figure, notes_text, paragraph
from evenhand.text.names import counted


def marks_text(result: Consensus) -> Iterator[str]:
    rows: list[tuple[object, ...]] = [("Item", "Label", "Share", "Judgements", "")]
    for item in result.items:
        rows += [
            (
                item.item,
                f"{'tie: ' * is_tied}{one.label}",
                figure(one.share),
                item.judgements,
                _at(one),
            )
            for one, is_tied in _marks(item)
        ] or [(item.item, item.label or ABSENT, ABSENT, item.judgements, "")]
    yield from aligned(rows)
    agreed = counted(sum(len(item.marks or ()) for item in result.items), "mark")
    ties = counted(sum(len(item.tied_marks or ()) for item in result.items), "tie")
    yield f"\n{agreed} on {counted(len(result.items), 'item')} by majority, with {ties}.\n"
    if result.changes is not None:
        how = f"at weight {result.flagged_weight:g}" if result.flagged_weight else "dropped"
        changed = f": {some(one.item for one in result.changes)}" if result.changes else ""
        count = counted(len(result.changes), "item")
        yield "\n" + paragraph(f"With {some(result.flagged)} {how}, {count} changed{changed}.")
    yield from notes_text(result.notes)


def marks_csv(result: Consensus) -> list[str]:
    changed = {change.item for change in result.changes or ()}
    header = ["item", "label", "start", "end", "words", "share", "tied", "judgements", "changed"]
    rows: list[list[object]] = [[*header]]
    for item in result.items:
        marks: list[list[object]] = [
            [one.label, one.start, one.end, one.text, one.share, is_tied]
            for one, is_tied in _marks(item)
        ] or [[item.label, None, None, None, None, False]]
        rows += [[item.item, *mark, item.judgements, item.item in changed] for mark in marks]
    return csv_text(row if result.flagged else row[:-1] for row in rows)


def _marks(item: ItemLabel) -> Iterator[tuple[AgreedMark, bool]]:
    yield from ((mark, False) for mark in item.marks or ())
    yield from ((mark, True) for mark in item.tied_marks or ())


def _at(mark: AgreedMark) -> str:
    if mark.start is None:
        return ""
    return f"{mark.start}-{mark.end}" + (f" “{mark.text}”" if mark.text else "")
