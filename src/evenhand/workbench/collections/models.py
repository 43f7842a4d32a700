from django.conf import settings
from django.db import models

from evenhand.workbench.jobs.models import Job


class Collection(models.Model):
    name = models.CharField(max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="collections")
    shared_with = models.ManyToManyField(settings.AUTH_USER_MODEL, "shared_collections")
    # The latest job, which also does what earlier ones left.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)


class WaitingFile(models.Model):
    """An upload that has not been read to its end."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="waiting_files")
    # Relative, so that the workspace can move.
    path = models.TextField()
    options = models.JSONField()
    # How many of its documents and rejections are saved.
    entries_read = models.PositiveIntegerField(default=0)


class Notice(models.Model):
    """Something that was left out, or a choice that was made for the user."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="notices")
    message = models.TextField()
    rejected = models.BooleanField()


class Entry(models.Model):
    """A document's line in its collection: small, so that sorting them all is quick."""

    class State(models.TextChoices):
        WAITING = "waiting"
        CHECKED = "checked"
        FAILED = "failed"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="entries")
    name = models.CharField(max_length=200)
    opening = models.CharField(max_length=200)
    words = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    # Quoted words are not counted.
    findings = models.PositiveIntegerField(default=0)
    stereotypes = models.PositiveIntegerField(default=0)
    # Findings for each hundred words.
    rate = models.FloatField(default=0)
    # The types of its findings, each between spaces.
    types = models.TextField(default="")
    slant = models.CharField(max_length=10, default="")

    class Meta:
        indexes = (models.Index(fields=("collection", "state", "id"), name="entries_by_state"),)


class Content(models.Model):
    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="content")
    # The id, text and metadata as `listing.fold` gives them.
    searchable = models.TextField()
    # Both are JSON, kept as text because PostgreSQL's JSON cannot hold a null character.
    document = models.TextField()
    report = models.TextField(default="")


class Annotation(models.Model):
    class Kind(models.TextChoices):
        # A verdict on one of the report's results.
        FINDING = "finding"
        STEREOTYPE = "stereotype"
        INJUSTICE = "injustice"
        SPAN = "span"
        LEANING = "leaning"
        COMMENT = "comment"

    entry = models.ForeignKey(Entry, models.CASCADE, related_name="annotations")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    # Null for a leaning or a comment.
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    # The verdict, the span's label, the leaning or the comment.
    value = models.TextField()
    time = models.DateTimeField(auto_now=True)
