from threading import Thread

import pytest

from evenhand.errors import InputError
from evenhand.workbench.jobs import priority, queue


@pytest.fixture
def start(client_for, monkeypatch):
    owner = client_for("ada").user

    def start(kind, handler):
        monkeypatch.setitem(queue.handlers, kind, handler)
        return queue.enqueue(kind, owner)

    return start


def test_a_short_job_does_not_wait_for_a_long_one(start, run_jobs):
    order = []

    def count(job):
        for step in range(len(job.kind)):
            order.append(job.kind)
            yield step + 1, len(job.kind)

    long, _ = start("long", count), start("s", count)
    run_jobs()
    long.refresh_from_db()
    assert order == ["long", "s", "long", "long", "long"]
    assert (long.state, long.done, long.total) == ("done", 4, 4)


@pytest.mark.parametrize(
    ("error", "says"), [(InputError("a.csv: is empty."), "a.csv"), (KeyError("inner"), "log")]
)
def test_a_failed_job_says_why_and_can_go_on(start, run_jobs, error, says):
    errors = [error]

    def once(job):
        yield 0, 1
        if errors:
            raise errors.pop()

    job = start("once", once)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, says in job.error) == ("failed", True)
    queue.resume(job)
    run_jobs()
    job.refresh_from_db()
    assert (job.state, job.error) == ("done", "")


def test_background_work_waits_until_the_request_is_answered(monkeypatch):
    monkeypatch.setattr(priority, "_LONGEST_WAIT_SECONDS", 60)
    worker = Thread(target=priority.give_way)

    def view(request):
        worker.start()
        worker.join(0.05)
        return worker.is_alive()

    assert priority.requests_first(view)(None)
    worker.join(30)
    assert not worker.is_alive()


def test_a_server_that_is_never_idle_still_gives_jobs_a_turn(monkeypatch):
    monkeypatch.setattr(priority, "_requests", priority._Requests())
    monkeypatch.setattr(priority, "_LONGEST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(priority, "_TURN_SECONDS", 60)

    def view(request):
        before = priority._requests.allow_jobs()
        priority.give_way()
        return before, priority._requests.allow_jobs()

    assert priority.requests_first(view)(None) == (False, True)
