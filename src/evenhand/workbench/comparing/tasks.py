"""The job that makes a comparison. The database is read first; the rest runs on files alone."""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import TYPE_CHECKING

from msgspec.structs import replace

from evenhand.errors import EvenhandError, InputError
from evenhand.formats.options import ReadOptions
from evenhand.formats.rows import Rejection
from evenhand.workbench.collections.keeping import visible_to
from evenhand.workbench.collections.models import Collection, Content, Entry
from evenhand.workbench.collections.status import status_of
from evenhand.workbench.collections.stored import storable
from evenhand.workbench.comparing.forms import question_of
from evenhand.workbench.comparing.keeping import JOB, codings_so_far
from evenhand.workbench.comparing.models import Run
from evenhand.workbench.jobs.models import Job
from evenhand.workbench.jobs.priority import give_way
from evenhand.workbench.jobs.queue import Steps, handler
from evenhand.workbench.reading_options import for_page
from evenhand.workbench.refusals import message_for
from evenhand.workbench.uploads import Upload

if TYPE_CHECKING:
    from evenhand.coverage import feeding
    from evenhand.coverage.records import LeftOut
    from evenhand.coverage.sampling import Coding

SUMMARY_FILE = "summary.json"
_STEP_REPORTS = 200
_STEP_SECONDS = 0.5


@dataclass
class _Reading:
    """Shared with the thread that compares."""

    files: Sequence[Path]
    unread: list["LeftOut"] = field(default_factory=list)
    share: float = 0.0
    stop: Event = field(default_factory=Event)

    def leave_out(self, message: str) -> None:
        from evenhand.coverage.records import LeftOut

        self.unread.append(LeftOut("", "documents", 1, "unreadable", message))

    def __iter__(self) -> Iterator["feeding.Entry"]:
        from evenhand.coverage.reports import SavedReport
        from evenhand.formats.saved_reports import read_texts_or_reports

        for done, file in enumerate(self.files):

            def advance(share: float, done: int = done) -> None:
                self.share = (done + share) / len(self.files)

            upload = Upload(str(file))
            for entry in read_texts_or_reports([upload.path], ReadOptions(), advance):
                if self.stop.is_set():
                    raise CancelledError
                give_way()
                if isinstance(entry, SavedReport):
                    yield replace(entry, id=upload.plain(entry.id))
                elif isinstance(entry, Rejection):
                    self.leave_out(upload.plain(entry.message))
                else:
                    raise InputError(
                        f"{upload.name}: holds texts, and the first file saved reports. "
                        "Upload one kind."
                    )


@handler(JOB)
def compare(job: Job) -> Steps:
    run = Run.objects.get(pk=job.payload["run"], job=job)
    run.folder.mkdir(exist_ok=True)
    try:
        codings = codings_so_far(run)
        with TemporaryDirectory(dir=run.folder, ignore_cleanup_errors=True) as scratch:
            reading = _Reading(sorted(run.uploads.glob("*/*")))
            if run.collection_id:
                reading.files = [Path(scratch, "reports.jsonl")]
                yield from _copy_reports(run, reading)
            with ThreadPoolExecutor(1) as pool:
                future = pool.submit(_compare, run, reading, codings, Path(scratch, "results"))
                try:
                    while not wait([future], _STEP_SECONDS).done:
                        yield int(100 * reading.share), 100
                finally:
                    reading.stop.set()
            future.result()
            shutil.rmtree(run.results, ignore_errors=True)
            Path(scratch, "results").rename(run.results)
    except EvenhandError as error:
        raise InputError(storable(for_page(message_for(error)))) from error


def _collection(run: Run) -> Collection:
    if not (collection := visible_to(run.owner).filter(pk=run.collection_id or 0).first()):
        raise InputError("The collection is no longer shared with you. Ask its owner.")
    return collection


def _copy_reports(run: Run, reading: _Reading) -> Steps:
    while (status := status_of(collection := _collection(run))).active:
        yield status.checked, status.documents
    if collection.entries.filter(state=Entry.State.WAITING).exists() or not status.checked:
        raise InputError(
            f"The collection has {status.checked:,} checked documents of {status.documents:,}. "
            "Open it to see why, and then compare again."
        )
    for notice in collection.notices.filter(rejected=True):
        reading.leave_out(notice.message)
    for entry in collection.entries.filter(state=Entry.State.FAILED):
        reading.leave_out(f"{entry.name} could not be checked.")
    contents = (
        Content.objects.filter(entry__collection=collection).exclude(report="").order_by("pk")
    )
    last = 0
    with reading.files[0].open("w", encoding="utf-8") as file:
        while step := contents.filter(pk__gt=last).values_list("pk", "report")[:_STEP_REPORTS]:
            file.writelines(f"{report}\n" for _, report in step)
            last = max(number for number, _ in step)
            yield 0, 0


def _compare(
    run: Run, reading: _Reading, codings: Mapping[str, "Coding"] | None, folder: Path
) -> None:
    from evenhand.checker.models import shared_models
    from evenhand.coverage import comparison
    from evenhand.formats.coding_study import write_study
    from evenhand.render.comparison import wording
    from evenhand.render.comparison.export import export

    result = comparison.compare(
        reading, question_of(run.asked), shared_models(), codings=codings, unread=reading.unread
    )
    summary = {
        "version": 1,
        "files": export(result, folder),
        "lines": [line.partition(": ") for line in wording.summary(result)],
        "notes": [for_page(note) for note in result.notes],
        "left_out": wording.left_out(result),
        "groups": [(group.name, group.documents) for group in result.groups],
        "validated": result.validated,
        "sample": len(result.sample),
        "methods": result.methods,
    }
    if result.sample:
        write_study(result, folder)
    (folder / SUMMARY_FILE).write_text(storable(json.dumps(summary, ensure_ascii=False)), "utf-8")
