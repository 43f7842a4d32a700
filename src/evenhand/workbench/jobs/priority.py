"""Makes background work wait while someone waits for an answer."""

import time
from threading import Condition

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from evenhand.workbench.guard import Handler

# A server that is never idle still gives its jobs a turn after each such wait.
_LONGEST_WAIT_SECONDS = 1.0
_TURN_SECONDS = 0.25


class _Requests:
    def __init__(self) -> None:
        self.changed = Condition()
        self.open = 0
        self.turn_ends = 0.0

    def count(self, change: int) -> None:
        with self.changed:
            self.open += change
            self.changed.notify_all()

    def allow_jobs(self) -> bool:
        return not self.open or time.monotonic() < self.turn_ends


_requests = _Requests()


def requests_first(get_response: Handler) -> Handler:
    def counted(request: HttpRequest) -> HttpResponseBase:
        _requests.count(1)
        try:
            return get_response(request)
        finally:
            _requests.count(-1)

    return counted


def give_way() -> None:
    """Call it between small pieces of work, and never inside a transaction."""
    with _requests.changed:
        if not _requests.changed.wait_for(_requests.allow_jobs, _LONGEST_WAIT_SECONDS):
            _requests.turn_ends = time.monotonic() + _TURN_SECONDS
            _requests.changed.notify_all()
