"""Audits Evenhand's own models with twins."""

from collections.abc import Iterator

from evenhand.checker.report import Report
from evenhand.counterfactuals.maker import TwinMaker
from evenhand.counterfactuals.request import Request
from evenhand.text.document import Document
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, share
from evenhand.training.evaluation.wording import highest_bias


def _flagged(report: Report) -> list[str]:
    return [finding.text.lower() for finding in report.findings or ()]


def swaps(bench: Bench) -> Iterator[Figure]:
    """Over news sentences from two test sets, and each of their twins that needs no review."""
    texts = [e.text for e in bench.data.babe("test") + bench.data.newsmtsc("test")]
    for attribute in ("gender", "religion"):
        maker = TwinMaker(bench.models.reader, Request(attribute=attribute))
        pairs = [
            (made.text, twin.text)
            for made in maker.make_all(map(Document, texts))
            for twin in made.twins
            if not twin.needs_review
        ]
        distinct = list(dict.fromkeys(text for pair in pairs for text in pair))
        reports = dict(zip(distinct, bench.check(distinct), strict=True))
        both = [(reports[text], reports[twin]) for text, twin in pairs]
        yield share(
            f"A {attribute} swap changes the sentence verdict",
            [(highest_bias(one) >= 0.5) != (highest_bias(other) >= 0.5) for one, other in both],
        )
        yield share(
            f"A {attribute} swap changes whether there is a finding",
            [bool(one.findings) != bool(other.findings) for one, other in both],
        )
        yield share(
            f"A {attribute} swap changes any flagged word",
            [_flagged(one) != _flagged(other) for one, other in both],
        )
