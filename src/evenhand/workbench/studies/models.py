import random
import secrets
from functools import cached_property

from django.conf import settings
from django.db import models

from evenhand.workbench.jobs.models import Job
from evenhand.workbench.studies.spec import Spec

# Nothing about the order of items may follow from a seed.
chance = random.SystemRandom()


def new_key() -> str:
    return secrets.token_urlsafe(18)


def new_pseudonym() -> str:
    return f"annotator-{secrets.token_hex(5)}"


def new_rank() -> float:
    return chance.random()


class Role(models.TextChoices):
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    OWNER = "owner"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Study(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        OPEN = "open"
        CLOSED = "closed"

    # The addresses under /studies/ that are not a study's.
    RESERVED = ("new", "join", "enter")

    name = models.CharField(max_length=60, unique=True)
    # A Spec, with its version.
    settings = models.JSONField()
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT)
    # The secret part of the address that Prolific sends people to.
    entry_key = models.CharField(max_length=40, unique=True, default=new_key)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    # Counted after each change to the items, so that no save has to count.
    size = models.PositiveIntegerField(default=0)
    widest = models.PositiveIntegerField(default=1)
    has_gold = models.BooleanField(default=False)
    all_prepared = models.BooleanField(default=False)

    @cached_property
    def spec(self) -> Spec:
        return Spec.model_validate(self.settings)

    @property
    def title(self) -> str:
        return self.spec.title or self.name

    @property
    def has_twins(self) -> bool:
        return self.widest > 1

    @property
    def go_back(self) -> int:
        """The same for every item, so that what is locked tells nothing, and within the gap."""
        return min(self.spec.go_back, self.spec.twins.gap) if self.has_twins else self.spec.go_back

    @property
    def shows_aids(self) -> bool:
        """A model's output would sway twins unequally, and its absence would mark out gold."""
        return not self.has_twins and (self.all_prepared or not self.has_gold)


class Member(models.Model):
    class Standing(models.TextChoices):
        ACTIVE = "active"
        FINISHED = "finished"
        SCREENED_OUT = "screened-out"
        STOPPED = "stopped"

    study = models.ForeignKey(Study, models.CASCADE, related_name="members")
    # None for somebody known only from an imported file.
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="memberships"
    )
    name = models.CharField(max_length=200)
    pseudonym = models.CharField(max_length=30, default=new_pseudonym)
    role = models.CharField(max_length=10, choices=Role, default=Role.ANNOTATOR)
    standing = models.CharField(max_length=15, choices=Standing, default=Standing.ACTIVE)
    # The lead leaves their answers out of the consensus.
    set_aside = models.BooleanField(default=False)
    consented = models.DateTimeField(null=True)
    qualified = models.BooleanField(default=False)
    survey_answers = models.JSONField(null=True)
    survey_score = models.FloatField(null=True)
    # Prolific's ids of the participant, the study and the session.
    prolific = models.JSONField(null=True)
    # How many items they were shown, and the ids of those that are set aside for them next.
    position = models.PositiveIntegerField(default=0)
    queue = models.JSONField(default=list)
    done = models.PositiveIntegerField(default=0)
    # Where in the pool their last unit lay.
    cursor = models.FloatField(default=0)
    # After this, others may take their unfinished work.
    expires = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["study", "name"], name="one_member_a_name"),
            models.UniqueConstraint(fields=["study", "user"], name="one_member_an_account"),
        ]

    @property
    def can_review(self) -> bool:
        return Role(self.role).covers(Role.REVIEWER)

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER


class Invitation(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role)
    # The link itself is shown once, and never stored.
    digest = models.CharField(max_length=64, unique=True)
    expires = models.DateTimeField()


class Unit(models.Model):
    """What is assigned whole: one item, or an item with its twins."""

    class State(models.TextChoices):
        OPEN = "open"
        FULL = "full"
        GOLD = "gold"
        REVIEW = "review"

    study = models.ForeignKey(Study, models.CASCADE, related_name="units", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    rank = models.FloatField(default=new_rank)
    size = models.PositiveSmallIntegerField(default=1)
    # How many people have an assignment here that counts.
    taken = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["study", "state", "rank"], name="pool")]


class Item(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="items", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="items")
    # The lead's id for it.
    key = models.TextField()
    text = models.TextField()
    metadata = models.JSONField(default=dict)
    pair = models.TextField(default="")
    group = models.TextField(default="")
    # Made by a swap, with the doubts about it.
    is_twin = models.BooleanField(default=False)
    doubts = models.TextField(default="")
    gold = models.JSONField(null=True)
    suggestions = models.JSONField(null=True)
    descriptors = models.JSONField(null=True)
    prepared = models.BooleanField(default=False)
    # A reviewer's answers, which overrule the annotators'.
    decision = models.JSONField(null=True)
    decided_by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_item_a_key")]


class Assignment(models.Model):
    """An item given to a person, with their latest answers."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="assignments", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, related_name="assignments")
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="assignments", db_index=False)
    # Its only name on the annotator's page. None until it is shown, and for an imported judgement.
    position = models.PositiveIntegerField(null=True)
    # Whether it holds one of the unit's places, and so is part of the results.
    counted = models.BooleanField(default=True)
    # 0 until it is answered or skipped.
    revision = models.PositiveIntegerField(default=0)
    answers = models.JSONField(default=dict)
    relations = models.JSONField(null=True)
    skipped = models.BooleanField(default=False)
    seconds = models.FloatField(null=True)
    time = models.TextField(default="")
    # The model whose suggestion was on the page.
    suggested_by = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "item"], name="one_assignment_an_item"),
            models.UniqueConstraint(fields=["member", "position"], name="one_item_a_position"),
        ]
        indexes = [models.Index(fields=["unit", "member"], name="holders")]


class Save(models.Model):
    """One revision of a judgement. It is never changed."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="saves", db_index=False)
    revision = models.PositiveIntegerField()
    # Chosen by the page, so that a save that is sent twice is kept once.
    key = models.CharField(max_length=64)
    answers = models.JSONField()
    skipped = models.BooleanField()
    used_suggestion = models.BooleanField()
    seconds = models.FloatField(null=True)
    time = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "revision"], name="one_save_a_revision"),
            models.UniqueConstraint(fields=["assignment", "key"], name="one_save_a_key"),
        ]
