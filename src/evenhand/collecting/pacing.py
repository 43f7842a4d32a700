"""Spaces out the requests to each server, and leaves alone one that keeps failing."""

import time
from collections import Counter
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

from evenhand.collecting.addresses import Server

# A server that asks for a longer pause is left for a later run.
LONGEST_WAIT = 120.0
MOST_FAILURES = 3


class Pacing:
    def __init__(
        self,
        delay: float,
        *,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._delay = delay
        self._now = now
        self._sleep = sleep
        self._gaps: dict[Server, float] = {}
        self._last: dict[Server, float] = {}
        self._paused_until: dict[Server, float] = {}
        self._failures = Counter[Server]()

    def keep_gap(self, server: Server, seconds: float) -> None:
        self._gaps[server] = max(seconds, self._gaps.get(server, 0.0))

    def pause(self, server: Server, seconds: float) -> None:
        self._paused_until[server] = self._now() + seconds

    def is_left_alone(self, server: Server) -> bool:
        pause = self._paused_until.get(server, 0.0) - self._now()
        return self._failures[server] >= MOST_FAILURES or pause > LONGEST_WAIT

    def wait_for(self, server: Server) -> None:
        if server in self._last:
            gap = max(self._gaps.get(server, 0.0), self._delay)
            due = max(self._last[server] + gap, self._paused_until.get(server, 0.0))
            self._sleep(max(due - self._now(), 0.0))

    def asked(self, server: Server) -> None:
        self._last[server] = self._now()

    def record(self, server: Server, *, has_failed: bool) -> None:
        self._failures[server] = self._failures[server] + 1 if has_failed else 0


def seconds_asked(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        moment = parsedate_tz(retry_after)
        return float(max(mktime_tz(moment) - time.time() if moment else int(retry_after), 0))
    except (ValueError, OverflowError):
        return 0.0
