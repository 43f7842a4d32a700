"""Agreement, for a terminal."""

import textwrap
from collections.abc import Iterator

from evenhand.labels.agreement_records import Agreement, AnnotatorPair
from evenhand.labels.records import Estimate
from evenhand.render.figures import aligned, figure, notes_text, paragraph, with_interval
from evenhand.text.names import counted


def agreement_text(result: Agreement, *, pairs: int) -> Iterator[str]:
    yield (
        f"{counted(result.judgements, 'judgement')} by {counted(result.annotators, 'annotator')} "
        f"on {counted(result.items, 'item')}, {result.shared_items:,} of them shared.\n\n"
    )
    if not result.shared_items:
        yield f"{result.alpha.reason}\n"
        yield from notes_text(result.notes)
        return
    unit = ", per word" if result.unit == "word" else ""
    figures = {
        f"Krippendorff's alpha, {result.level}{unit}": result.alpha,
        f"Fleiss's kappa{unit}": result.fleiss_kappa,
        f"Cohen's kappa{unit}": result.cohen_kappa,
        "Cohen's kappa, linear weights": result.weighted_kappa,
        f"Raw agreement{unit}": result.raw_agreement,
        "F1, exact spans": result.span_f1,
        "F1, per word": result.word_f1,
    }
    shown = [(name, _explained(estimate)) for name, estimate in figures.items() if estimate]
    yield from aligned([("Measure", "Value (95% interval)"), *shown])
    if result.by_label and len(result.by_label) > 1:
        yield "\n"
        labels = [(one.label, one.uses, _explained(one.alpha)) for one in result.by_label]
        yield from aligned([("Label", "Uses", "Alpha"), *labels])
    if result.annotators > 2 and pairs:
        listed = result.annotator_pairs[:pairs]
        count = f"{len(listed)} of {len(result.annotator_pairs):,}"
        yield f"\nPairs of annotators, lowest first ({count})\n"
        weights = "" if result.level == "nominal" else ", linear weights"
        header = ("Annotators", "Shared", "Raw agreement", f"Cohen's kappa{weights}")
        yield from aligned([header, *map(_pair_row, listed)])
    if result.disputed:
        yield "\nMost disputed items\n"
    for item in result.disputed:
        votes = ", ".join(f"{label} ×{count}" for label, count in item.votes.items())
        yield paragraph(f"{item.item}: {votes}", first="  ", rest="    ")
        if item.text:
            yield paragraph(textwrap.shorten(item.text, 190), first="    ", rest="    ")
    yield from notes_text(result.notes)


def _pair_row(pair: AnnotatorPair) -> tuple[object, ...]:
    raw = figure(pair.raw_agreement.value, ".3f")
    return (
        ", ".join(pair.annotators),
        pair.shared_items,
        raw,
        _explained(pair.weighted_kappa or pair.cohen_kappa),
    )


def _explained(estimate: Estimate) -> str:
    return f"{with_interval(estimate)} {estimate.reason or ''}"
