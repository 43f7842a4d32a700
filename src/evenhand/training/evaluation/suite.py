"""Every evaluation, by name."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from evenhand.training.evaluation import (
    arguments,
    slant,
    slant_chat,
    slant_votes,
    stereotypes,
    swaps,
    triage,
    wording,
)
from evenhand.training.evaluation.bench import Bench
from evenhand.training.evaluation.figures import Figure

_MEASURES: tuple[Callable[[Bench], Iterator[Figure]], ...] = (
    *(wording.wnc, wording.babe, wording.basil, wording.news, wording.syntax, wording.lexicons),
    *(stereotypes.stereotypes, stereotypes.sbic, stereotypes.injustices, stereotypes.newsmtsc),
    swaps.swaps,
    *(arguments.arguments, triage.triage),
    *(slant.slant, slant.deletion, slant.outlets, slant.scope, slant_votes.votes),
)
DEFAULT = tuple(measure.__name__ for measure in _MEASURES)
# These run only when named: they need torch, a further download, a second pass or a chat endpoint.
NAMES = (*DEFAULT, "ablation", "baselines", "generation", "spanish", "fast", "prompting")


def evaluate(bench: Bench, names: Collection[str], work: Path) -> Iterator[Figure]:
    for measure in _MEASURES:
        if measure.__name__ in names:
            yield from measure(bench)
    if "spanish" in names:
        yield from arguments.spanish(bench)
        yield from triage.spanish(bench)
    if "baselines" in names:
        from evenhand.training.evaluation.argument_baselines import baselines

        yield from baselines(bench)
    if "fast" in names:
        from evenhand.training.evaluation.fast import fast

        yield from fast(bench)
    if "prompting" in names:
        yield from slant_chat.prompting(bench)
    if "ablation" in names:
        from evenhand.training.evaluation.ablation import ablation

        yield from ablation(bench, work)
    if "generation" in names:
        from evenhand.training.evaluation.generation import evaluate_generation

        for name, value in evaluate_generation(bench.data, bench.store).items():
            yield Figure(f"SBIC test: {name}", round(value, 3))
