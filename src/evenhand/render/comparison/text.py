"""A comparison for the terminal."""

from collections.abc import Iterable, Iterator
from textwrap import shorten

from evenhand.coverage.measures import BY_NAME
from evenhand.coverage.records import Comparison, Difference, Validation
from evenhand.render.comparison import wording
from evenhand.render.escape import for_terminal
from evenhand.render.figures import aligned, figure, notes_text, paragraph
from evenhand.text.names import counted

_MOST_PAIRS = 10
_MOST_FORMS = 6
_SHOWN = 170


def comparison_text(result: Comparison) -> Iterator[str]:
    yield paragraph(wording.title(result))
    yield "\n"
    yield from map(paragraph, wording.summary(result))
    yield "\n"
    for group in result.groups:
        sizes = f"{counted(group.documents, 'document')}, {counted(group.sentences, 'sentence')}"
        forms = ", ".join(f"{f} ({n:,})" for f, n in list(group.matched.items())[:_MOST_FORMS])
        found = f" Found as {forms}." if forms else ""
        yield paragraph(f"{group.name}: {sizes}.{found}", rest="  ")
    yield from _tables(result, result.differences, "", with_rates=True)
    yield from _tables(result, result.within_topics or (), ", within topics")
    yield from _pairs(result)
    if result.validation:
        yield from _accuracy(result.validation)
        yield from _tables(result, result.validation.differences, ", corrected by people's coding")
    yield "\n"
    yield paragraph(
        "* Significant: a corrected p of 0.05 or less, and an interval that misses zero. "
        "Intervals are 95%, each on its own."
    )
    if result.words:
        yield "\nWords that set each group apart\n"
    for group in result.groups:
        if words := [word.word for word in result.words if word.group == group.name]:
            yield paragraph(f"{group.name}: {', '.join(words)}", rest="  ")
    if result.left_out:
        yield "\nLeft out\n"
        yield from (paragraph(line, first="- ", rest="  ") for line in wording.left_out(result))
    yield from notes_text(result.notes)


def _tables(
    result: Comparison, differences: Iterable[Difference], how: str, *, with_rates: bool = False
) -> Iterator[str]:
    rates = {group.name: group.rates for group in result.groups}
    for (first, second), some in wording.by_contrast(differences).items():
        shown = [name for name in (first, second) if with_rates and name in rates]
        rows = [["Measure", *shown, "Difference", "Interval", "Corrected p", ""]]
        for one in some:
            measure = BY_NAME[one.measure]
            # A kind or type that was never found would only lengthen the table.
            if ":" in measure.name and not any(
                of[measure.name].count for of in rates.values() if measure.name in of
            ):
                continue
            values = [figure(rates[name][measure.name].value) for name in shown]
            figures = [figure(one.estimate, "+.2f"), wording.interval(one, "+.2f")]
            label = measure.label if measure.least else f"{measure.label} {measure.unit}"
            rows.append([label, *values, *figures, wording.p_value(one), "*" * one.significant])
        yield f"\n{for_terminal(f'{first} minus {second}{how}')}\n"
        yield from aligned(rows)


def _pairs(result: Comparison) -> Iterator[str]:
    pairs = result.pairs or ()
    if pairs:
        more = f": the first {_MOST_PAIRS} of {len(pairs):,}" if pairs[_MOST_PAIRS:] else ""
        yield f"\nPairs{more}\n"
    for pair in pairs[:_MOST_PAIRS]:
        yield paragraph(pair.topic)
        for side in pair.sides:
            opening = shorten(
                " ".join(line.text for line in result.lines_of(side)), _SHOWN, placeholder=" …"
            )
            yield paragraph(f"{side.group}: {opening}", first="  ", rest="    ")


def _accuracy(validation: Validation) -> Iterator[str]:
    yield "\nThe model against people's coding\n"
    rows = (
        (one.group, one.label, one.coded, wording.rate(one.precision), wording.rate(one.recall))
        for one in validation.accuracy
    )
    yield from aligned([("Group", "Label", "Coded", "Precision", "Recall"), *rows])
