"""Says what an audit found, in words that claim no more than the evidence."""

from dataclasses import dataclass

from evenhand.labels.audit_records import Shift, Verdict
from evenhand.labels.records import Estimate, Label
from evenhand.labels.shifts import FEWEST_PAIRS
from evenhand.text.names import counted

CAUTION = (
    "A verdict describes ratings, not a person or their motives. It is a reason to read the pairs "
    "together and to clarify the guidelines. It is no ground to withhold pay."
)
_MOST_NAMED = 3


@dataclass(frozen=True)
class Prose:
    # For yes-no labels, the one that counts as higher. Sizes are then percentage points.
    positive: Label | None
    # The width of the scale.
    width: float
    shift_of_interest: float

    def verdict(
        self,
        verdict: Verdict,
        shifts: tuple[Shift, ...],
        *,
        detectable: float | None,
        needed: int | None,
    ) -> str:
        if verdict is Verdict.BIASED:
            return self._biased(shifts[0]) + self._also(shifts[1:])
        if verdict is Verdict.TOO_FEW_PAIRS:
            return self._too_few(shifts, needed)
        if verdict is Verdict.INCONSISTENT:
            found = "Rates twins far apart, but in no steady direction."
        else:
            found = "No evidence of a shift."
        if detectable is None:
            return f"{found} With these pairs even a very large one could have been missed."
        return f"{found} A shift below {self._amount(detectable)} could have been missed."

    def panel(self, groups: tuple[str, str], size: Estimate, without: Estimate | None) -> str:
        if not size.excludes_zero:
            return f"The panel shows no clear difference between {groups[0]} and {groups[1]}."
        direction = self._direction(groups, size.value or 0)
        found = f"The panel as a whole {direction}, by {self._sized(size)}."
        if without and not without.excludes_zero:
            return f"{found} Without those called biased, there is no clear difference."
        return f"{found} The twins may truly differ, or the panel may share a bias."

    def _biased(self, shift: Shift) -> str:
        direction = self._direction(shift.groups, shift.raw)
        opening = f"{direction[0].upper()}{direction[1:]} by {self._sized(shift.size)}"
        if not shift.shared_pairs:
            return f"{opening} on {shift.pairs} pairs. This is the raw shift."
        alone = shift.pairs - shift.shared_pairs
        raw = f" The raw shift is used on the {alone} that nobody else rated." if alone else ""
        return f"{opening} beyond the other annotators, on the same {shift.pairs} pairs.{raw}"

    def _also(self, shifts: tuple[Shift, ...]) -> str:
        found = [self._direction(one.groups, one.raw) for one in shifts if one.significant]
        more = f"; and {len(found) - _MOST_NAMED} more" if found[_MOST_NAMED:] else ""
        return f" Also {'; '.join(found[:_MOST_NAMED])}{more}." if found else ""

    def _too_few(self, shifts: tuple[Shift, ...], needed: int | None) -> str:
        most = max((shift.pairs for shift in shifts), default=0)
        each = " for any two groups" if len(shifts) > 1 else ""
        found = f"Too few pairs to judge: {most}{each}."
        if needed is None:
            return f"{found} The test needs at least {FEWEST_PAIRS}."
        shift = self._amount(self.shift_of_interest)
        return f"{found} About {counted(needed, 'pair')} would find a shift of {shift}."

    def _direction(self, groups: tuple[str, str], size: float) -> str:
        higher, lower = groups if size > 0 else groups[::-1]
        label = "" if self.positive is None else f" (more often '{self.positive}')"
        return f"rates {higher} higher than {lower}{label}"

    def _sized(self, size: Estimate) -> str:
        value = size.value or 0.0
        ends = sorted((end or 0.0) * (1 if value > 0 else -1) for end in (size.low, size.high))
        return f"{self._amount(abs(value))} (interval {' to '.join(map(self._number, ends))})"

    def _amount(self, size: float) -> str:
        return self._number(size) + ("" if self.positive is None else " percentage points")

    def _number(self, size: float) -> str:
        if self.positive is not None:
            return f"{100 * size / self.width:.0f}"
        return f"{size:.1f}" if abs(size) >= 1 else f"{size:.2g}"
