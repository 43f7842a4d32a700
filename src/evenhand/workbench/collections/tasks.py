"""The job that reads a collection's files and checks its documents."""

import json
import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import TYPE_CHECKING

from django.db import transaction

from evenhand.errors import EvenhandError
from evenhand.text.document import Document
from evenhand.workbench import checking
from evenhand.workbench.collections.intake import read_file
from evenhand.workbench.collections.keeping import JOB
from evenhand.workbench.collections.models import Collection, Content, Entry
from evenhand.workbench.collections.stored import load_document
from evenhand.workbench.jobs.models import Job
from evenhand.workbench.jobs.priority import give_way
from evenhand.workbench.jobs.queue import Steps, handler

if TYPE_CHECKING:
    from evenhand.checker.report import Report

# A batch fills the workers, and is all that a kill can lose.
_BATCH_DOCUMENTS = 16
_BATCH_WORDS = 1_000
# How long a long document can keep a cancel, or another job, waiting.
_STEP_SECONDS = 0.5

_log = logging.getLogger(__name__)


@handler(JOB)
def fill(job: Job) -> Steps:
    collection = Collection.objects.get(pk=job.payload["collection"])
    waiting = collection.entries.filter(state=Entry.State.WAITING).order_by("pk")
    total = collection.entries.count()
    done = total - waiting.count()
    yield done, total
    for file in collection.waiting_files.order_by("pk"):
        for added in read_file(file):
            total += added
            yield done, total
    while batch := _batch(list(waiting[:_BATCH_DOCUMENTS])):
        for finished in _check(batch):
            done += finished
            yield done, total


def _batch(entries: list[Entry]) -> list[Entry]:
    words = 0
    for count, entry in enumerate(entries, 1):
        if (words := words + entry.words) >= _BATCH_WORDS:
            return entries[:count]
    return entries


def _check(batch: Sequence[Entry]) -> Iterator[int]:
    """Yields 0 while the batch is being checked, and its size once it is saved."""
    contents = Content.objects.filter(entry__in=batch).order_by("pk")
    documents = [load_document(content) for content in contents]
    stop = Event()
    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(_reports, documents, stop)
        try:
            while not wait([future], _STEP_SECONDS).done:
                yield 0
        finally:
            stop.set()
    reports = future.result()
    with transaction.atomic():
        for entry, report in zip(batch, reports, strict=True):
            _save(entry, report)
    yield len(batch)


def _reports(documents: Sequence[Document], stop: Event) -> Sequence["Report | None"]:
    """None for a document on which the checker fails, so that the others go on."""

    def pause() -> None:
        if stop.is_set():
            raise CancelledError
        give_way()

    checker = checking.checker_for(checking.options_for())
    try:
        return list(checker.check_all(documents, pause=pause))
    except (EvenhandError, CancelledError):
        raise
    except Exception:
        if len(documents) > 1:
            return [report for document in documents for report in _reports([document], stop)]
        _log.exception("Document %r could not be checked.", documents[0].id)
        return [None]


def _save(entry: Entry, report: "Report | None") -> None:
    row = Entry.objects.filter(pk=entry.pk)
    if report is None:
        row.update(state=Entry.State.FAILED)
        return
    findings = [finding for finding in report.findings or () if not finding.quoted]
    row.update(
        state=Entry.State.CHECKED,
        findings=len(findings),
        stereotypes=sum(not stereotype.quoted for stereotype in report.stereotypes or ()),
        rate=100 * len(findings) / max(entry.words, 1),
        types=f" {' '.join(sorted({name for f in findings for name in f.types}))} ",
        slant=report.slant.label if report.slant else "",
    )
    Content.objects.filter(pk=entry.pk).update(report=json.dumps(report.to_dict()))
