"""Which addresses may be fetched, and when two lead to the same article."""

import ipaddress
import re
import socket
from urllib.parse import parse_qsl, urlencode, urlsplit

from evenhand.errors import InputError

_TRACKING = re.compile(
    r"utm_.*|at_(?:medium|campaign)|ns_.*|mc_[ce]id|fbclid|gclid|igshid|ocid|cmpid|cmp|ito|ref|amp",
    re.IGNORECASE,
)
_SECRET = re.compile(r"api[-_]?key|access[-_]?token|password", re.IGNORECASE)
_COPY_HOST = re.compile(r"^(?:www|m|amp|mobile)\.")
_COPY_PATH = re.compile(r"[/.]amp$")
_PORTS = {"http": 80, "https": 443}

Server = tuple[str, int]


def server_of(url: str) -> Server | None:
    """None for anything but a web address without a user's name."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in _PORTS and "@" not in parts.netloc and url.isprintable()
        if is_web and parts.hostname and " " not in parts.netloc:
            return parts.hostname, parts.port or _PORTS[parts.scheme]
    except ValueError:
        pass
    return None


def check_named(url: str, place: str) -> Server:
    """An address is kept in the progress file, so it may hold no secret, and is not repeated."""
    server = server_of(url)
    if server is None:
        raise InputError(
            f"{place} is not a web address, or has a password in it. Give one that starts with "
            "http:// or https://."
        )
    if any(_SECRET.fullmatch(name) for name, _ in parse_qsl(urlsplit(url).query)):
        raise InputError(
            f"{place} has a key in it. Save the reply and give the file, or for NewsAPI use "
            "--service newsapi with EVENHAND_NEWSAPI_KEY."
        )
    return server


def is_private(server: Server) -> bool:
    """Whether it is on this machine or its own network. An unknown name is not."""
    try:
        found = socket.getaddrinfo(*server, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return False
    return not all(ipaddress.ip_address(place[0]).is_global for *_, place in found)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def identity_of(url: str) -> str:
    """The same for an article's plain, tracked, mobile and AMP addresses."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    query = urlencode(sorted(pair for pair in pairs if not _TRACKING.fullmatch(pair[0])))
    host = _COPY_HOST.sub("", parts.netloc.lower())
    return f"{host}{_COPY_PATH.sub('', parts.path.rstrip('/'))}?{query}"
