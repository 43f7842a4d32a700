"""The size of each shift with its interval, and how small a shift the pairs can show."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from evenhand.labels.arrays import Floats, Mask, divide, means, optional, sums
from evenhand.labels.audit_records import PanelShift, Shift
from evenhand.labels.contrasts import Contrast
from evenhand.labels.power import Sensitivity
from evenhand.labels.prose import Prose
from evenhand.labels.records import Estimate
from evenhand.labels.shifts import FEWEST_PAIRS, Comparison, Outcome


@dataclass(frozen=True)
class Reach:
    """For each annotator, over their two groups with the least to go on. NaN where unknown."""

    detectable: Floats
    pairs_needed: Floats
    # Whether any of their tests had pairs enough to single out a lone biased annotator.
    enough: Mask


def describe_shift(outcome: Outcome, annotator: int, contrast: int, rate: float) -> Shift:
    comparison = outcome.comparisons[contrast]
    rows = comparison.entries[annotator]
    raw = comparison.contrast.first[rows] - comparison.contrast.second[rows]
    peers = comparison.peers[rows]
    # An annotator's intervals hold together, so showing only the strongest does not flatter it.
    tests = max(1, int((~np.isnan(outcome.q_values[annotator])).sum()))
    q_value = outcome.q_values[annotator, contrast]
    return Shift(
        groups=comparison.contrast.groups,
        pairs=len(rows),
        shared_pairs=int((~np.isnan(peers)).sum()),
        size=_mean(raw - np.nan_to_num(peers), tests),
        raw=float(raw.mean()),
        higher=int((raw > 0).sum()),
        lower=int((raw < 0).sum()),
        q_value=optional(q_value),
        significant=bool(q_value <= rate),
    )


def describe_panel(contrast: Contrast, biased: Mask, prose: Prose, *, tests: int) -> PanelShift:
    def by_pair(rows: Mask) -> Floats:
        found = means(contrast.pair[rows], contrast.difference[rows])
        return found[~np.isnan(found)]

    rest = ~biased[contrast.annotator]
    everybody = by_pair(np.ones_like(rest))
    size = _mean(everybody, tests)
    without = _mean(by_pair(rest), tests) if rest.any() and not rest.all() else None
    summary = prose.panel(contrast.groups, size, without)
    return PanelShift(contrast.groups, len(everybody), size, without, summary)


def find_reach(outcome: Outcome, *, rate: float, step: float, width: float, shift: float) -> Reach:
    size = len(outcome.q_values)
    pairs = np.array([list(map(len, one.entries)) for one in outcome.comparisons], float).T
    spread = np.stack([_spread(one, size, width) for one in outcome.comparisons], axis=1)
    allowance = np.stack([one.allowance.max(axis=1) for one in outcome.comparisons], axis=1)
    tested = pairs >= FEWEST_PAIRS
    # Somebody with no test yet is told what the groups that they have begun would need.
    who, which = np.nonzero(np.where(tested.any(axis=1, keepdims=True), tested, pairs > 0))
    test = Sensitivity(spread[who, which], rate / (size * np.bincount(who)[who]), step)

    def worst(values: Floats) -> Floats:
        found = np.full(size, -np.inf)
        np.maximum.at(found, who, np.nan_to_num(values, nan=np.inf, posinf=np.inf))
        return np.where(np.isfinite(found), found, np.nan)

    return Reach(
        detectable=worst(test.smallest_shift(pairs[who, which], width) + allowance[who, which]),
        pairs_needed=worst(test.pairs_for(shift)),
        enough=sums(who, tested[who, which] & (pairs[who, which] >= test.fewest_pairs), size) > 0,
    )


def _spread(comparison: Comparison, size: int, width: float) -> Floats:
    """Each annotator's standard deviation. With few pairs, at least the panel's."""
    who = comparison.contrast.annotator
    excess = comparison.contrast.difference - np.nan_to_num(comparison.peers)
    squares = sums(who, (excess - means(who, excess, size)[who]) ** 2, size)
    freedom = np.maximum(np.bincount(who, minlength=size) - 1, 0)
    # With nothing to go on, a rating is taken to be off by a tenth of the scale.
    usual = squares.sum() / freedom.sum() if freedom.any() else 2 * (width / 10) ** 2
    own = divide(squares, freedom, otherwise=0.0)
    return np.sqrt(np.where(freedom + 1 >= FEWEST_PAIRS, own, np.maximum(own, usual)))


def _mean(values: Floats, tests: int) -> Estimate:
    mean, count = float(values.mean()), len(values)
    if count < 2:
        return Estimate(mean, reason="One pair gives no interval.")
    margin = float(stdtrit(count - 1, 1 - 0.025 / tests) * values.std(ddof=1) / np.sqrt(count))
    return Estimate(mean, mean - margin, mean + margin)
