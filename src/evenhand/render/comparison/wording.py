"""The sentences and figures that every view of a comparison shares."""

import math
from collections.abc import Iterable

from evenhand.coverage.measures import BY_NAME, SLANT
from evenhand.coverage.notes import REASONS
from evenhand.coverage.records import Comparison, Difference, Rate
from evenhand.render.figures import ABSENT, figure
from evenhand.text.names import counted

_MOST_IN_SUMMARY = 3
_NOT_A_TYPE = ("loaded-words", "sentiment", "stereotypes", "injustices", "slant")


def title(result: Comparison) -> str:
    question, names = result.tally.question, [group.name for group in result.groups]
    listed = f"{', '.join(names[:-1])} and {names[-1]}"
    who = listed if len(names) <= 4 else f"{len(names)} groups by {question.by}"
    return f"{who} on {question.about.name}" if question.about else who


def interval(one: Rate | Difference, form: str = ".2f") -> str:
    return ABSENT if one.low is None else f"{figure(one.low, form)} to {figure(one.high, form)}"


def rate(one: Rate | None) -> str:
    return f"{one.value:.2f} ({interval(one)})" if one else ABSENT


def p_value(difference: Difference) -> str:
    p = difference.corrected_p_value
    if p is None:
        return "too few"
    # Rounded up, so that 0.0504 does not seem to pass.
    return "<0.001" if p < 0.001 else f"{math.ceil(round(1000 * p, 3)) / 1000:.3f}"


def by_contrast(differences: Iterable[Difference]) -> dict[tuple[str, str], list[Difference]]:
    contrasts: dict[tuple[str, str], list[Difference]] = {}
    for difference in differences:
        contrasts.setdefault(difference.between, []).append(difference)
    return contrasts


def stated(difference: Difference) -> str:
    measure = BY_NAME[difference.measure]
    higher, lower = difference.between if difference.estimate > 0 else difference.between[::-1]
    sign = 1 if difference.estimate > 0 else -1
    low, high = sorted(sign * (end or 0.0) for end in (difference.low, difference.high))
    way = "further right" if measure is SLANT else "more positive" if measure.least else "higher"
    unit = "" if measure.least else f" {measure.unit}"
    form = ".1f" if high >= 5 else ".2f"
    size = f"{abs(difference.estimate):{form}}{unit} ({low:{form}} to {high:{form}})"
    return f"{measure.label}: {way} for {higher} than for {lower}, by {size}."


def summary(result: Comparison) -> list[str]:
    """What was found, claiming no more than the tests allow."""
    found = [d for d in result.differences if d.significant]
    found.sort(key=lambda d: d.measure not in _NOT_A_TYPE)
    lines = [stated(difference) for difference in found[:_MOST_IN_SUMMARY]]
    if more := len(found[_MOST_IN_SUMMARY:]):
        lines.append(f"The tables mark {counted(more, 'more significant difference')}.")
    if not found:
        lines.append(
            "Not enough evidence of a difference: the sample is too small."
            if result.too_small
            else "No difference is significant. The intervals show how large one could still be."
        )
    elif result.too_small:
        lines.append("Caution: the sample is too small to say much more, or to be sure of a size.")
    for (first, second), some in by_contrast(result.framing or ()).items():
        names = ", ".join(BY_NAME[one.measure].label.lower() for one in some)
        lines.append(
            f"A sign of framing injustice: within topics, {first} and {second} differ in {names}."
        )
    if result.pairs and not result.framing:
        lines.append("Within topics there is not enough evidence of a difference in framing.")
    if result.validation and result.validated:
        confirmed = [d for d in result.validation.differences if d.significant]
        lines += [
            f"{stated(d)[:-1]}, once corrected by people's coding."
            for d in confirmed[:_MOST_IN_SUMMARY]
        ]
        if not confirmed:
            lines.append("Once corrected by people's coding, no difference is significant.")
    return lines


def left_out(result: Comparison) -> list[str]:
    return [
        f"{what.capitalize()} that {REASONS[reason]}: {count:,}"
        for (what, reason), count in result.left_out_counts.items()
    ]
