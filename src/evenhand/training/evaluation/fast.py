"""Figures for the small model: the large one's own measures, and how often the two agree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from evenhand.checker.models import LoadedModels
from evenhand.checker.report import Report
from evenhand.training.evaluation import stereotypes, swaps, wording
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure, share

_MEASURES = (
    *(wording.wnc, wording.babe, wording.basil, wording.news, wording.syntax),
    *(stereotypes.stereotypes, stereotypes.injustices, stereotypes.newsmtsc, swaps.swaps),
)


class FastBench(Bench):
    @cached_property
    def models(self) -> LoadedModels:
        return LoadedModels(self.store, is_fast=True)


def _shared(these: list[Report], those: list[Report]) -> list[bool]:
    return [
        any(finding.overlaps(other) for other in that.findings or ())
        for this, that in zip(these, those, strict=True)
        for finding in this.findings or ()
    ]


def fast(bench: Bench) -> Iterator[Figure]:
    small = FastBench(bench.data, bench.store)
    for measure in _MEASURES:
        yield from (replace(figure, name=f"Fast: {figure.name}") for figure in measure(small))
    texts = [example.text for example in bench.data.babe("test")]
    own, large = small.check(texts), bench.check(texts)
    yield share("Fast: BABE test: the large model's findings that it makes", _shared(large, own))
    yield share("Fast: BABE test: its findings that the large model makes", _shared(own, large))
