"""Finds who is asking, and turns away whoever the view is not for."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.middleware.csrf import CsrfViewMiddleware
from django.shortcuts import redirect

from evenhand.workbench import current
from evenhand.workbench.accounts.models import User
from evenhand.workbench.accounts.people import local_person
from evenhand.workbench.accounts.throttle import Throttle
from evenhand.workbench.accounts.tokens import token_in, user_with
from evenhand.workbench.guard import Handler, client_address
from evenhand.workbench.refusals import for_programs, refuse, wants_page

_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")

requests = Throttle(60)


class AccessMiddleware:
    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response
        self._csrf = CsrfViewMiddleware(get_response)

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            if for_programs(request) and (token := token_in(request)) is not None:
                request.user = user_with(token) or _local(request) or AnonymousUser()
            elif not request.user.is_authenticated:
                request.user = _local(request) or request.user
            if refusal := _too_often(request):
                return refusal
        return self._get_response(request)

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        if getattr(view, "login_required", True) and (refusal := _not_for_them(request, view)):
            return refusal
        if not for_programs(request):
            return None
        # A browser adds a login's cookie by itself. It never adds a token.
        local = isinstance(request.user, User) and request.user.local
        if local or token_in(request) is not None:
            request.csrf_processing_done = True  # type: ignore[attr-defined]
            return None
        return self._csrf.process_view(request, self._get_response, (), {})


def _local(request: HttpRequest) -> User | None:
    """A tunnel makes strangers look local, so a forwarded request is never the local person's."""
    forwarded = any(header in request.headers for header in _PROXY_HEADERS)
    return local_person() if current.exposure().private and not forwarded else None


def _too_often(request: HttpRequest) -> HttpResponse | None:
    user, allowance = request.user, current.exposure().requests_a_minute
    if not allowance or (isinstance(user, User) and user.local):
        return None
    if not (wait := requests.spend(user.pk or client_address(request), allowance)):
        return None
    message = f"More than {allowance:,} requests a minute. Try again in {wait} s."
    response = refuse(request, 429, message)
    response["Retry-After"] = str(wait)
    return response


def _not_for_them(request: HttpRequest, view: Callable[..., Any]) -> HttpResponse | None:
    if not isinstance(request.user, User):
        if wants_page(request):
            return redirect_to_login(request.get_full_path())
        message = "Log in, or send a valid token as `Authorization: Bearer TOKEN`."
        response = refuse(request, 401, message)
        response["WWW-Authenticate"] = "Bearer"
        return response
    if request.user.restricted and not getattr(view, "allows_restricted", False):
        if request.path == "/":
            return redirect("/studies/")
        return refuse(request, 403, "Your account is for the studies that you were invited to.")
    return None
