import shutil
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from evenhand.workbench import current
from evenhand.workbench.collections.models import Collection
from evenhand.workbench.jobs import queue
from evenhand.workbench.jobs.models import Job


class Run(models.Model):
    """A comparison and its latest result, which only its owner sees."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Null for uploaded reports, which lie in its folder. Results quote the texts, so go with them.
    collection = models.ForeignKey(Collection, models.CASCADE, null=True, related_name="+")
    source = models.CharField(max_length=200)
    # The fields of QuestionForm, as they were typed.
    asked = models.JSONField()
    # The study in which people code its sample.
    study = models.ForeignKey("studies.Study", models.SET_NULL, null=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    @property
    def title(self) -> str:
        names = [line.partition("=")[0].strip() for line in self.asked["subjects"].splitlines()]
        by = self.asked["by"]
        return f"By {by}" if by else " and ".join(filter(None, names))

    @property
    def folder(self) -> Path:
        return current.workspace().files("comparisons") / str(self.pk)

    @property
    def uploads(self) -> Path:
        return self.folder / "uploads"

    @property
    def results(self) -> Path:
        """Each job has its own, so that a cancelled one cannot write into the next one's."""
        return self.folder / f"results-{self.job_id}"


@receiver(post_delete, sender=Run)
def _clear_away(instance: Run, **_: Any) -> None:
    if job := Job.objects.filter(pk=instance.job_id or 0).first():
        queue.cancel(job)
    transaction.on_commit(partial(shutil.rmtree, instance.folder, ignore_errors=True))
