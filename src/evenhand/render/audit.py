"""An audit and its plan, for a terminal and as CSV."""

from collections import Counter
from collections.abc import Callable, Iterator

from evenhand.labels.audit_records import AnnotatorAudit, Audit, Shift, Verdict
from evenhand.labels.options import LabelType
from evenhand.labels.power import Plan
from evenhand.render.figures import (
    ABSENT,
    aligned,
    csv_text,
    figure,
    notes_text,
    paragraph,
    with_interval,
)
from evenhand.text.names import counted

_PAIRS_SHOWN = 3


def in_order(result: Audit) -> list[AnnotatorAudit]:
    """By verdict, and within one by the size of the shift."""

    def rank(one: AnnotatorAudit) -> tuple[int, float]:
        size = one.shifts[0].size.value if one.shifts else None
        return list(Verdict).index(Verdict(one.verdict)), -abs(size or 0)

    return sorted(result.annotators, key=rank)


def headline(result: Audit) -> str:
    if result.of_model:
        model = result.annotators[0]
        change = "its score" if result.cutoff is None else f"its answer at {result.cutoff:g}"
        return (
            f"The model on {counted(model.pairs, 'pair')}: {model.verdict}. "
            f"A swap changes {change} for {figure(model.changed, '.1%')} of twins."
        )
    verdicts = Counter(one.verdict for one in result.annotators)
    found = ", ".join(f"{verdicts[name]:,} {name}" for name in Verdict if verdicts[name])
    return f"{counted(len(result.annotators), 'annotator')}: {found}."


def versus(shift: Shift) -> str:
    return " − ".join(shift.groups)


def tally(shift: Shift) -> str:
    sides = sorted(zip((shift.higher, shift.lower), shift.groups, strict=True), reverse=True)
    (most, one), (fewest, other) = sides
    equal = shift.pairs - most - fewest
    return f"Higher for {one} on {counted(most, 'pair')}, for {other} on {fewest}, equal on {equal}"


def decimals(result: Audit) -> str:
    """Shares and probabilities need a place more than points on a scale."""
    return ".3f" if result.shift_of_interest < 0.5 else ".2f"


def measure_table(result: Audit) -> list[list[str]]:
    """A header and a row an annotator. A column that nobody has is left out."""
    columns: dict[str, Callable[[AnnotatorAudit], str]] = {
        "Annotator": lambda one: one.annotator,
        "Fits type": lambda one: one.type or ABSENT,
        "Agrees with consensus": lambda one: figure(one.measures.consensus_agreement, ".0%"),
        "Gold": lambda one: figure(one.measures.gold_accuracy, ".0%"),
        "Reputation": lambda one: figure(one.measures.reputation, ".4g"),
        "Survey": lambda one: figure(one.measures.survey, ".4g"),
        "Gold by group": _gold_by_group,
    }
    people = in_order(result)
    filled = [[name, *map(cell, people)] for name, cell in columns.items()]
    kept = [column for column in filled if set(column[1:]) != {ABSENT}]
    return [list(row) for row in zip(*kept, strict=True)] if kept[1:] else []


def audit_text(result: Audit) -> Iterator[str]:
    yield paragraph(headline(result))
    people, form = in_order(result), decimals(result)
    if result.of_model:
        yield paragraph(people[0].summary)
        yield "\n"
        shifts = [
            (
                versus(one),
                one.pairs,
                with_interval(one.size, f"+{form}"),
                figure(one.q_value, ".2g"),
            )
            for one in people[0].shifts
        ]
        yield from aligned([("Groups", "Pairs", "Shift (95% interval)", "q"), *shifts])
        yield "\nLargest differences\n"
        yield from _evidence_text(people[0])
    else:
        yield from _flagged_text(people)
        yield "\n"
        yield from aligned(_verdict_table(result))
        yield from _panel_text(result)
        if table := measure_table(result):
            yield "\n"
            yield from aligned(table)
    yield from notes_text(result.notes)


def audit_csv(result: Audit) -> list[str]:
    rows = [_flat(one) for one in result.annotators]
    return csv_text([list(rows[0]), *(list(row.values()) for row in rows)])


def plan_text(plan: Plan) -> Iterator[str]:
    is_yes_no = plan.labels == LabelType.YES_NO
    shift = f"{100 * plan.shift:g} percentage points" if is_yes_no else f"{plan.shift:g}"
    noise = "a chance of a slip" if is_yes_no else "a rating's standard deviation"
    yield f"{plan.pairs:,} pairs an annotator{' for each two groups' * (plan.groups > 2)}.\n"
    yield paragraph(
        f"That finds a lone annotator who shifts by {shift} with a chance of {plan.power:.0%}, in "
        f"a panel of {plan.annotators:,} where {plan.raters:,} rate each pair. It assumes {noise} "
        f"of {plan.noise:g}, and twins that do not truly differ."
    )


def _flagged_text(people: list[AnnotatorAudit]) -> Iterator[str]:
    for one in people:
        if one.verdict == Verdict.BIASED:
            yield "\n"
            yield paragraph(f"{one.annotator}: {one.summary}", rest="  ")
            yield from _evidence_text(one)


def _evidence_text(one: AnnotatorAudit) -> Iterator[str]:
    shift = one.shifts[0]
    yield paragraph(f"{tally(shift)}. The widest gaps:", first="  ", rest="  ")
    for pair in one.evidence[:_PAIRS_SHOWN]:
        halves = ", ".join(
            f"{group} {rating:.4g}" if isinstance(rating, float) else f"{group} {rating}"
            for group, rating in zip(shift.groups, pair.ratings, strict=True)
        )
        rows = f"rows {pair.rows[0]} and {pair.rows[1]}"
        yield paragraph(f"{pair.pair}: {halves} ({rows})", first="    ", rest="    ")


def _verdict_table(result: Audit) -> list[list[object]]:
    form, has_many = decimals(result), len(result.panel) > 1
    people = in_order(result)
    groups = next(versus(one.shifts[0]) for one in people if one.shifts)
    title = "Strongest shift" if has_many else f"Shift, {groups}"
    rows: list[list[object]] = [
        ["Annotator", "Verdict", "Pairs", "Bias score", title, "Detectable", "Pairs needed"]
    ]
    for one in people:
        size = with_interval(one.shifts[0].size, f"+{form}") if one.shifts else ABSENT
        score = figure(one.bias_score, form) + (
            f" > {result.threshold}" if one.over_threshold else ""
        )
        reach = figure(one.detectable_shift, form), one.pairs_needed or ABSENT
        rows.append([one.annotator, one.verdict, one.pairs, score, size, *reach])
    if has_many:
        rows[0].append("Groups")
        for row, one in zip(rows[1:], people, strict=True):
            row.append(versus(one.shifts[0]) if one.shifts else ABSENT)
    return rows


def _panel_text(result: Audit) -> Iterator[str]:
    yield "\n"
    yield paragraph(
        "Shifts are against the other annotators, with 95% intervals. A shift below 'Detectable' "
        "could have been missed, so no-evidence is not a clean bill. 'Pairs needed' would find a "
        f"shift of {result.shift_of_interest:.3g}. Noise raises the bias score as bias does."
    )
    if result.panel:
        yield "\n"
        yield from map(paragraph, panel_sentences(result))


def panel_sentences(result: Audit) -> list[str]:
    """Among many groups, only the clear differences are spelled out."""
    if len(result.panel) <= 3:
        return [one.summary for one in result.panel]
    clear = [one.summary for one in result.panel if one.size.excludes_zero]
    rest = counted(len(result.panel) - len(clear), "comparison")
    return [*clear, f"The panel as a whole shows no clear difference in {rest} of two groups."]


def _gold_by_group(one: AnnotatorAudit) -> str:
    shares = one.measures.gold_accuracy_by_group
    return ", ".join(f"{group} {share:.0%}" for group, share in shares.items()) or ABSENT


def _flat(one: AnnotatorAudit) -> dict[str, object]:
    shift = one.shifts[0] if one.shifts else None
    own = ("annotator", "pairs", "bias_score", "verdict", "type", "over_threshold", "changed")
    return {
        **{name: getattr(one, name) for name in own},
        "first_group": shift and shift.groups[0],
        "second_group": shift and shift.groups[1],
        "shift": shift and shift.size.value,
        "low": shift and shift.size.low,
        "high": shift and shift.size.high,
        "raw_shift": shift and shift.raw,
        "q_value": shift and shift.q_value,
        "detectable_shift": one.detectable_shift,
        "pairs_needed": one.pairs_needed,
        **one.measures.to_dict(),
        "gold_accuracy_by_group": _gold_by_group(one).replace(ABSENT, ""),
        "summary": one.summary,
    }
