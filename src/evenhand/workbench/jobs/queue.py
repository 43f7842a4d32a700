"""How an app starts, stops and defines a job.

A handler is a generator in the app's `tasks.py`. It yields `(done, total)` after each small step,
outside any transaction. There the runner records progress, lets other jobs and requests go first,
and stops a cancelled job. After a restart the handler is called anew, so it skips what it saved.
"""

from collections.abc import Callable, Generator
from threading import Event
from typing import Any

from django.db import transaction

from evenhand.workbench.accounts.models import User
from evenhand.workbench.jobs.models import ACTIVE, Job

Steps = Generator[tuple[int, int], None, None]
JobHandler = Callable[[Job], Steps]

handlers: dict[str, JobHandler] = {}
wake = Event()


def handler(kind: str) -> Callable[[JobHandler], JobHandler]:
    def register(function: JobHandler) -> JobHandler:
        handlers[kind] = function
        return function

    return register


def enqueue(kind: str, owner: User, **payload: Any) -> Job:
    job = Job.objects.create(kind=kind, owner=owner, payload=payload)
    transaction.on_commit(wake.set)
    return job


def cancel(job: Job) -> None:
    Job.objects.filter(pk=job.pk, state__in=ACTIVE).update(state=Job.State.CANCELLED)
    job.refresh_from_db()


def resume(job: Job) -> None:
    """Starts a cancelled or failed job again."""
    stopped = Job.objects.filter(pk=job.pk, state__in=(Job.State.CANCELLED, Job.State.FAILED))
    stopped.update(state=Job.State.QUEUED, error="")
    job.refresh_from_db()
    transaction.on_commit(wake.set)
