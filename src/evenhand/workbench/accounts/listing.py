"""The accounts and their tokens, for the command line."""

import json
from collections.abc import Iterator

from django.db.models import QuerySet

from evenhand.render.escape import for_terminal
from evenhand.text.records import safe_json
from evenhand.workbench.accounts.models import User


def _accounts() -> QuerySet[User]:
    return User.objects.filter(local=False).order_by("username").prefetch_related("tokens")


def accounts_text() -> Iterator[str]:
    if not (accounts := _accounts()):
        yield "There are no accounts. Make one with `evenhand accounts add NAME`.\n"
    for user in accounts:
        notes = " (studies only)" * user.restricted + " (disabled)" * (not user.is_active)
        yield f"{user.username}{notes}\n"
        for token in user.tokens.all():
            label, used = for_terminal(token.name), token.last_used or "never"
            yield f"  token {token.pk}: {label}, last used {used}\n"


def accounts_json() -> Iterator[str]:
    accounts = [
        {
            "name": user.username,
            "restricted": user.restricted,
            "active": user.is_active,
            "tokens": [
                {"number": token.pk, "label": token.name, "last_used": token.last_used}
                for token in user.tokens.all()
            ],
        }
        for user in _accounts()
    ]
    yield safe_json(json.dumps(accounts, ensure_ascii=False, default=str)) + "\n"
