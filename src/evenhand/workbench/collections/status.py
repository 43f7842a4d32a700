"""How far a collection has got, as the pages and the API both tell it."""

from typing import Literal

from django.db.models import Count
from pydantic import BaseModel

from evenhand.workbench.collections.models import Collection, Entry
from evenhand.workbench.jobs.models import Job

Stage = Literal["reading", "checking", "cancelled", "failed", "done"]


class CollectionStatus(BaseModel):
    number: int
    name: str
    owner: str
    shared_with: list[str]
    state: Stage
    # Why the job failed.
    error: str | None
    documents: int
    checked: int
    # Documents on which the checker failed, and rows or files that could not be read.
    failed: int
    rejected: int

    @property
    def active(self) -> bool:
        return self.state in ("reading", "checking")


def status_of(collection: Collection) -> CollectionStatus:
    counts = dict(collection.entries.values_list("state").annotate(Count("pk")))
    return CollectionStatus(
        number=collection.pk,
        name=collection.name,
        owner=collection.owner.username,
        shared_with=sorted(collection.shared_with.values_list("username", flat=True)),
        state=_stage(collection),
        error=(collection.job.error if collection.job else None) or None,
        documents=sum(counts.values()),
        checked=counts.get(Entry.State.CHECKED, 0),
        failed=counts.get(Entry.State.FAILED, 0),
        rejected=collection.notices.filter(rejected=True).count(),
    )


def _stage(collection: Collection) -> Stage:
    job = collection.job
    if job is None or job.state == Job.State.DONE:
        return "done"
    if job.active:
        return "reading" if collection.waiting_files.exists() else "checking"
    return "failed" if job.state == Job.State.FAILED else "cancelled"
