"""The chat server that the user names.

No settings file is read here, so a checked-out repository cannot send text away.
"""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from evenhand.errors import SettingsError

DEFAULT_TIMEOUT = 60.0
LONGEST_TIMEOUT = 3600.0

_COMPLETIONS = "/chat/completions"


@dataclass(frozen=True, kw_only=True)
class Endpoint:
    url: str
    # None stands for the server's only model.
    model: str | None = None
    key: str | None = field(default=None, repr=False)
    # Seconds for one whole request, from connecting to the reply's last byte.
    timeout: float = DEFAULT_TIMEOUT
    cache: bool = True

    def __post_init__(self) -> None:
        _check_address(self.url)
        if self.key is not None and not re.fullmatch(r"[!-~]+", self.key):
            raise SettingsError(
                "EVENHAND_CHAT_KEY holds a space, a line break or a character outside ASCII. "
                "Set it to the key alone."
            )
        if not 0 < self.timeout <= LONGEST_TIMEOUT:
            raise _bad_timeout(f"{self.timeout:g}")

    @property
    def api_root(self) -> str:
        """The address under which `/chat/completions` and `/models` lie."""
        url = self.url.rstrip("/")
        path = urlsplit(url).path
        if path.endswith(_COMPLETIONS):
            return url.removesuffix(_COMPLETIONS)
        return url if re.search(r"/v\d", path) else f"{url}/v1"


def endpoint_from(url: str | None, model: str | None, *, cache: bool = True) -> Endpoint | None:
    """The endpoint that the arguments or the environment name, or None if neither does.

    An empty `url` turns off an address in the environment.
    """
    address = _variable("EVENHAND_CHAT_URL") if url is None else url.strip()
    if not address:
        if model and url is None:
            raise SettingsError(
                "--chat-model needs a server. Name one with --chat-url or EVENHAND_CHAT_URL."
            )
        return None
    seconds = _variable("EVENHAND_CHAT_TIMEOUT")
    try:
        timeout = float(seconds or DEFAULT_TIMEOUT)
    except ValueError:
        raise _bad_timeout(repr(seconds)) from None
    return Endpoint(
        url=address,
        model=model or _variable("EVENHAND_CHAT_MODEL"),
        key=_variable("EVENHAND_CHAT_KEY"),
        timeout=timeout,
        cache=cache,
    )


def _variable(name: str) -> str | None:
    return os.environ.get(name, "").strip() or None


def _bad_timeout(value: str) -> SettingsError:
    return SettingsError(
        f"EVENHAND_CHAT_TIMEOUT is {value}. "
        f"Give a number of seconds above 0 and up to {LONGEST_TIMEOUT:g}."
    )


def _check_address(url: str) -> None:
    # A wrong address may hold a secret, so these messages do not repeat it.
    if re.search(r"[@?#]", url):
        raise SettingsError(
            "The chat address holds a user name, a password or a query. Leave them out of "
            "--chat-url or EVENHAND_CHAT_URL, and put the key in EVENHAND_CHAT_KEY."
        )
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_web = False
    if not is_web or " " in url or not url.isprintable():
        raise SettingsError(
            "The chat address is not a web address. Give --chat-url or EVENHAND_CHAT_URL one "
            "that starts with http:// or https://, such as http://localhost:11434."
        )
