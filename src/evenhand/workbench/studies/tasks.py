"""A study's background jobs."""

from collections.abc import Sequence

from evenhand.errors import InputError
from evenhand.workbench.accounts.models import User
from evenhand.workbench.jobs.models import Job
from evenhand.workbench.jobs.queue import Steps, enqueue, handler
from evenhand.workbench.studies import aids, twins
from evenhand.workbench.studies.models import Study
from evenhand.workbench.studies.turns import changing

TWINS, AIDS = "study-twins", "study-aids"


@handler(TWINS)
def _make_twins(job: Job) -> Steps:
    study = Study.objects.get(pk=job.payload["study"])
    yield from twins.make_twins(study, job.payload["pairs"], job.payload["attribute"])


@handler(AIDS)
def _prepare(job: Job) -> Steps:
    yield from aids.prepare(Study.objects.get(pk=job.payload["study"]))


def is_making_twins(study: Study) -> bool:
    return bool(study.job and study.job.active and study.job.kind == TWINS)


def fell_short(study: Study) -> bool:
    job = study.job
    if job is None or job.kind != TWINS or job.state != Job.State.DONE:
        return False
    return job.done < job.total or not job.total


def start_twins(study: Study, user: User, more: int, attribute: Sequence[str]) -> None:
    with changing(study.pk) as study:
        if is_making_twins(study):
            raise InputError("Twins are being made already. Wait for those.")
        pairs = twins.count_pairs(study) + more
        study.job = enqueue(TWINS, user, study=study.pk, pairs=pairs, attribute=list(attribute))
        study.save(update_fields=["job"])


def start_preparing(study: Study, user: User) -> None:
    """If an open study lacks suggestions or descriptors, and nothing is under way."""
    with changing(study.pk) as study:
        is_busy = study.job is not None and study.job.active
        if study.state == Study.State.OPEN and aids.needs_preparing(study) and not is_busy:
            study.job = enqueue(AIDS, user, study=study.pk)
            study.save(update_fields=["job"])
