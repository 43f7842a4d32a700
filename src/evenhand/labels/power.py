"""How many pairs an audit needs, and how small a shift it can find with the pairs it has."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc, nctdtr, stdtrit

from evenhand.errors import SettingsError
from evenhand.labels.arrays import Floats
from evenhand.labels.contrasts import MOST_GROUPS
from evenhand.labels.options import LabelType, check_between, choose
from evenhand.labels.records import Record
from evenhand.labels.shifts import FEWEST_PAIRS

USUAL_POWER = 0.8
MOST_PAIRS = 100_000
_USUAL_NOISE = {LabelType.SCALE: 1.0, LabelType.YES_NO: 0.1}
_HALVINGS = 17


@dataclass(frozen=True, slots=True)
class Plan(Record):
    # For each annotator, and each two groups.
    pairs: int
    shift: float
    labels: str
    noise: float
    annotators: int
    raters: int
    groups: int
    power: float
    false_discovery_rate: float


@dataclass(frozen=True)
class Sensitivity:
    """What the audit's test can find, for many annotators at once."""

    # The standard deviation of a fair annotator's difference on one pair.
    spread: Floats
    # The two-sided p-value that would single out a lone biased annotator.
    level: Floats
    # The distance between neighbouring labels.
    step: float

    @property
    def fewest_pairs(self) -> Floats:
        """With fewer, not even a difference of one sign on every pair is rare enough."""
        return np.asarray(np.ceil(np.log2(2 / self.level)))

    def chance(self, pairs: Floats, shift: Floats | float) -> Floats:
        """The power of a t-test, which the sign-flip test matches if enough pairs differ at all."""
        freedom = np.maximum(pairs - 1, 1)
        # A shift below one step shows on some pairs and not on others, which adds variance.
        variance = self.spread**2 + shift * np.maximum(self.step - shift, 0) + 1e-12
        signal = np.minimum(shift * np.sqrt(pairs / variance), 30)
        missed = nctdtr(freedom, signal, -stdtrit(freedom, self.level / 2))
        differing = np.minimum(shift / self.step + (self.spread / self.step) ** 2, 1)
        enough = bdtrc(np.minimum(self.fewest_pairs - 1, pairs), pairs.astype(int), differing)
        return np.asarray(np.minimum(1 - np.nan_to_num(missed), enough))

    def pairs_for(self, shift: float, power: float = USUAL_POWER) -> Floats:
        """NaN where no number up to the limit would do."""
        low = np.full(self.spread.shape, FEWEST_PAIRS - 1.0)
        high = np.full(self.spread.shape, MOST_PAIRS + 1.0)
        for _ in range(_HALVINGS):
            middle = np.ceil((low + high) / 2)
            found = self.chance(middle, shift) >= power
            low, high = np.where(found, low, middle), np.where(found, middle, high)
        return np.where(high > MOST_PAIRS, np.nan, high)

    def smallest_shift(self, pairs: Floats, largest: float) -> Floats:
        """NaN where not even the largest shift would be found."""
        low, high = np.zeros(pairs.shape), np.full(pairs.shape, float(largest))
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            found = self.chance(pairs, middle) >= USUAL_POWER
            low, high = np.where(found, low, middle), np.where(found, middle, high)
        possible = (pairs >= FEWEST_PAIRS) & (self.chance(pairs, high) >= USUAL_POWER)
        return np.where(possible, high, np.nan)


def power(
    shift: float,
    *,
    annotators: int,
    labels: str = LabelType.SCALE,
    noise: float | None = None,
    raters: int | None = None,
    groups: int = 2,
    power: float = USUAL_POWER,
    false_discovery_rate: float = 0.05,
) -> Plan:
    """The pairs that each annotator must rate for an audit to find one who shifts this much.

    On a scale, `shift` is in points and `noise` is the standard deviation of one rating (1). For
    yes-no labels they are the change in the share of yes, and the chance of a slip (0.1).
    `raters` is how many people rate each pair; by default, all of them.
    """
    kind = choose(LabelType, labels)
    noise = _USUAL_NOISE[kind] if noise is None else noise
    raters = annotators if raters is None else raters
    is_yes_no = kind is LabelType.YES_NO
    check_between(f"the shift for {kind} labels", shift, 0, 1 if is_yes_no else 1000)
    check_between(f"the noise for {kind} labels", noise, 0, 0.5 if is_yes_no else 1000)
    check_between("the number of annotators", annotators, 1, 1_000_000)
    check_between("the number of raters", raters, 1, annotators)
    check_between("the number of groups", groups, 2, MOST_GROUPS)
    check_between("the power", power, 0.5, 0.99)
    check_rate(false_discovery_rate)

    # Rounding to whole points adds a twelfth to a rating's variance, and the peers add theirs.
    variance = noise * (1 - noise) if is_yes_no else noise**2 + 1 / 12
    variance *= 2 * (1 + 1 / (raters - 1) if raters > 1 else 1)
    level = false_discovery_rate / (annotators * math.comb(groups, 2))
    test = Sensitivity(np.array([math.sqrt(variance)]), np.array([level]), step=1.0)
    pairs = test.pairs_for(shift, power)[0]
    if np.isnan(pairs):
        raise SettingsError(
            f"a shift of {shift:g} needs over {MOST_PAIRS:,} pairs. Plan for a larger one."
        )
    return Plan(
        int(pairs),
        shift,
        kind.value,
        noise,
        annotators,
        raters,
        groups,
        power,
        false_discovery_rate,
    )


def check_rate(rate: float) -> None:
    check_between("the false-discovery rate", rate, 0.0001, 0.5)
