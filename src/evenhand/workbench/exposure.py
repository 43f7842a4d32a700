"""Where the server can be reached, and so which hosts and origins it answers."""

import re
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from evenhand.errors import SettingsError
from evenhand.workbench import limits

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:\d{1,5})?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True, slots=True, kw_only=True)
class Exposure:
    host: str = "127.0.0.1"
    # An origin: scheme, host and port.
    public_url: str | None = None
    plugin_origins: frozenset[str] = frozenset()
    requests_a_minute: int = limits.REQUESTS_A_MINUTE

    @property
    def private(self) -> bool:
        """Whether only this machine can reach the server."""
        return is_loopback(self.host) and self.public_url is None

    @property
    def secure(self) -> bool:
        return (self.public_url or "").startswith("https:")

    def answers_to(self, name: str) -> bool:
        """A stranger's domain that resolves to this machine is not one of its names."""
        if is_loopback(name) or name == self.host.lower():
            return True
        if self.public_url and name == urlsplit(self.public_url).hostname:
            return True
        if is_loopback(self.host):
            return False
        machine = socket.gethostname().lower()
        return as_address(name) is not None or name in (machine, f"{machine}.local")


def as_address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = as_address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def exposure_from(
    host: str, public_url: str | None, origins: Iterable[str], requests_a_minute: int
) -> Exposure:
    """Checks what the owner asked for."""
    if public_url is not None:
        public_url = _origin(public_url, "--public-url", "https://evenhand.example.org")
        if not public_url.startswith("https://"):
            raise SettingsError(
                f"--public-url: {public_url} would send passwords unencrypted. Give an https "
                "address."
            )
    return Exposure(
        host=host.strip("[]"),
        public_url=public_url,
        plugin_origins=frozenset(
            _origin(origin, "--allow-origin", "chrome-extension://ID") for origin in origins
        ),
        requests_a_minute=requests_a_minute,
    )


def _origin(given: str, option: str, example: str) -> str:
    """As a browser would write it."""
    origin = given.strip().lower().removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise SettingsError(
            f"{option}: {given!r} is not a scheme and a host alone. Give one such as {example}, "
            "with no path or wildcard."
        )
    return origin.removesuffix(_USUAL_PORTS.get(origin.partition(":")[0], ""))
