"""HTTP for the chat client: one request within a deadline and a size, and its retries."""

import ipaddress
import json
import logging
import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import anyio
import httpx2
from anyio.from_thread import start_blocking_portal
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt
from tenacity.wait import wait_random

from evenhand import __version__
from evenhand.inference.chat_errors import ChatError, ChatUnavailableError, quotable
from evenhand.inference.chat_pacing import Pacing
from evenhand.settings.endpoint import Endpoint

MOST_REPLY_BYTES = 4 * 2**20
ATTEMPTS = 3
LONGEST_WAIT = 30.0
_CONNECT_SECONDS = 10.0

# The HTTP library logs status lines and headers, in which a server may echo the key.
_exchanging = ContextVar("exchanging", default=False)
for _name in ("httpx2", "httpcore2.http11"):
    logging.getLogger(_name).addFilter(lambda record: not _exchanging.get())


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes = field(repr=False)
    retry_after: float = 0.0

    def json(self) -> Any:
        """The decoded body, or None if it is not JSON."""
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            return None

    def complaint(self) -> str:
        """The server's own account of an error. It may hold the key."""
        match self.json():
            case (
                {"error": {"message": str(message)}}
                | {"error": str(message)}
                | {"detail": str(message)}
                | {"message": str(message)}
            ):
                return message
        return self.body.decode(errors="replace")


class PassingError(ChatUnavailableError):
    """A fault that may be gone in a moment."""

    def __init__(self, message: str, *, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def retrying(pacing: Pacing) -> Retrying:
    jitter = wait_random(1, 1.5)

    def wait(state: RetryCallState) -> float:
        fault = state.outcome and state.outcome.exception()
        asked = fault.retry_after if isinstance(fault, PassingError) else 0.0
        return max(asked, 2.0 ** (state.attempt_number - 2) * jitter(state))

    return Retrying(
        retry=retry_if_exception(
            lambda fault: isinstance(fault, PassingError) and fault.retry_after <= LONGEST_WAIT
        ),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait,
        sleep=pacing.sleep,
        reraise=True,
    )


def send(endpoint: Endpoint, path: str, payload: object = None) -> Response:
    """One POST of `payload`, or a GET without one."""
    server = server_name(endpoint)
    fault: ChatError
    try:
        # A blocking read has no overall deadline: each byte that trickles in restarts its clock.
        # The loop has a thread of its own, since the caller's may be running one already.
        with start_blocking_portal() as portal:
            return portal.call(_exchange, endpoint, path, payload)
    except TimeoutError:
        fault = ChatUnavailableError(
            f"{server} did not answer within {endpoint.timeout:g} s. "
            "Raise EVENHAND_CHAT_TIMEOUT, or use a faster model."
        )
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError, ImportError) as error:
        # The last two come from host names and proxy settings that the library cannot use.
        cause = quotable(str(error), endpoint.key) or type(error).__name__
        kind = PassingError if isinstance(error, httpx2.TransportError) else ChatUnavailableError
        fault = kind(f"{server} cannot be reached ({cause}). Check the address, and that it runs.")
    # Raised out here, so that it does not carry the library's error, which holds the request.
    raise fault


def server_name(endpoint: Endpoint) -> str:
    return f"The chat server at {quotable(endpoint.api_root, endpoint.key)}"


def failure(endpoint: Endpoint, response: Response) -> ChatError:
    """The error for a response that is not a success."""
    status = response.status
    answered = f"{server_name(endpoint)} answered {status}"
    if status in (401, 403):
        # Such a body often quotes a part of the key.
        return ChatUnavailableError(f"{answered}. Set EVENHAND_CHAT_KEY to a key that it accepts.")
    if status < 400:
        return ChatUnavailableError(
            f"{answered}, and redirects are not followed. Give its final address."
        )
    if complaint := quotable(response.complaint(), endpoint.key):
        answered += f" ({complaint})"
    if status == 429 or status >= 500:
        return PassingError(f"{answered}. Try again later.", retry_after=response.retry_after)
    if status in (400, 413, 422):
        return ChatError(f"{answered}. Check the model's name, and that the text fits its context.")
    return ChatUnavailableError(f"{answered}. Check the address and the model's name.")


async def _exchange(endpoint: Endpoint, path: str, payload: object) -> Response:
    _exchanging.set(True)
    url = httpx2.URL(endpoint.api_root + path)
    headers = {"User-Agent": f"evenhand/{__version__}", "Content-Type": "application/json"}
    if endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    client = httpx2.AsyncClient(
        headers=headers,
        follow_redirects=False,
        timeout=httpx2.Timeout(None, connect=_CONNECT_SECONDS),
        # Text meant for this machine must not leave it through a proxy.
        trust_env=not _is_local(url.host),
    )
    method, content = ("GET", None) if payload is None else ("POST", json.dumps(payload))
    body = bytearray()
    with anyio.fail_after(endpoint.timeout):
        async with client, client.stream(method, url, content=content) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MOST_REPLY_BYTES:
                    raise ChatUnavailableError(
                        f"{server_name(endpoint)} sent more than {MOST_REPLY_BYTES >> 20} MiB. "
                        "Check the address."
                    )
    retry_after = _seconds(response.headers.get("Retry-After", ""))
    return Response(response.status_code, bytes(body), retry_after)


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def _seconds(retry_after: str) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        date = parsedate_tz(retry_after)
        return max(0.0, mktime_tz(date) - time.time() if date else float(retry_after))
    except (ValueError, OverflowError):
        return 0.0
