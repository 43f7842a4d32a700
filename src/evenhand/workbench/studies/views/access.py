"""Lets only a study's members in, by their role, and gives every page the same frame."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from evenhand.errors import EvenhandError
from evenhand.workbench.accounts.access import allow_restricted, user_of
from evenhand.workbench.reading_options import for_page
from evenhand.workbench.refusals import refuse, wants_page
from evenhand.workbench.studies.models import Member, Role

View = Callable[..., HttpResponseBase]

_NEEDED = {Role.REVIEWER: "the study's reviewers and owners", Role.OWNER: "the study's owners"}


def needs(role: Role, *methods: str, back: str | None = None) -> Callable[[View], View]:
    """The view gets the member in place of the study's name. To others there is no such study.

    An error that a user can act on is shown on the page named `back`.
    """

    def guard(view: View) -> View:
        checked = require_http_methods(list(methods or ["GET"]))(view)

        @wraps(view)
        def guarded(request: HttpRequest, name: str, **arguments: Any) -> HttpResponseBase:
            members = Member.objects.select_related("study")
            member = get_object_or_404(members, study__name=name, user=user_of(request))
            if not Role(member.role).covers(role):
                raise PermissionDenied(f"This is for {_NEEDED[role]}.")
            try:
                return checked(request, member, **arguments)
            except EvenhandError as error:
                if back is None or not wants_page(request):
                    return refuse(request, 400, as_sentence(error))
                messages.error(request, as_sentence(error))
                return redirect(f"studies:{back}", name)

        return allow_restricted(guarded)

    return guard


def as_sentence(error: object) -> str:
    """A message that starts with a file's name stays as it is."""
    text = for_page(str(error))
    return text if text.partition(" ")[0].endswith(":") else text[:1].upper() + text[1:]


def page(
    request: HttpRequest, member: Member, name: str, values: Mapping[str, Any], status: int = 200
) -> HttpResponse:
    context = {"member": member, "study": member.study, "tab": name, **values}
    return render(request, f"studies/{name}.html", context, status=status)


def go(member: Member, name: str) -> HttpResponse:
    return redirect(f"studies:{name}", member.study.name)
