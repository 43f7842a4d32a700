"""Reads an uploaded file into its collection, a little at a time."""

import re
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from django.db import transaction

from evenhand.formats.options import ReadOptions
from evenhand.formats.rows import Rejection
from evenhand.text.document import Document
from evenhand.workbench.collections.keeping import folder_of
from evenhand.workbench.collections.listing import fold
from evenhand.workbench.collections.models import Collection, Content, Entry, Notice, WaitingFile
from evenhand.workbench.collections.stored import dump_document, storable
from evenhand.workbench.uploads import Upload

_STEP_ENTRIES = 100
_STEP_CHARACTERS = 200_000
_OPENING = 140


def read_file(file: WaitingFile) -> Iterator[int]:
    """Yields how many documents each step saved. It passes over what an earlier run saved."""
    from evenhand.formats.documents import read_documents

    path = folder_of(file.collection) / file.path
    upload = Upload(str(path))
    notes: list[str] = []
    entries = read_documents([upload.path], ReadOptions(**file.options), on_note=notes.append)
    for step in _steps(islice(entries, file.entries_read, None)):
        documents = [_renamed(entry, upload) for entry in step if isinstance(entry, Document)]
        rejections = [entry.message for entry in step if isinstance(entry, Rejection)]
        with transaction.atomic():
            _save_documents(file.collection, documents)
            _save_notices(file.collection, upload, rejections, rejected=True)
            file.entries_read += len(step)
            file.save(update_fields=["entries_read"])
        yield len(documents)
    with transaction.atomic():
        _save_notices(file.collection, upload, notes, rejected=False)
        file.delete()
    shutil.rmtree(path.parent, ignore_errors=True)


def _steps(entries: Iterator[Document | Rejection]) -> Iterator[list[Document | Rejection]]:
    step: list[Document | Rejection] = []
    size = 0
    for entry in entries:
        step.append(entry)
        size += len(entry.text) if isinstance(entry, Document) else 0
        if len(step) == _STEP_ENTRIES or size >= _STEP_CHARACTERS:
            yield step
            step, size = [], 0
    if step:
        yield step


def _renamed(document: Document, upload: Upload) -> Document:
    warnings = tuple(map(upload.plain, document.warnings))
    return replace(document, id=upload.plain(document.id), source=upload.name, warnings=warnings)


def _opening(document: Document) -> str:
    prose = (document.prose or document.text).lstrip()[: 10 * _OPENING]
    # A headline stands alone, before a blank line.
    line = " ".join(re.split(r"\n\s*\n", prose, maxsplit=1)[0].split())
    return storable(line if len(line) <= _OPENING else line[:_OPENING].rsplit(" ", 1)[0] + "…")


def _save_documents(collection: Collection, documents: Sequence[Document]) -> None:
    entries = Entry.objects.bulk_create(
        Entry(
            collection=collection,
            name=storable(document.id[-200:]),
            opening=_opening(document),
            words=len((document.prose or document.text).split()),
        )
        for document in documents
    )
    Content.objects.bulk_create(
        Content(
            entry=entry,
            searchable=fold(" ".join(map(str, (one.id, one.text, *one.metadata.values())))),
            document=dump_document(one),
        )
        for entry, one in zip(entries, documents, strict=True)
    )


def _save_notices(
    collection: Collection, upload: Upload, messages: Sequence[str], *, rejected: bool
) -> None:
    Notice.objects.bulk_create(
        Notice(collection=collection, message=storable(upload.plain(message)), rejected=rejected)
        for message in messages
    )
