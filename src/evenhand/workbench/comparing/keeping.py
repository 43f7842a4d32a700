"""Starts comparisons from a collection or from uploads, and the studies that validate them."""

import shutil
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from evenhand.errors import InputError
from evenhand.formats.options import ReadOptions
from evenhand.workbench import limits, uploads
from evenhand.workbench.accounts.models import User
from evenhand.workbench.collections import keeping as collections
from evenhand.workbench.collections.models import Collection
from evenhand.workbench.comparing.models import Run
from evenhand.workbench.jobs import queue
from evenhand.workbench.studies.creation import create_study
from evenhand.workbench.studies.results import study_results
from evenhand.workbench.studies.spec import spec_from

if TYPE_CHECKING:
    from evenhand.coverage.sampling import Coding

JOB = "comparison"


def from_collection(owner: User, collection: Collection, asked: Mapping[str, Any]) -> Run:
    run = Run.objects.create(
        owner=owner, collection=collection, source=collection.name, asked=asked
    )
    start(run)
    return run


def from_files(
    owner: User, files: Sequence[UploadedFile], options: ReadOptions, asked: Mapping[str, Any]
) -> Run:
    """Texts become a collection, so that they are checked once. Saved reports need no checking."""
    more = f" and {len(files) - 1} more" if files[1:] else ""
    name = f"{(files[0].name or 'Upload')[: limits.NAME_CHARACTERS - 20]}{more}"
    collections.check_upload(files, options)
    if not _holds_reports(files[0], options):
        collection = collections.create(owner, name)
        collections.add_files(collection, files, options)
        return from_collection(owner, collection, asked)
    run = Run.objects.create(owner=owner, source=name, asked=asked)
    for number, file in enumerate(files):
        uploads.save(file, run.uploads / f"{number:04}")
    start(run)
    return run


def _holds_reports(file: UploadedFile, options: ReadOptions) -> bool:
    from evenhand.coverage.reports import SavedReport
    from evenhand.formats.rows import Rejection
    from evenhand.formats.saved_reports import read_texts_or_reports

    with (
        uploads.saved(file) as upload,
        closing(read_texts_or_reports([upload.path], options)) as entries,
    ):
        first = next(entries, None)
        if isinstance(first, Rejection) and first.whole_file:
            raise InputError(first.message)
        return isinstance(first, SavedReport)


def start(run: Run) -> None:
    """A new job takes the place of the last, and of its results."""
    earlier = run.results
    with transaction.atomic():
        if run.job:
            queue.cancel(run.job)
        run.job = queue.enqueue(JOB, run.owner, run=run.pk)
        run.save()
    shutil.rmtree(earlier, ignore_errors=True)


def codings_so_far(run: Run) -> Mapping[str, "Coding"] | None:
    from evenhand.formats.coding_study import codings_of

    results = study_results(run.study.name) if run.study else None
    return codings_of(results.dataset, results.name, results.flagged) if results else None


def apply_coding(run: Run) -> None:
    if not codings_so_far(run):
        raise InputError("Nobody has coded a sentence yet. Open the study, and invite people.")
    start(run)


def create_coding_study(run: Run) -> None:
    from evenhand.formats.annotations.exchange import read
    from evenhand.formats.coding_study import ITEMS_FILE, STUDY_FILE

    if not (run.results / STUDY_FILE).is_file():
        raise InputError("There is no sample to code yet. Let the comparison finish.")
    settings = tomllib.loads((run.results / STUDY_FILE).read_text("utf-8"))
    del settings["items"]
    settings["name"] += f"-{run.pk}"
    items = read(str(run.results / ITEMS_FILE)).dataset
    run.study = create_study(spec_from(settings, STUDY_FILE), run.owner, items)
    run.save(update_fields=["study"])
