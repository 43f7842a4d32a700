"""Makes background work wait while someone waits for an answer."""

from threading import Condition

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from evenhand.workbench.guard import Handler

# So that a busy server still finishes its jobs.
_LONGEST_WAIT_SECONDS = 1.0


class _Requests:
    def __init__(self) -> None:
        self.changed = Condition()
        self.open = 0

    def count(self, change: int) -> None:
        with self.changed:
            self.open += change
            self.changed.notify_all()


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
        _requests.changed.wait_for(lambda: not _requests.open, _LONGEST_WAIT_SECONDS)
