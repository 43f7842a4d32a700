from django.conf import settings
from django.db import models


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"
        FAILED = "failed"

    # The name that its handler was registered under.
    kind = models.CharField(max_length=50)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="jobs")
    payload = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    done = models.PositiveIntegerField(default=0)
    # 0 while it is unknown.
    total = models.PositiveIntegerField(default=0)
    error = models.TextField(default="")
    created = models.DateTimeField(auto_now_add=True)

    @property
    def active(self) -> bool:
        return self.state in ACTIVE


ACTIVE = (Job.State.QUEUED, Job.State.RUNNING)
