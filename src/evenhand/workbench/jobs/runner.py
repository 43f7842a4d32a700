"""Takes one step of each unfinished job in turn, so that a long job does not hold up the rest."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

from django.db import close_old_connections
from django.utils.module_loading import autodiscover_modules

from evenhand.errors import EvenhandError
from evenhand.workbench.jobs.models import ACTIVE, Job
from evenhand.workbench.jobs.priority import give_way
from evenhand.workbench.jobs.queue import Steps, handlers, wake
from evenhand.workbench.refusals import message_for

# A job that another process queues is found within this time.
_IDLE_SECONDS = 2.0
_STOP_SECONDS = 10.0

_log = logging.getLogger(__name__)


class Runner:
    """One a workspace. A job that was running when its server died is simply still unfinished."""

    def __init__(self) -> None:
        autodiscover_modules("tasks")
        self._started: dict[int, Steps] = {}
        self._stopping = Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Works in the background until the block ends."""
        thread = Thread(target=self._run, name="jobs", daemon=True)
        thread.start()
        try:
            yield
        finally:
            # Left running while Python exits, a job would meet errors and record them as its own.
            self._stopping.set()
            wake.set()
            thread.join(_STOP_SECONDS)

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self.run_until_idle()
            except Exception:
                _log.exception("Jobs cannot go on for now.")
                close_old_connections()
            if wake.wait(_IDLE_SECONDS):
                wake.clear()
        for steps in self._started.values():
            steps.close()

    def run_until_idle(self) -> None:
        while not self._stopping.is_set() and self.take_turns():
            pass

    def take_turns(self) -> bool:
        """Whether there was anything to do."""
        jobs = list(Job.objects.filter(state__in=ACTIVE).order_by("pk"))
        for stopped in self._started.keys() - {job.pk for job in jobs}:
            self._started.pop(stopped).close()
        for job in jobs:
            give_way()
            self._step(job)
        return bool(jobs)

    def _step(self, job: Job) -> None:
        unfinished, failed = Job.objects.filter(pk=job.pk, state__in=ACTIVE), Job.State.FAILED
        # Held here, a generator that fails is dropped, and its job starts anew if it goes on.
        steps = self._started.pop(job.pk, None)
        if job.state == Job.State.QUEUED and not unfinished.update(state=Job.State.RUNNING):
            return
        try:
            steps = steps or handlers[job.kind](job)
            done, total = next(steps)
        except StopIteration:
            unfinished.update(state=Job.State.DONE)
        except EvenhandError as error:
            unfinished.update(state=failed, error=message_for(error))
        except Exception:
            # A job whose subject was deleted under it has been cancelled, and is no fault.
            message = "Something went wrong in Evenhand. The server's log says what."
            if not self._stopping.is_set() and unfinished.update(state=failed, error=message):
                _log.exception("Job %s (%s) failed.", job.pk, job.kind)
        else:
            self._started[job.pk] = steps
            if (done, total) != (job.done, job.total):
                Job.objects.filter(pk=job.pk).update(done=done, total=total)
