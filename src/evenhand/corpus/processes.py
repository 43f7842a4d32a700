"""Checks batches of documents in a pool of processes, and gives the reports in order."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from multiprocessing.connection import Connection, wait

from evenhand.checker.report import Report
from evenhand.corpus.job import LoadedJob, Order, batches, worker_for
from evenhand.errors import ModelError
from evenhand.text.document import Document

# Under a second's work, so that the workers end together.
BATCH_WEIGHT = 4_000
# Enough that the others go on while one worker has a long article.
_BATCHES_AHEAD = 8
_MOST_DEATHS = 3

_order: list[Order] = []


def check_in_processes(
    loaded: LoadedJob, documents: Iterable[Document], workers: int
) -> Iterator[Report]:
    with closing(_Pool(loaded, workers)) as pool:
        for batch in batches(documents, BATCH_WEIGHT):
            pool.add(batch)
            if len(pool.pending) >= _BATCHES_AHEAD * workers:
                yield from pool.take()
        while pool.pending:
            yield from pool.take()


class _Pool:
    """Starts again with the unfinished batches when a worker dies."""

    def __init__(self, loaded: LoadedJob, workers: int) -> None:
        self.pending: deque[tuple[list[Document], Future[list[Report]]]] = deque()
        self._loaded = loaded
        self._workers = workers
        self._start()

    def add(self, batch: list[Document]) -> None:
        try:
            with _holding_ctrl_c():
                future = self._executor.submit(_check, batch)
        except BrokenProcessPool as error:
            future = Future()
            future.set_exception(error)
        self.pending.append((batch, future))

    def take(self) -> list[Report]:
        deaths = 0
        while isinstance(self.pending[0][1].exception(), BrokenProcessPool):
            if (deaths := deaths + 1) == _MOST_DEATHS:
                raise ModelError(
                    f"Workers died {deaths} times near {self.pending[0][0][0].id}, perhaps for "
                    "want of memory. Give fewer --workers."
                )
            self._loaded.notify("warning: a worker died, so its documents are checked again.")
            self.close()
            self._start()
            for _ in range(len(self.pending)):
                self.add(self.pending.popleft()[0])
        return self.pending.popleft()[1].result()

    def close(self) -> None:
        # A worker that is cut off while it sends its reports would hang the pool, so they finish.
        with self._lifeline, self._workers_end:
            self._executor.shutdown(cancel_futures=True)

    def _start(self) -> None:
        # A fork would copy the runtime's threads and locks in whatever state they are.
        context = multiprocessing.get_context("spawn")
        self._workers_end, self._lifeline = context.Pipe(duplex=False)
        self._executor = ProcessPoolExecutor(
            self._workers, context, _begin, (self._loaded.order, self._workers_end)
        )


@contextmanager
def _holding_ctrl_c() -> Iterator[None]:
    """A worker that is started meanwhile inherits this, and so is not stopped while it loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin(order: Order, lifeline: Connection) -> None:
    # Ctrl-C is for the command to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(200_000)
    threading.Thread(target=_end_with, args=(lifeline,), daemon=True).start()
    _order.append(order)


def _end_with(lifeline: Connection) -> None:
    """The pipe closes when the command is done with its workers, and when it is killed."""
    wait([lifeline])
    os._exit(0)


def _check(batch: list[Document]) -> list[Report]:
    return worker_for(_order[0]).check(batch)
