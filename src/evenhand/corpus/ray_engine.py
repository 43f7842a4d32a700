"""Checks documents on Ray Data, and gives the reports in order.

Ray Data cannot read from a stream, so the input goes to it in rounds. Its tasks run in processes
that outlive a round, each of which keeps its models. A pool of actors would load them every round.
"""

import logging
import pickle
from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import Any

from evenhand.checker.report import Report
from evenhand.corpus.builtin import usable_cores
from evenhand.corpus.job import LoadedJob, Order, batches, worker_for
from evenhand.corpus.ray_cluster import connected
from evenhand.errors import EvenhandError, ModelError
from evenhand.text.document import Document

# A second or two of work, since Ray Data spends tens of milliseconds on each task.
BATCH_WEIGHT = 12_000
_FAST_BATCH_WEIGHT = 48_000
# Cores stand idle at the end of a round, for about one batch in this many.
BATCHES_EACH = 64
# Bounds this process's memory on a large cluster.
_MOST_BATCHES = 10_000


def check_on_ray(
    loaded: LoadedJob,
    documents: Iterable[Document],
    *,
    address: str | None = None,
    workers: int | None = None,
) -> Generator[Report, None, None]:
    with connected(address, workers or usable_cores()):
        yield from check_on_cluster(loaded, documents, workers=workers)


def check_on_cluster(
    loaded: LoadedJob, documents: Iterable[Document], *, workers: int | None = None
) -> Iterator[Report]:
    import ray

    _quieten()
    waiting = batches(documents, _FAST_BATCH_WEIGHT if loaded.job.options.fast else BATCH_WEIGHT)
    while True:
        # A cluster may have grown since the last round.
        cores = workers or max(int(ray.cluster_resources().get("CPU", 0)), 1)
        packed = list(map(pickle.dumps, islice(waiting, min(BATCHES_EACH * cores, _MOST_BATCHES))))
        if not packed:
            return
        try:
            yield from _in_order(_round(packed, loaded.order, workers))
        except ray.exceptions.RayError as error:
            cause = (str(error).strip() or type(error).__name__).splitlines()[-1]
            raise ModelError(
                f"Ray could not finish ({cause}). Check that every node has this Evenhand, and "
                "1 GB of memory a worker."
            ) from error


def _quieten() -> None:
    import ray.data

    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.enable_operator_progress_bars = False
    context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


def _round(packed: list[bytes], order: Order, workers: int | None) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import ray.data

    blocks = [pa.table({"number": [n], "batch": [batch]}) for n, batch in enumerate(packed)]
    checked = ray.data.from_blocks(blocks).map_batches(
        _check,
        fn_kwargs={"order": order},
        batch_size=None,
        batch_format="pyarrow",
        compute=ray.data.TaskPoolStrategy(size=workers),
        num_cpus=1,
    )
    for block in checked.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from block.to_pylist()


def _in_order(rows: Iterable[dict[str, Any]]) -> Iterator[Report]:
    early: dict[int, bytes] = {}
    due = 0
    for row in rows:
        early[row["number"]] = row["reports"]
        while due in early:
            if isinstance(result := pickle.loads(early.pop(due)), EvenhandError):
                raise result
            yield from result
            due += 1


def _check(block: Any, *, order: Order) -> Any:
    import pyarrow as pa

    results = []
    for batch in block["batch"].to_pylist():
        try:
            results.append(pickle.dumps(worker_for(order).check(pickle.loads(batch))))
        except EvenhandError as error:
            # Sent back as a value, so that its message is not wrapped in Ray's traceback.
            results.append(pickle.dumps(error))
    return pa.table({"number": block["number"], "reports": results})
