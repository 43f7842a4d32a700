"""Leaves a failing chat server alone for a while, so that it does not hold up every sentence."""

import threading
import time
from collections.abc import Callable

from evenhand.inference.chat_errors import ChatUnavailableError

MOST_FAILURES = 3
FIRST_PAUSE = 60.0
LONGEST_PAUSE = 900.0


class Pacing:
    def __init__(
        self,
        *,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.sleep = sleep
        self._now = now
        self._lock = threading.Lock()
        self._failures = 0
        self._pause = 0.0
        self._paused_until = 0.0
        self._cause = ""

    def admit(self) -> None:
        """Raises the last fault again while the server is left alone."""
        with self._lock:
            if not self._pause:
                return
            if self._now() < self._paused_until:
                raise ChatUnavailableError(self._cause)
            # This caller alone finds out whether the server is back.
            self._pause = min(2 * self._pause, LONGEST_PAUSE)
            self._paused_until = self._now() + self._pause

    def answered(self) -> None:
        with self._lock:
            self._failures = 0
            self._pause = 0.0

    def failed(self, cause: str, *, retry_after: float) -> None:
        with self._lock:
            self._failures += 1
            self._cause = cause
            if self._failures >= MOST_FAILURES:
                self._pause = max(self._pause, FIRST_PAUSE)
            self._pause = min(max(self._pause, retry_after), LONGEST_PAUSE)
            self._paused_until = self._now() + self._pause
