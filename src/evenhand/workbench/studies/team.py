"""Who belongs to a study: invitations, Prolific's participants, stopping and erasing."""

import hashlib
import re
import secrets
from collections.abc import Iterable, Mapping
from datetime import timedelta
from itertools import count

from django.db import connection
from django.utils import timezone

from evenhand.errors import InputError
from evenhand.workbench.accounts.models import User
from evenhand.workbench.accounts.people import create_account, find_account, local_person, members
from evenhand.workbench.studies import pool
from evenhand.workbench.studies.models import Invitation, Member, Role, Study, new_key
from evenhand.workbench.studies.spec import ProlificSpec
from evenhand.workbench.studies.turns import changing

INVITATION_DAYS = 14
_PROLIFIC_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def first_owner(name: str | None) -> User:
    """Of a study that a command makes: the one named, or the only one that it could be."""
    if name:
        return find_account(name)
    if local := local_person():
        return local
    if members().count() > 1:
        raise InputError("the workspace has several accounts. Name one with --owner.")
    return members().get()


def invite(study: Study, role: Role) -> str:
    """The link's secret. A team shares an annotator's link; any other serves one person."""
    token, expires = new_key(), timezone.now() + timedelta(days=INVITATION_DAYS)
    Invitation.objects.create(study=study, role=role, digest=_digest(token), expires=expires)
    return token


def find_invitation(token: str) -> Invitation | None:
    return Invitation.objects.filter(digest=_digest(token), expires__gt=timezone.now()).first()


def join(invitation: Invitation, user: User) -> None:
    """A member's role is raised, and never lowered."""
    with changing(invitation.study_id) as study:
        if not study.invitations.filter(pk=invitation.pk).exists():
            raise InputError("This link has just been used or revoked. Ask for a new one.")
        role, member = Role(invitation.role), study.members.filter(user=user).first()
        if member and Role(member.role).covers(role):
            return
        member = member or Member(study=study, user=user, name=_free_name(study, user.username))
        member.role = role
        member.save()
        if role != Role.ANNOTATOR:
            invitation.delete()


def _free_name(study: Study, name: str) -> str:
    """Choosing the name of an imported annotator must not give anybody that person's work."""
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(one for one in names if not study.members.filter(name=one).exists())


def entry_path(study: Study) -> str:
    """With the placeholders that Prolific fills in. Empty for a study that does not use it."""
    if (settings := study.spec.prolific) is None:
        return ""
    return (
        f"/studies/enter/{study.entry_key}/?{settings.participant_parameter}={{{{%PROLIFIC_PID%}}}}"
        f"&{settings.study_parameter}={{{{%STUDY_ID%}}}}"
        f"&{settings.session_parameter}={{{{%SESSION_ID%}}}}"
    )


def prolific_ids(settings: ProlificSpec, parameters: Mapping[str, object]) -> dict[str, str]:
    names = {
        "participant": settings.participant_parameter,
        "study": settings.study_parameter,
        "session": settings.session_parameter,
    }
    ids = {part: str(parameters.get(name, "")) for part, name in names.items()}
    for part, value in ids.items():
        if not _PROLIFIC_ID.fullmatch(value):
            raise InputError(
                f"The address has no valid {names[part]}. Open the study from Prolific, which "
                "fills it in."
            )
    return ids


def enter_from_prolific(study: Study, ids: dict[str, str]) -> User:
    """Coming back takes the same session, since other researchers know a participant's id."""
    with changing(study.pk) as study:
        member = study.members.filter(prolific__participant=ids["participant"]).first()
        if member is None:
            if study.state != Study.State.OPEN:
                raise InputError("The study is not open. Please return it on Prolific.")
            user = create_account(f"prolific-{secrets.token_hex(8)}", None, restricted=True)
            name = _free_name(study, ids["participant"])
            member = Member.objects.create(study=study, user=user, name=name, prolific=ids)
        is_same = secrets.compare_digest((member.prolific or {})["session"], ids["session"])
        if not is_same or member.user is None or not member.user.is_active:
            raise InputError("You have taken part already, in another session.")
        return member.user


def find_member(study: Study, name: str) -> Member:
    for field in ("name", "name__iexact", "pseudonym") if name.isprintable() else ():
        if member := study.members.filter(**{field: name}).first():
            return member
    raise InputError(f"{study.name} has nobody named {name!r}. `evenhand study status` lists them.")


def stop(member: Member) -> None:
    """Ends their access. What they finished still counts."""
    with changing(member.study_id) as study:
        member.refresh_from_db()
        _keep_an_owner(study, member)
        if member.standing == Member.Standing.ACTIVE:
            member.standing = Member.Standing.STOPPED
        member.role = Role.ANNOTATOR
        pool.release(study, member)


def readmit(member: Member) -> None:
    stopped = Member.objects.filter(pk=member.pk, standing=Member.Standing.STOPPED)
    with changing(member.study_id):
        stopped.update(standing=Member.Standing.ACTIVE)


def erase(member: Member) -> None:
    """Their answers, history and survey go, and their places return to the pool."""
    with changing(member.study_id) as study:
        _keep_an_owner(study, member)
        units = list(member.assignments.values_list("unit", flat=True))
        Member.objects.filter(pk=member.pk).delete()
        pool.recount_some(study, units)
        drop_idle_accounts([member.user_id] if member.user_id else [])
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        # Deleted rows linger in free pages and in the log until these are rewritten.
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def drop_idle_accounts(users: Iterable[int]) -> None:
    """An invited account that belongs to no study any more has no use."""
    for user in users:
        User.objects.filter(pk=user, restricted=True, memberships=None).delete()


def _keep_an_owner(study: Study, leaving: Member) -> None:
    if not study.members.filter(role=Role.OWNER).exclude(pk=leaving.pk).exists():
        raise InputError(f"{leaving.name} is the study's only owner. Invite another first.")
