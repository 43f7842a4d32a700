"""API tokens: made, found in a request, and matched to their account."""

import hashlib
import secrets
from base64 import b64decode

from django.http import HttpRequest
from django.utils import timezone

from evenhand.errors import InputError
from evenhand.workbench.accounts.models import Token, User

_PREFIX = "evh_"


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(user: User, name: str) -> str:
    """Returns the token, which cannot be read again."""
    if user.restricted:
        raise InputError(f"{user.username} takes part in studies only, and cannot use the API.")
    if not (0 < len(name.strip()) <= 100 and name.isprintable()):
        raise InputError("a token needs a name of up to 100 characters. Say what will use it.")
    secret = _PREFIX + secrets.token_urlsafe(32)
    Token.objects.create(user=user, name=name.strip(), digest=_digest(secret))
    return secret


def token_in(request: HttpRequest) -> str | None:
    """Label Studio can send it only as a password, and LanguageTool's clients as `apiKey`."""
    scheme, _, value = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "basic":
        try:
            password = b64decode(value).decode().partition(":")[2]
        except ValueError:
            return None
        # Any other password is meant for a proxy in front.
        return password if password.startswith(_PREFIX) else None
    if scheme:
        return value.strip()
    if request.path.startswith("/v2/"):
        return request.POST.get("apiKey") or None
    return None


def user_with(secret: str) -> User | None:
    tokens = Token.objects.select_related("user").filter(user__is_active=True)
    token = tokens.filter(digest=_digest(secret)).first()
    if token is None:
        return None
    if token.last_used != (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(last_used=today)
    return token.user
