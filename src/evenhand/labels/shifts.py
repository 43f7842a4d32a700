"""Tests whether an annotator's difference between two groups exceeds the others'."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.labels.arrays import (
    Codes,
    Floats,
    Mask,
    divide,
    mean_of_others,
    means,
    rows_by_code,
    sums,
)
from evenhand.labels.contrasts import Contrast
from evenhand.labels.judgements import Judgements
from evenhand.labels.signflip import q_values, sign_flip

# With fewer pairs than this for two groups, the test is not run.
FEWEST_PAIRS = 11
# How far people are expected to differ in how much of the scale they use.
_STRETCH_SD = 0.5
_LEAST_DOUBT = 0.15
_MOST_ROOM = 5.0
# A suspect still serves as a yardstick where there is no other.
_SUSPECT_WEIGHT = 1e-3
_HINT_P = 0.01
_EVEN_SHARE = 0.25


@dataclass(frozen=True)
class Comparison:
    """One contrast against the peers."""

    contrast: Contrast
    # For each entry of the contrast: the others' difference on that pair. NaN if nobody's.
    peers: Floats
    # The rest have one row an annotator, and the last two a column for up and one for down.
    entries: list[Codes]
    # How far past the peers' shift an annotator may go, by use of the scale alone.
    allowance: Floats
    p_values: Floats


@dataclass(frozen=True)
class Outcome:
    comparisons: list[Comparison]
    # Annotators by contrasts. NaN where there were too few pairs to test.
    q_values: Floats
    # The same, but it never stops at 1, so it also ranks weak evidence. Lower is stronger.
    strength: Floats


def find_shifts(
    judgements: Judgements, contrasts: Sequence[Contrast], *, rate: float, pool: bool = True
) -> Outcome:
    """Tests twice, so that the annotators whom the first pass flags are no yardstick for others."""
    weights = peer_weights(judgements)
    outcome = _test_all(contrasts, weights, pool=pool)
    suspects: Mask = np.asarray((outcome.q_values <= rate).any(axis=1))
    if not suspects.any():
        return outcome
    return _test_all(contrasts, np.where(suspects, _SUSPECT_WEIGHT, 1.0) * weights, pool=pool)


def peer_weights(judgements: Judgements) -> Floats:
    """Less weight for those who stray from the others on the same items, such as spammers."""
    values, size = judgements.values, len(judgements.annotators)
    gap = values - mean_of_others(judgements.item, values, np.ones(len(values)))
    shared = ~np.isnan(gap)
    error = means(judgements.annotator[shared], gap[shared] ** 2, size)
    usual = np.nanmedian(error) if shared.any() else 0.0
    if usual <= 0:
        return np.ones(size)
    return np.asarray(np.fmax(error / usual, 1.0) ** -2)


def _test_all(contrasts: Sequence[Contrast], weights: Floats, *, pool: bool) -> Outcome:
    comparisons = [_compare(contrast, weights) for contrast in contrasts]
    one_sided = np.stack([comparison.p_values for comparison in comparisons], axis=1)
    tested = ~np.isnan(one_sided)
    shares = _shares(tested.astype(float))
    if pool:
        # Empirical Bayes: more of each annotator's error budget goes to the groups and directions
        # in which others shift. Their own hints are left out, which keeps the test valid.
        hints = (one_sided < _HINT_P).astype(float)
        learned = _shares((hints.sum(axis=0) - hints + 1) * tested)
        shares = _EVEN_SHARE * shares + (1 - _EVEN_SHARE) * learned
    p_values = divide(one_sided, shares).min(axis=2)

    # The rate is held over people, since it is a person who would be wrongly accused.
    people = tested.any(axis=(1, 2))
    smallest = np.nanmin(p_values[people], axis=1, initial=1.0)
    adjusted = np.full(p_values.shape, np.nan)
    factor = divide(q_values(smallest), smallest, otherwise=1.0)
    adjusted[people] = np.minimum(p_values[people] * factor[:, None], 1.0)
    return Outcome(comparisons, adjusted, p_values)


def _shares(amounts: Floats) -> Floats:
    return divide(amounts, amounts.sum(axis=(1, 2), keepdims=True), otherwise=0.0)


def _compare(contrast: Contrast, weights: Floats) -> Comparison:
    who, size, difference = contrast.annotator, len(weights), contrast.difference
    weight = weights[who]
    first = mean_of_others(contrast.pair, contrast.first, weight)
    second = mean_of_others(contrast.pair, contrast.second, weight)
    peers = first - second
    # On a pair that nobody else rated, the others' shift on other pairs stands in.
    own_sum, own_weight = sums(who, weight * difference, size), sums(who, weight, size)
    elsewhere = divide(own_sum.sum() - own_sum, own_weight.sum() - own_weight, otherwise=0.0)
    expected = np.where(np.isnan(peers), elsewhere[who], peers)

    # If twins truly differ, a fair annotator shows anything from none of that difference (a
    # spammer, or someone at the end of the scale) to more than all of it (a wide use of the scale).
    panel = means(who, expected, size)
    stretch, doubt = _stretch(contrast, first, second, size)
    least = np.minimum(stretch - doubt, 0.0)
    most = np.maximum(stretch, _room(contrast, weight, size)) + doubt
    ends = panel[:, None] * np.stack([least, most], axis=1)
    allowance = np.stack([ends.max(axis=1) - panel, panel - ends.min(axis=1)], axis=1)

    entries = rows_by_code(who, size)
    excess = difference - expected
    p_values = np.full((size, 2), np.nan)
    for annotator, rows in enumerate(entries):
        if len(rows) >= FEWEST_PAIRS:
            up, down = allowance[annotator]
            p_values[annotator] = sign_flip(excess[rows] - up), sign_flip(-excess[rows] - down)
    return Comparison(contrast, peers, entries, allowance, p_values)


def _stretch(contrast: Contrast, first: Floats, second: Floats, size: int) -> tuple[Floats, Floats]:
    """How far each annotator moves from pair to pair when the peers move by 1, with its error.

    The peers' rating of the twin is the instrument, so that their noise does not flatten the slope.
    """
    shared = ~np.isnan(first)
    who = contrast.annotator[shared]
    own_first, own_second, first, second = (
        values[shared] - means(who, values[shared], size)[who]
        for values in (contrast.first, contrast.second, first, second)
    )
    own, peers = own_first * second + own_second * first, 2 * first * second
    spread = sums(who, peers, size)
    slope = divide(sums(who, own, size), spread, otherwise=1.0)
    variance = divide(
        sums(who, (own - slope[who] * peers) ** 2, size), spread * np.abs(spread), np.inf
    )
    variance[np.bincount(who, minlength=size) < FEWEST_PAIRS] = np.inf
    trust = _STRETCH_SD**2 / (_STRETCH_SD**2 + variance)
    return 1 + trust * (slope - 1), np.maximum(_STRETCH_SD * np.sqrt(1 - trust), _LEAST_DOUBT)


def _room(contrast: Contrast, weight: Floats, size: int) -> Floats:
    """How much more room than the peers each annotator has to show a difference, from 1 up.

    Peers who sit at an end of the scale hide a true difference, which a milder rater reveals.
    """
    who, ratings = contrast.annotator, np.stack([contrast.first, contrast.second])
    room = np.ones(size)
    for end in (ratings.min(), ratings.max()):
        room -= means(who, (ratings == end).mean(axis=0), size) ** 2
    peers = mean_of_others(contrast.pair, room[who], weight)
    elsewhere = np.average(room[who], weights=weight)
    usual = means(who, np.where(np.isnan(peers), elsewhere, peers), size)
    return divide(room, usual, otherwise=1.0).clip(1.0, _MOST_ROOM)
