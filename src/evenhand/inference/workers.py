"""Spreads sentences over one single-threaded worker a core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cache
from itertools import count, islice
from threading import RLock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")

# Beyond this the interpreter's lock, not the encoder, sets the pace.
MOST_WORKERS = 8


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_WORKERS)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


class _OneBlasThread:
    """Holds while any stream runs. Streams overlap in a server, and end in any order."""

    def __init__(self) -> None:
        self._lock, self._streams, self._limit = RLock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._streams:
                self._limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
            self._streams += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._streams -= 1
            if not self._streams:
                self._limit.close()


_one_blas_thread = _OneBlasThread()


def in_groups(tasks: Iterable[Task], largest: int, workers: int) -> Iterator[list[Task]]:
    """Groups start small and grow, so that a short text keeps every worker busy too."""
    rest = iter(tasks)
    for number in count():
        if not (group := list(islice(rest, min(1 + number // workers, largest)))):
            return
        yield group


def map_in_order(
    work: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    workers: int | None = None,
    ahead: int = 8,
) -> Iterator[Result]:
    """Like `map`. It reads only so many tasks a worker ahead, so memory stays flat."""
    workers = workers or worker_count()
    pending: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    # NumPy's own threads would fight the workers for the same cores.
    with _one_blas_thread:
        try:
            for task in tasks:
                pending.append(pool.submit(work, task))
                if len(pending) > ahead * workers:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
