"""Makes and finds accounts."""

import re

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from evenhand.errors import InputError
from evenhand.workbench.accounts.models import User

# No account can take this name, since it has brackets.
_LOCAL_NAME = "(you)"
_NAME = re.compile(r"[\w.@+-]{1,150}")


def members() -> QuerySet[User]:
    """The accounts that may use the whole workbench, disabled ones included."""
    return User.objects.filter(local=False, restricted=False)


def has_accounts() -> bool:
    return members().exists()


def local_person() -> User | None:
    """The one person of a workspace that has no accounts."""
    if has_accounts():
        return None
    return User.objects.get_or_create(local=True, username=_LOCAL_NAME, password="!")[0]


def plain_name(name: str) -> str:
    """Names ignore letter case, so that nobody can pass for someone else by it."""
    return User.normalize_username(name.strip()).lower()


def find_account(name: str) -> User:
    name = plain_name(name)
    user = User.objects.filter(username=name).first() if _NAME.fullmatch(name) else None
    if user is None:
        raise InputError(f"there is no account named {name!r}. Check the spelling.")
    return user


def create_account(name: str, password: str | None, *, restricted: bool = False) -> User:
    """With no password, the account can enter only where a view logs it in."""
    user = User(username=plain_name(name), restricted=restricted)
    if not _NAME.fullmatch(user.username):
        raise InputError(f"{name!r} cannot be a name. Use up to 150 letters, digits and . @ + - _")
    set_password(user, password)
    try:
        with transaction.atomic():
            local = User.objects.select_for_update().filter(local=True)
            if not restricted and (person := local.first()):
                user.pk, user.created = person.pk, person.created
            user.save()
    except IntegrityError as error:
        raise InputError(f"the name {user.username!r} is taken. Choose another.") from error
    return user


def set_password(user: User, password: str | None) -> None:
    """Once the user is saved, their logins end."""
    try:
        if password is not None:
            validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.set_password(password)
