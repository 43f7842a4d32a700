"""Makes, fills, shares and deletes collections. The pages and the API both call this."""

import secrets
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from evenhand.errors import InputError
from evenhand.formats.decoding import check_encoding
from evenhand.formats.options import ReadOptions
from evenhand.workbench import current, limits, uploads
from evenhand.workbench.accounts.models import User
from evenhand.workbench.accounts.people import find_account
from evenhand.workbench.collections.models import Collection, Content, Entry, WaitingFile
from evenhand.workbench.collections.stored import storable
from evenhand.workbench.jobs import queue

JOB = "collection"


def visible_to(user: User) -> QuerySet[Collection]:
    mine = Q(owner=user) | Q(pk__in=user.shared_collections.values("pk"))
    return Collection.objects.filter(mine).select_related("owner", "job").order_by("-pk")


def readable(user: User, number: int) -> Collection:
    """Another's collection looks like none at all."""
    return get_object_or_404(visible_to(user), pk=number)


def owned(user: User, number: int) -> Collection:
    collection = readable(user, number)
    if collection.owner_id != user.pk:
        raise PermissionDenied(f"Only its owner, {collection.owner}, can change this collection.")
    return collection


def readable_entry(user: User, collection: int, number: int) -> Entry:
    entries = readable(user, collection).entries.select_related("content")
    return get_object_or_404(entries, pk=number)


def folder_of(collection: Collection) -> Path:
    return current.workspace().files("collections") / str(collection.pk)


def create(owner: User, name: str) -> Collection:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= limits.NAME_CHARACTERS:
        raise InputError(f"name: give one of up to {limits.NAME_CHARACTERS} characters.")
    return Collection.objects.create(owner=owner, name=name)


def check_upload(files: Sequence[UploadedFile], options: ReadOptions) -> None:
    if not files:
        raise InputError("there is no file. Choose one or more.")
    if any(isinstance(v, str) and storable(v) != v for v in asdict(options).values()):
        raise InputError("an option holds a null character. Take it out.")
    check_encoding(options.encoding)


def add_files(collection: Collection, files: Sequence[UploadedFile], options: ReadOptions) -> None:
    check_upload(files, options)
    folder = folder_of(collection)
    paths = [Path(uploads.save(file, folder / secrets.token_hex(8)).path) for file in files]
    with transaction.atomic():
        WaitingFile.objects.bulk_create(
            WaitingFile(
                collection=collection,
                path=path.relative_to(folder).as_posix(),
                options=asdict(options),
            )
            for path in paths
        )
        start_job(collection)


@transaction.atomic
def start_job(collection: Collection) -> None:
    """A new job replaces the old, which may be about to end without seeing new files."""
    stop_job(collection)
    collection.job = queue.enqueue(JOB, collection.owner, collection=collection.pk)
    collection.save(update_fields=["job"])


@transaction.atomic
def stop_job(collection: Collection) -> None:
    collection.job = get_object_or_404(Collection.objects.select_for_update(), pk=collection.pk).job
    if collection.job:
        queue.cancel(collection.job)


def share(collection: Collection, names: Iterable[str]) -> None:
    """With these people, and nobody else."""
    people = [find_account(name) for name in names]
    for person in people:
        if person.restricted:
            raise InputError(f"{person} takes part in studies only. Share with a full account.")
    collection.shared_with.set(person for person in people if person != collection.owner)


def delete(collection: Collection) -> None:
    folder = folder_of(collection)
    with transaction.atomic():
        stop_job(collection)
        # Apart, so that the texts are not read into memory on their way out.
        Content.objects.filter(entry__collection=collection).delete()
        collection.delete()
    shutil.rmtree(folder, ignore_errors=True)
