"""Runs the site and its background jobs in one process, so that they share the models."""

import logging
import signal
import socket
import sys
from collections.abc import Callable
from threading import Thread

from django.contrib.sessions.backends.db import SessionStore
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from filelock import Timeout
from waitress.server import create_server

from evenhand.errors import EvenhandError, SettingsError
from evenhand.workbench import checking, current, limits
from evenhand.workbench.accounts.people import has_accounts
from evenhand.workbench.exposure import Exposure
from evenhand.workbench.jobs.runner import Runner

_THREADS = 24
_CONNECTIONS = 500
# A request waits this long for the interpreter after each query, while a job computes.
_SWITCH_SECONDS = 0.001

_log = logging.getLogger(__name__)


def run(port: int, *, preload: bool, on_ready: Callable[[str], None]) -> None:
    """Returns when the process is interrupted or asked to end."""
    workspace, exposure = current.workspace(), current.exposure()
    if not exposure.private and not has_accounts():
        raise SettingsError(
            f"others could reach {exposure.public_url or exposure.host}, and there are no "
            f"accounts. Make one first: evenhand accounts add NAME --workspace {workspace.folder}"
        )
    try:
        with workspace.lock("serve").acquire(blocking=False), _listen(exposure, port) as listener:
            _serve(listener, exposure, preload, on_ready)
    except Timeout as error:
        raise SettingsError(
            f"{workspace.folder}: is being served already. Use that server, or another --workspace."
        ) from error


def _listen(exposure: Exposure, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in exposure.host else socket.AF_INET
    try:
        return socket.create_server((exposure.host, port), family=family, backlog=_CONNECTIONS)
    except OSError as error:
        raise SettingsError(
            f"cannot listen on {exposure.host}, port {port}: {error.strerror}. "
            "Choose another --port or --host."
        ) from error


def _serve(
    listener: socket.socket, exposure: Exposure, preload: bool, on_ready: Callable[[str], None]
) -> None:
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=_THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=limits.UPLOAD_BYTES,
        url_scheme="https" if exposure.secure else "http",
        # `guard` reads them, and trusts them only from a proxy.
        clear_untrusted_proxy_headers=False,
        ident="evenhand",
    )
    sys.setswitchinterval(_SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    SessionStore.clear_expired()
    # The views are imported now, so that the first request does not wait for them.
    _ = get_resolver().url_patterns
    if preload:
        Thread(target=_preload, name="preload", daemon=True).start()
    host = f"[{exposure.host}]" if ":" in exposure.host else exposure.host
    with Runner().running():
        on_ready(f"http://{host}:{listener.getsockname()[1]}")
        server.run()


def _preload() -> None:
    try:
        checking.checker_for(checking.options_for())
    except EvenhandError as error:
        _log.error("%s", error)
