"""What an annotator's page is told, and what it may save.

An item has no name here but its position among those that this person was shown.
"""

from datetime import timedelta
from typing import Annotated, Any

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field

from evenhand.errors import InputError
from evenhand.formats.rows import cell_text, find_column
from evenhand.workbench.studies import pool
from evenhand.workbench.studies.answers import complete
from evenhand.workbench.studies.assignment import advance
from evenhand.workbench.studies.models import Assignment, Member, Save, Study
from evenhand.workbench.studies.turns import changing

Screen = dict[str, Any]
Count = Annotated[int, Field(ge=0, le=10**9)]


class Asked(BaseModel):
    model_config = ConfigDict(strict=True)

    # None for the item that is due.
    position: Count | None = None


class Submission(BaseModel):
    model_config = ConfigDict(strict=True)

    # The member's pseudonym, so that an answer that waited in a browser reaches no one else's work.
    seat: str
    key: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{8,64}$")]
    position: Count
    # The one that the page showed.
    revision: Count
    answers: dict[str, Any] = {}
    skipped: bool = False
    used_suggestion: bool = False
    seconds: Annotated[float, Field(ge=0, le=10**9)] | None = None


class Refused(InputError):
    """The save can no longer be made. `screen` is the stored answer, if it is in conflict."""

    def __init__(self, message: str, screen: Screen | None = None) -> None:
        super().__init__(message)
        self.screen = screen


def step_before_work(study: Study, member: Member) -> str | None:
    if member.consented is None:
        return "consent"
    survey = study.spec.survey
    is_due = survey.statements and survey.when == "opening" and member.survey_answers is None
    return "survey" if is_due else None


def may_work(study: Study, member: Member) -> bool:
    is_active = study.state == Study.State.OPEN and member.standing == Member.Standing.ACTIVE
    return is_active and not step_before_work(study, member)


def show(member: Member, position: int | None) -> Screen:
    with changing(member.study_id) as study:
        member = _fresh(member)
        if not may_work(study, member):
            return {"state": "over"}
        return _go_to(study, member, position)


def save(member: Member, sent: Submission) -> Screen:
    """Keeps the answer, and gives the item after it."""
    with changing(member.study_id) as study:
        member = _fresh(member)
        assignment = _at(member, sent.position) if sent.seat == member.pseudonym else None
        if assignment is None:
            raise Refused("This answer is for an item that you were not given.")
        if not assignment.saves.filter(key=sent.key).exists():
            _check_allowed(study, member, assignment, sent)
            _keep(study, member, assignment, sent)
        if not may_work(study, member):
            return {"state": "over"}
        return _go_to(study, member, sent.position + 1)


def _fresh(member: Member) -> Member:
    try:
        return Member.objects.get(pk=member.pk)
    except Member.DoesNotExist:
        raise Refused("You are no longer part of this study.") from None


def _at(member: Member, position: int) -> Assignment | None:
    try:
        return member.assignments.select_related("item", "unit").get(position=position)
    except Assignment.DoesNotExist:
        return None


def _earliest(study: Study, member: Member) -> int:
    return max(member.position - study.go_back, 1)


def _check_allowed(study: Study, member: Member, held: Assignment, sent: Submission) -> None:
    if not may_work(study, member):
        raise Refused("The study takes no more answers from you, so this one was not saved.")
    if sent.position < _earliest(study, member):
        raise Refused("That item is too far back to be changed, so its earlier answer stands.")
    if sent.revision != held.revision:
        raise Refused("You saved this item in another tab.", _screen(study, member, held))


def _keep(study: Study, member: Member, held: Assignment, sent: Submission) -> None:
    answers = {} if sent.skipped else complete(study.spec, sent.answers, held.item.text)
    member.done += (not sent.skipped) - (held.revision > 0 and not held.skipped)
    held.revision += 1
    held.answers, held.skipped = answers, sent.skipped
    held.time = timezone.now().isoformat(timespec="seconds")
    if sent.seconds is not None:
        held.seconds = round((held.seconds or 0) + sent.seconds, 1)
    held.save(update_fields=["revision", "answers", "skipped", "time", "seconds"])
    Save.objects.create(
        assignment=held,
        revision=held.revision,
        key=sent.key,
        answers=answers,
        skipped=sent.skipped,
        used_suggestion=sent.used_suggestion and bool(held.suggested_by),
        seconds=sent.seconds,
    )
    if sent.skipped or not held.counted:
        pool.settle(study, member, held.unit)


def _go_to(study: Study, member: Member, position: int | None) -> Screen:
    if position is not None and _earliest(study, member) <= position <= member.position:
        held = _at(member, position)
    else:
        held = member.assignments.filter(position=member.position, revision=0).first()
        held = held or advance(study, member)
    if member.standing != Member.Standing.ACTIVE:
        return {"state": "over"}
    member.expires = timezone.now() + timedelta(minutes=study.spec.abandoned_after)
    member.save()
    return _screen(study, member, held)


def _screen(study: Study, member: Member, held: Assignment | None) -> Screen:
    spec = study.spec
    position = held.position if held and held.position else member.position + 1
    screen = {
        "state": "item" if held else "done",
        "position": position,
        "latest": member.position,
        "can_go_back": position > _earliest(study, member),
        "done": member.done,
        "total": min(spec.quota or study.size, study.size),
    }
    if held is None:
        return screen
    item = held.item
    suggestion = None
    if study.shows_aids and spec.suggestions and item.suggestions:
        suggestion = item.suggestions[0]["answers"]
        if not held.suggested_by:
            held.suggested_by = item.suggestions[0]["model"] or "unnamed"
            held.save(update_fields=["suggested_by"])
    keys = {key: find_column(item.metadata, key) for key in spec.show}
    return screen | {
        "text": item.text,
        "facts": [[key, cell_text(item.metadata[own]) if own else ""] for key, own in keys.items()],
        "revision": held.revision,
        "answers": held.answers,
        "skipped": held.skipped,
        "suggestion": suggestion,
        "descriptors": item.descriptors if study.shows_aids and spec.descriptors else None,
    }


def is_through(member: Member) -> bool:
    """Whether they have begun, and hold nothing that is still to be answered."""
    return member.position > 0 and not member.assignments.filter(revision=0).exists()
