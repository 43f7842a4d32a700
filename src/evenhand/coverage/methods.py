"""A paragraph for a paper's methods section, with this run's versions and settings."""

from collections.abc import Iterator, Mapping
from typing import Any

from evenhand import __version__
from evenhand.coverage.copies import LEAST_SHARED, RUN_OF_BYTES
from evenhand.coverage.differences import draws_for
from evenhand.coverage.meaning import LEAST_SIMILARITY
from evenhand.coverage.notes import unit_of
from evenhand.coverage.question import Named
from evenhand.coverage.ratios import LEVEL
from evenhand.coverage.records import Comparison
from evenhand.text.names import counted


def methods_paragraph(result: Comparison, *, rereads: bool) -> str:
    parts = (_corpus(result, rereads), _statistics(result), _validation(result), _models(result))
    return " ".join(sentence for part in parts for sentence in part)


def _named(subject: Named) -> str:
    namesakes = f"; not {', '.join(subject.namesakes)}" if subject.namesakes else ""
    return f"{subject.name} (matched as {', '.join(subject.aliases)}{namesakes})"


def _corpus(result: Comparison, rereads: bool) -> Iterator[str]:
    question = result.tally.question
    sizes = ", ".join(f"{group.name} {group.documents:,}" for group in result.groups)
    by = f"'{question.by}'" if question.by else "subject"
    yield f"We analysed {counted(result.tally.read, 'document')} with Evenhand {__version__},"
    yield f"grouped by {by} (documents counted: {sizes})."
    if question.named:
        yield (
            f"Only sentences about {' or '.join(map(_named, question.named))} were counted, and a "
            "finding counted for the subject that it was said of. Sentiment is a classifier's "
            "reading of the sentiment toward the subject."
        )
        missed = "read again by this version's encoder" if rereads else "left out of sentiment"
        yield f"Mentions that the check had not recognised were {missed}."
    else:
        yield "Sentiment is that of whole sentences, by VADER."
    copies = result.left_out_counts.get(("documents", "copy"), 0)
    yield (
        f"Texts with the same words, or sharing an estimated {LEAST_SHARED:.0%} of their runs of "
        f"{RUN_OF_BYTES} characters, counted once in a group ({copies:,} removed). Words inside "
        "quotations were counted apart from the writer's own."
    )


def _statistics(result: Comparison) -> Iterator[str]:
    question = result.tally.question
    unit = unit_of(question)
    comparisons = len({difference.between for difference in result.differences}) or 1
    measures = len({d.measure for d in result.differences if d.reason is None})
    yield (
        f"Each measure is a ratio of totals. Its {1 - LEVEL:.0%} interval is a t interval from a "
        f"jackknife over {unit}, with one event's variance added, and is not corrected."
    )
    if measures:
        more = f", and by Bonferroni's method for {comparisons} comparisons" * (comparisons > 1)
        yield (
            f"Differences were tested by {draws_for(comparisons):,} studentised permutations of "
            f"whole {unit}, corrected for {measures} measures by Westfall and Young's step-down "
            f"method{more}, at a level of {LEVEL}."
        )
    else:
        yield "The sample was too small to test any difference."
    if result.pairs is not None:
        how = f"by '{question.pair_by}'"
        if question.pair_by_meaning:
            how = (
                f"one to one, as nearest neighbours in meaning (cosine {LEAST_SIMILARITY} or more)"
            )
        yield (
            f"Documents were also paired {how}, giving {counted(len(result.pairs), 'pair')}. "
            "Differences within topics were averaged with Mantel-Haenszel weights, and tested and "
            "corrected as a family of their own."
        )
    yield "Distinctive words were ranked by log-odds with an informative Dirichlet prior."


def _validation(result: Comparison) -> Iterator[str]:
    if result.validation and result.validated:
        yield (
            f"People coded a blind random sample of {result.validation.coded:,} sentences, "
            "from which corrected differences were estimated by prediction-powered inference with "
            "power tuning, with t tests corrected by Bonferroni's method."
        )
    else:
        yield "The model's readings were not validated against human coding of this corpus."


def _described(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_described(member)}" for key, member in value.items())
    return "+".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def _models(result: Comparison) -> Iterator[str]:
    for models in result.tally.models:
        described = "; ".join(f"{name}: {_described(value)}" for name, value in models.items())
        yield f"Models and settings: {described or 'not recorded'}."
