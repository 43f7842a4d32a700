"""Counts what each caller does, in memory, and says how long they must wait."""

import math
import time
from collections import OrderedDict
from collections.abc import Hashable
from threading import Lock

# The callers who were seen longest ago are forgotten first.
_MOST_KEYS = 100_000


class Throttle:
    """Each key has an allowance that refills evenly over the window."""

    def __init__(self, window_seconds: float) -> None:
        self._window = window_seconds
        self._spent: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()
        self._lock = Lock()

    def spend(self, key: Hashable, allowance: int) -> int:
        """0 if the key may go on, or else the seconds until it may."""
        now, rate = time.monotonic(), allowance / self._window
        with self._lock:
            spent, then = self._spent.pop(key, (0.0, now))
            spent = max(0.0, spent - (now - then) * rate)
            excess = spent + 1 - allowance
            self._spent[key] = (spent if excess > 0 else spent + 1, now)
            if len(self._spent) > _MOST_KEYS:
                self._spent.popitem(last=False)
        return max(0, math.ceil(excess / rate))

    def refund(self, key: Hashable) -> None:
        with self._lock:
            if key in self._spent:
                spent, then = self._spent[key]
                self._spent[key] = (max(0.0, spent - 1), then)

    def clear(self) -> None:
        with self._lock:
            self._spent.clear()
