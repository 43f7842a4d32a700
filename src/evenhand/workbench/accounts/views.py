"""Logging in and out, and a person's own password and tokens."""

import math

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from evenhand.errors import InputError
from evenhand.workbench import current, limits
from evenhand.workbench.accounts.access import allow_restricted, user_of
from evenhand.workbench.accounts.models import User
from evenhand.workbench.accounts.people import plain_name, set_password
from evenhand.workbench.accounts.throttle import Throttle
from evenhand.workbench.accounts.tokens import create_token
from evenhand.workbench.guard import client_address

logins = Throttle(limits.LOGIN_WINDOW_SECONDS)


class _TooManyTries(InputError):
    pass


def _verified(request: HttpRequest, name: str, password: str) -> User:
    """A try is counted before the slow hash, so that tries sent together count too."""
    name, address = plain_name(name)[:150].replace("\0", " "), client_address(request)
    keys = ((name, address), (name, None), (None, address))
    for key, allowance in zip(keys, limits.LOGIN_TRIES, strict=True):
        if wait := logins.spend(key, allowance):
            raise _TooManyTries(f"Too many tries. Wait {math.ceil(wait / 60)} min, then try again.")
    user = auth.authenticate(request, username=name, password=password)
    if not isinstance(user, User):
        raise InputError("The name or the password is wrong.")
    for key in keys:
        logins.refund(key)
    return user


@login_not_required
@require_http_methods(["GET", "POST"])
def log_in(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "accounts/login.html")
    name = request.POST.get("username", "")
    try:
        auth.login(request, _verified(request, name, request.POST.get("password", "")))
    except InputError as error:
        status = 429 if isinstance(error, _TooManyTries) else 400
        return render(request, "accounts/login.html", {"error": error, "name": name}, status=status)
    target = request.GET.get("next", "")
    safe = target.startswith("/") and url_has_allowed_host_and_scheme(target, None)
    return redirect(target if safe else "/")


@allow_restricted
@require_POST
def log_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return redirect("/")


@allow_restricted
def account(request: HttpRequest, *, error: str = "", secret: str = "") -> HttpResponse:
    context = {
        "tokens": user_of(request).tokens.order_by("pk"),
        "address": current.absolute_url(request),
        "workspace": current.workspace().folder,
        "error": error,
        "secret": secret,
    }
    return render(request, "accounts/account.html", context, status=400 if error else 200)


@allow_restricted
@require_POST
def change_password(request: HttpRequest) -> HttpResponse:
    try:
        user = _verified(request, user_of(request).username, request.POST.get("old", ""))
        set_password(user, request.POST.get("new", ""))
    except InputError as error:
        return account(request, error=str(error))
    user.save(update_fields=["password"])
    auth.update_session_auth_hash(request, user)
    messages.success(request, "Your password is changed, and your other logins have ended.")
    return redirect("accounts:account")


@require_POST
def add_token(request: HttpRequest) -> HttpResponse:
    try:
        return account(request, secret=create_token(user_of(request), request.POST.get("name", "")))
    except InputError as error:
        return account(request, error=str(error))


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    if user_of(request).tokens.filter(pk=token_id).delete()[0]:
        messages.success(request, "The token no longer works.")
    return redirect("accounts:account")
