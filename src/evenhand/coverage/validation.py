"""Measures the model's errors in each group against people's coding, and corrects for them.

The correction is prediction-powered inference with power tuning (Angelopoulos, Duchi and Zrnic,
2023): the model's figure over all sentences, weighted by how well it predicts people's answers,
plus the mean of what that misses on the coded sample.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from evenhand.coverage.differences import FEWEST_CLUSTERS, differences
from evenhand.coverage.measures import LOADED_SENTENCES, SENTIMENT, Measure
from evenhand.coverage.question import FEWEST_CODED
from evenhand.coverage.ratios import LEVEL, combine
from evenhand.coverage.records import THE_REST, Accuracy, Difference, Rate, Validation
from evenhand.coverage.sampling import CodedLine
from evenhand.coverage.table import Table, by_cluster, rounded
from evenhand.labels.arrays import Codes, Floats

VALIDATED_MEASURES = (LOADED_SENTENCES, SENTIMENT)


@dataclass(frozen=True)
class _Answers:
    """An entry for each coded sentence."""

    rows: Codes
    model: Floats
    people: Floats

    @property
    def trust(self) -> float:
        """The weight on the model that makes the interval narrowest."""
        spread = self.model.var()
        shared = np.mean((self.model - self.model.mean()) * self.people)
        return float(np.clip(shared / spread, 0, 1)) if spread else 0.0


def _answers(coded: Sequence[CodedLine], label: str) -> _Answers:
    entries: list[tuple[float, float, float]] = []
    for one in coded:
        line, loaded, tones = one.line, one.coding.loaded, one.coding.tone
        if label in ("loaded", LOADED_SENTENCES.name):
            entries += [] if loaded is None else [(one.row, line.is_loaded, loaded)]
        elif tones is None or line.tone is None:
            continue
        elif label == SENTIMENT.name:
            entries.append((one.row, line.tone, tones.get(1, 0) - tones.get(-1, 0)))
        else:
            tone = -1 if label == "negative" else 1
            entries.append((one.row, line.tone == tone, tones.get(tone, 0)))
    rows, model, people = np.array(entries, float).reshape(-1, 3).T
    return _Answers(rows.astype(np.intp), model, people)


def _share(count: float, out_of: float) -> Rate | None:
    """With Wilson's interval."""
    if not out_of:
        return None
    z = float(ndtri(1 - LEVEL / 2))
    middle = (count + z**2 / 2) / (out_of + z**2)
    margin = z * np.sqrt(count * (out_of - count) / out_of + z**2 / 4) / (out_of + z**2)
    low, high = rounded(middle - margin, least=0), rounded(middle + margin, most=1)
    return Rate(round(count / out_of, 6), low, high, count, out_of)


def _accuracy(group: str, coded: Sequence[CodedLine]) -> Iterator[Accuracy]:
    for label in ("loaded", "negative", "positive"):
        answers = _answers(coded, label)
        if len(answers.rows):
            agreed = float(answers.model @ answers.people)
            totals = float(answers.model.sum()), float(answers.people.sum())
            yield Accuracy(group, label, len(answers.rows), *(_share(agreed, t) for t in totals))


def _corrected(
    table: Table,
    between: tuple[str, str],
    measure: Measure,
    coded: dict[str, list[CodedLine]],
) -> Iterator[Difference]:
    first, second = between
    weights = {first: 1.0, second: -1.0}
    if second not in table.rows and second == THE_REST:
        # Each group was sampled at its own rate, so each is corrected apart.
        sizes = {g: table.parts(rows, [measure])[1].sum() for g, rows in table.rows.items()}
        rest = sum(sizes.values()) - sizes[first]
        weights = {g: 1.0 if g == first else -size / (rest or 1) for g, size in sizes.items()}
    answers = {group: _answers(coded[group], measure.name) for group in weights}
    if min(len(some.rows) for some in answers.values()) < FEWEST_CODED:
        return
    terms: list[tuple[float, Codes, Floats, Floats]] = []
    for group, weight in weights.items():
        some, rows = answers[group], table.rows[group]
        missed = (some.people - some.trust * some.model)[:, None]
        terms.append((weight * some.trust, rows, *table.parts(rows, [measure])))
        terms.append((weight, some.rows, missed, np.ones_like(missed)))
    signs, rows_of, aboves, belows = zip(*terms, strict=True)
    term_of = np.repeat(np.arange(len(terms)), [len(rows) for rows in rows_of])
    sums = by_cluster(
        np.concatenate(aboves),
        np.concatenate(belows),
        table.cluster_of[np.concatenate(rows_of)],
        *(term_of == term for term in range(len(terms))),
    )
    estimates = combine(list(zip(signs, sums, strict=True)))
    p_values = np.where(estimates.clusters >= FEWEST_CLUSTERS, estimates.p_values, np.nan)
    tests = table.contrast_count * len(VALIDATED_MEASURES)
    yield from differences(between, [measure], estimates, p_values, p_values * tests)


def validate(table: Table, coded: Sequence[CodedLine]) -> Validation:
    by_group = {}
    for group, rows in table.rows.items():
        members = set(rows.tolist())
        by_group[group] = [one for one in coded if one.row in members]
    return Validation(
        sum(map(len, by_group.values())),
        tuple(found for group, some in by_group.items() for found in _accuracy(group, some)),
        tuple(
            difference
            for contrast in table.contrasts()
            for measure in VALIDATED_MEASURES
            for difference in _corrected(table, contrast.between, measure, by_group)
        ),
    )
