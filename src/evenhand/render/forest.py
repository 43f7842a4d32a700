"""The geometry of a forest plot. Places are percentages of its width, so that it can stretch."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_MOST_TICKS_A_SIDE = 3
_EDGE = 46


@dataclass(frozen=True, slots=True)
class Axis:
    """Symmetric about zero, so that neither direction looks larger."""

    reach: float
    ticks: tuple[float, ...]

    def place(self, value: float) -> float:
        """A value beyond the axis stops at the plot's edge."""
        return round(min(max(50 + _EDGE * value / self.reach, 0), 100), 2)


def axis_for(values: Iterable[float]) -> Axis:
    largest = max(map(abs, values), default=0.0) or 1.0
    unit = 10.0 ** math.floor(math.log10(largest / _MOST_TICKS_A_SIDE))
    step = next(
        unit * times for times in (1, 2, 5, 10) if unit * times * _MOST_TICKS_A_SIDE >= largest
    )
    count = math.ceil(largest / step)
    return Axis(count * step, tuple(step * tick for tick in range(-count, count + 1)))
