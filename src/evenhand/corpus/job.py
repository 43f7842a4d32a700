"""A check in a form that another process, on any machine, can take up."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels
from evenhand.checker.report import Report
from evenhand.errors import ModelError
from evenhand.files import sha256_of
from evenhand.inference.own_model import read_own_model
from evenhand.inference.store import ModelStore
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document
from evenhand.text.records import to_plain

if TYPE_CHECKING:
    from evenhand.slant.index import IndicatorIndex

Notify = Callable[[str], None]

# A document costs about this many characters' work, however short it is.
_DOCUMENT_WEIGHT = 100
# Metadata costs no work, but it is held for as long as its document is.
_METADATA_A_WEIGHT = 50


@dataclass(frozen=True)
class Job:
    """All that decides a report, apart from its document. Every engine builds its checker here."""

    options: CheckOptions
    indicators: "IndicatorIndex | None" = None

    def checker(self, notify: Notify) -> Checker:
        store = ModelStore(own=read_own_model(self.options.model, "wording"), notify=notify)
        return Checker(LoadedModels(store), self.options, self.indicators)

    def with_chat_key(self, key: str | None) -> "Job":
        endpoint = self.options.endpoint and replace(self.options.endpoint, key=key)
        return replace(self, options=replace(self.options, endpoint=endpoint))


class LoadedJob:
    """A job whose models have been fetched, and have loaded in this process."""

    def __init__(self, job: Job, notify: Notify, *, indicators_file: Path | None = None) -> None:
        self.job = job
        self.notify = notify
        self.checker = job.checker(notify)
        self._indicators_file = indicators_file

    @cached_property
    def models(self) -> Mapping[str, Any]:
        return self.checker.check(Document("")).models

    @cached_property
    def key(self) -> str:
        """The same for two runs only if they would give a document the same report."""
        # The reports name the chat server and model. Its key and timeout change no result.
        options = to_plain(replace(self.job.options, endpoint=None))
        indicators = self._indicators_file and sha256_of(self._indicators_file)
        described = json.dumps([options, indicators, self.models], default=_in_order)
        return hashlib.sha256(described.encode()).hexdigest()

    @property
    def order(self) -> "Order":
        return Order(self.key, self.job.with_chat_key(None), _versions(self.models))


@dataclass(frozen=True)
class Order:
    """What a worker is sent. It holds no secret, since it may cross a network."""

    key: str
    job: Job
    versions: Mapping[str, Any]


class Worker:
    """Checks batches on one core."""

    def __init__(self, order: Order) -> None:
        self.key = order.key
        # What a worker would say is in its reports' warnings too.
        job = order.job.with_chat_key(os.environ.get("EVENHAND_CHAT_KEY", "").strip() or None)
        self._loaded = LoadedJob(job, lambda message: None)
        if _versions(self._loaded.models) != order.versions:
            raise ModelError(
                "A worker has other models than this command. Install the same Evenhand on "
                "every machine, and run `evenhand models fetch` there."
            )

    def check(self, batch: list[Document]) -> list[Report]:
        return list(self._loaded.checker.check_all(batch, workers=1))


_worker: list[Worker] = []


def worker_for(order: Order) -> Worker:
    """This process's worker, so that it loads the models once."""
    if not _worker or _worker[0].key != order.key:
        _worker[:] = [Worker(order)]
    return _worker[0]


def weight(document: Document) -> int:
    held = sum(len(str(value)) for value in document.metadata.values())
    return len(document.text) + _DOCUMENT_WEIGHT + held // _METADATA_A_WEIGHT


def batches(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    """Runs of documents that each weigh about `size`."""
    batch, total = [], 0
    for document in documents:
        batch.append(document)
        total += weight(document)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _versions(models: Mapping[str, Any]) -> dict[str, Any]:
    """Each processor gets the precision that is exact on it, and its reports say which."""
    return {
        name: {**model, "precision": None} if isinstance(model, Mapping) else model
        for name, model in models.items()
    }


def _in_order(value: object) -> object:
    return sorted(value) if isinstance(value, frozenset) else str(value)
