"""Changes to one study take turns, on either database and across processes."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import RLock

from django.db import connection, transaction

from evenhand.errors import InputError
from evenhand.workbench.studies.models import Study

# SQLite's writers sleep and retry, so the unlucky would wait for long. This one wakes them in turn.
_sqlite_writer = RLock()


@contextmanager
def writing() -> Iterator[None]:
    """Around `changing`, use it in place of a plain transaction, which could deadlock."""
    with _sqlite_writer if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        yield


@contextmanager
def changing(study_id: int) -> Iterator[Study]:
    """A transaction with the study as it now is. Read whatever you change inside it."""
    with writing():
        try:
            study = Study.objects.select_for_update(no_key=True).get(pk=study_id)
        except Study.DoesNotExist:
            raise InputError("The study has been deleted.") from None
        yield study
