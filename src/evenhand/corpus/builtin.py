"""The built-in engine: threads for a small input, and a process a core for a large one."""

import os
from collections.abc import Generator, Iterable
from itertools import chain

from evenhand.checker.report import Report
from evenhand.corpus.job import LoadedJob, weight
from evenhand.inference.workers import MOST_WORKERS
from evenhand.text.document import Document

# Above this weight, starting processes costs less than threads lose to the interpreter's lock.
LARGE_INPUT = 200_000
# Processes share out whole documents, so with fewer than this for each, some would stand idle.
_DOCUMENTS_EACH = 4
_BYTES_EACH = 700_000_000
# The most that Windows lets a pool have.
_MOST_ON_WINDOWS = 61


def usable_cores() -> int:
    """All that this process may use, if the memory holds a worker for each."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    if not hasattr(os, "sysconf"):
        return min(cores or 1, _MOST_ON_WINDOWS)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return max(min(cores or 1, memory // _BYTES_EACH - 1), 1)


def check_here(
    loaded: LoadedJob, documents: Iterable[Document], *, workers: int | None = None
) -> Generator[Report, None, None]:
    workers = workers or usable_cores()
    rest, opening, total = iter(documents), [], 0
    for document in rest if workers > 1 else ():
        opening.append(document)
        total += weight(document)
        if total > LARGE_INPUT and len(opening) >= _DOCUMENTS_EACH * workers:
            from evenhand.corpus.processes import check_in_processes

            yield from check_in_processes(loaded, chain(opening, rest), workers)
            return
    yield from loaded.checker.check_all(chain(opening, rest), workers=min(workers, MOST_WORKERS))
