"""What a view needs to know of who is asking. Every view needs a full account unless it opts out,
with `allow_restricted` or with Django's `login_not_required`."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from evenhand.workbench.accounts.models import User

_View = TypeVar("_View", bound=Callable[..., Any])


def allow_restricted(view: _View) -> _View:
    """Lets in a study's annotators too. The view must check their role itself."""
    view.allows_restricted = True  # type: ignore[attr-defined]
    return view


def user_of(request: HttpRequest) -> User:
    """The account, or the local person."""
    if not isinstance(request.user, User):
        raise PermissionDenied("Log in first.")
    return request.user
