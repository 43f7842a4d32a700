"""Fetches politely: paced, within limits, with retries, and for pages as robots.txt allows."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import urljoin

import httpx2
from protego import Protego

from evenhand import __version__
from evenhand.collecting.addresses import Server, is_loopback, is_private, server_of
from evenhand.collecting.pacing import LONGEST_WAIT, Pacing, seconds_asked
from evenhand.errors import InputError

AGENT = "evenhand"
MOST_BYTES = 30_000_000
MOST_REDIRECTS = 5
ATTEMPTS = 4
FIRST_PAUSE = 2.0
SILENT_SECONDS = 30.0
WHOLE_SECONDS = 120.0
# RFC 9309 asks that at least this much be read, and that it be read again each day.
_ROBOTS_BYTES = 512_000
_ROBOTS_SECONDS = 86_400
_REDIRECTS = (301, 302, 303, 307, 308)


class LaterError(InputError):
    """A fault that may be gone by the next run."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: httpx2.Headers = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def is_busy(self) -> bool:
        return self.status in (408, 429) or self.status >= 500


class Web:
    """Messages name the server's answer and never a request's headers, which may hold a key."""

    def __init__(self, pacing: Pacing) -> None:
        self.pacing = pacing
        # Those that the user named. Only they may be on a private network.
        self.named: set[Server] = set()
        self._robots: dict[Server, tuple[float, Protego]] = {}
        self._clients: dict[bool, httpx2.Client] = {}

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def page(self, url: str) -> Reply:
        reply = self._follow(url, self._ask_robots)
        if reply.status != 200:
            raise InputError(f"answered {reply.status}. Check the address in a browser.")
        return reply

    def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        is_busy: Callable[[Reply], bool] = lambda reply: reply.is_busy,
    ) -> Reply:
        """One address, with no redirect followed."""
        server = self._admitted(url)
        fault = "has failed too often, or asks for a long pause"
        for attempt in range(ATTEMPTS):
            if self.pacing.is_left_alone(server):
                break
            self.pacing.wait_for(server)
            asked = 0.0
            try:
                reply = self._request(url, server, headers)
            except httpx2.TransportError as error:
                fault = f"cannot be reached ({type(error).__name__})"
            else:
                if not is_busy(reply):
                    self.pacing.record(server, has_failed=False)
                    return reply
                asked = seconds_asked(reply.headers.get("Retry-After", ""))
                fault = f"is busy or limits its rate (it answered {reply.status})"
                fault += f", and asks for a pause of {asked:,.0f} s" if asked else ""
            finally:
                self.pacing.asked(server)
            self.pacing.pause(server, asked or FIRST_PAUSE * 2**attempt)
        self.pacing.record(server, has_failed=True)
        raise LaterError(f"{server[0]} {fault}.")

    def _follow(self, url: str, before: Callable[[str], None]) -> Reply:
        for _ in range(MOST_REDIRECTS + 1):
            before(url)
            reply = self.get(url)
            if reply.status not in _REDIRECTS or "Location" not in reply.headers:
                return reply
            try:
                url = urljoin(url, reply.headers["Location"])
            except ValueError:
                return reply
        raise InputError(f"redirects more than {MOST_REDIRECTS} times. Give its final address.")

    def _admitted(self, url: str) -> Server:
        server = server_of(url)
        if server is None:
            raise InputError("does not lead to a web address.")
        is_upgrade = server[1] == 443 and (server[0], 80) in self.named
        if server not in self.named and not is_upgrade and is_private(server):
            raise InputError(
                f"leads to {server[0]}, a private address that you did not name. "
                "If you trust it, give it as an address."
            )
        return server

    def _ask_robots(self, url: str) -> None:
        server = self._admitted(url)
        read_at, rules = self._robots.get(server, (0.0, None))
        if rules is None or time.monotonic() - read_at > _ROBOTS_SECONDS:
            # If it cannot be had for now, nothing is fetched. If there is none, all is allowed.
            reply = self._follow(urljoin(url, "/robots.txt"), lambda url: None)
            text = reply.body[:_ROBOTS_BYTES].decode("utf-8-sig", "replace")
            rules = Protego.parse(text if reply.status == 200 else "")
            self._robots[server] = time.monotonic(), rules
        if not rules.can_fetch(url, AGENT):
            raise InputError("is closed to programs by the site's robots.txt. Save it by hand.")
        rate = rules.request_rate(AGENT)
        gap = max(
            rules.crawl_delay(AGENT) or 0, rate.seconds / max(rate.requests, 1) if rate else 0
        )
        if gap > LONGEST_WAIT:
            raise InputError(
                f"is on a site whose robots.txt asks for {gap:,.0f} s between requests. "
                "Save it by hand."
            )
        self.pacing.keep_gap(server, gap)

    def _request(self, url: str, server: Server, headers: Mapping[str, str] | None) -> Reply:
        deadline, body = time.monotonic() + WHOLE_SECONDS, bytearray()
        try:
            with self._client(server).stream("GET", url, headers=headers) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MOST_BYTES:
                        raise InputError(f"is larger than {MOST_BYTES // 10**6} MB, the limit.")
                    if time.monotonic() > deadline:
                        raise httpx2.ReadTimeout("")
        except (httpx2.DecodingError, httpx2.InvalidURL, ValueError, ImportError) as error:
            # The last two come from host names and proxy settings that the library cannot use.
            raise InputError(f"cannot be fetched ({type(error).__name__}).") from None
        return Reply(url, response.status_code, response.headers, bytes(body))

    def _client(self, server: Server) -> httpx2.Client:
        uses_proxy = not is_loopback(server[0])
        if uses_proxy not in self._clients:
            self._clients[uses_proxy] = httpx2.Client(
                headers={"User-Agent": f"{AGENT}/{__version__}"},
                timeout=SILENT_SECONDS,
                trust_env=uses_proxy,
            )
        return self._clients[uses_proxy]
