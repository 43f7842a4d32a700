"""What training found, for a terminal."""

from collections.abc import Iterator

from evenhand.labels.audit_records import Verdict as AuditVerdict
from evenhand.render.figures import aligned, figure, notes_text, paragraph
from evenhand.text.names import counted
from evenhand.training.study.comparison import FEWEST_FOR_INTERVAL, OVERALL, Comparison, Interval
from evenhand.training.study.record import FEWEST_HELD_OUT, Training, Verdict
from evenhand.training.study.split import HELD_OUT_SHARE
from evenhand.training.study.wording import FALSE_ALARMS

_HEADLINES = {
    Verdict.BETTER: "The new model agrees with this study better than the shipped one does.",
    Verdict.WORSE: "The new model agrees with this study less than the shipped one. Do not use it.",
    Verdict.NOT_SHOWN_BETTER: "The new model is not shown to be better than the shipped one. "
    "Keep the shipped one, or label more items.",
    Verdict.TOO_FEW_ITEMS: "There are too few items to tell whether the new model is better. That "
    f"takes {FEWEST_HELD_OUT / HELD_OUT_SHARE:.0f} with a consensus, counting twins as one.",
}
_NAMES = {
    OVERALL: "Overall (mean F1)",
    FALSE_ALARMS: "Plain items flagged",
    "biased": "Biased or not",
    "words": "Loaded words",
}
_COLUMNS = ("Cases", "Shipped", "New", "Difference")


def _name(measure: str) -> str:
    return _NAMES.get(measure) or measure.replace("_", " ").capitalize()


def _cell(interval: Interval, form: str = ".2f") -> str:
    value, low, high = (figure(end, form) for end in (interval.value, interval.low, interval.high))
    return value if interval.low is None else f"{value} ({low} to {high})"


def _row(one: Comparison) -> tuple[str, ...]:
    cells = _cell(one.shipped), _cell(one.new), _cell(one.difference, "+.2f")
    return _name(one.measure), f"{one.cases:,}", *cells


def _warnings(training: Training) -> Iterator[str]:
    if not training.changed:
        yield "No change helped on the dev items, so the new model is a copy of the shipped one."
    for one in training.figures:
        low, high = one.difference.low or 0, one.difference.high or 0
        if one.measure != OVERALL and (low > 0 if one.measure == FALSE_ALARMS else high < 0):
            yield f"It does worse on: {_name(one.measure).lower()}."
    for audit in training.twins:
        name = _name(audit.answer).lower()
        if audit.new.verdict == AuditVerdict.BIASED:
            also = ", as does the shipped one" if audit.shipped.verdict == audit.new.verdict else ""
            yield f"It scores identities unequally on '{name}'{also}. See the twins below."
        if (audit.changed.difference.low or 0) > 0:
            yield f"A swap of identity changes its answer on '{name}' more often than before."


def training_text(training: Training) -> Iterator[str]:
    yield paragraph(_HEADLINES[training.verdict])
    yield from map(paragraph, _warnings(training))
    items = training.items
    yield (
        f"\nFitted on {counted(items['train'], 'item')}, tuned on {items['dev']:,}, and measured "
        f"on {items['held_out']:,} others, with 95% intervals.\n"
    )
    yield from aligned([("F1, or a share", *_COLUMNS), *map(_row, training.figures)])
    notes = list(training.notes)
    if training.twins:
        pairs = counted(training.twins[0].pairs, "pair")
        yield f"\nTwins of items that it was not fitted on: {pairs}.\n"
        changes = (_row(audit.changed) for audit in training.twins)
        yield from aligned([("A swap changes", *_COLUMNS), *changes])
    else:
        notes.append("No item outside training has a twin, so neither model was audited.")
    for audit in training.twins:
        yield f"\n{_name(audit.answer)}, by score\n"
        for name, one in (("Shipped", audit.shipped), ("New", audit.new)):
            yield paragraph(f"{name}: {one.verdict}. {one.summary}", first="  ", rest="    ")
    shown = (*training.figures, *(audit.changed for audit in training.twins))
    if any(one.difference.low is None for one in shown):
        notes.append(f"A row with under {FEWEST_FOR_INTERVAL} cases is too uncertain to go by.")
    yield from notes_text(notes)
