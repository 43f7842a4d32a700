"""Joins the Ray cluster that the user names, or starts one that speaks only to this machine."""

import logging
import os
import secrets
import socket
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from unittest.mock import patch
from urllib.parse import urlsplit

from evenhand.errors import SettingsError

OBJECT_STORE_BYTES = 256 * 2**20
_CONNECT_SECONDS = 10
_START_ATTEMPTS = 3
# Ray reads these as it is imported, and its processes inherit them.
_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_DATA_USAGE_DISABLED": "1",
    # Under `uv run`, Ray would otherwise upload the working folder.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# Despite its name, this binds Ray to loopback on every system.
_LOCAL = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_enable_gpu_metrics_collection": "0"}


def require_ray(address: str | None) -> None:
    """Refuses what is sure to fail, before any model is loaded."""
    if find_spec("ray") is None:
        raise SettingsError("--engine ray needs Ray. Run: pip install 'evenhand[ray]'")
    if address in (None, "auto"):
        return
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, None if parts.path or "@" in parts.netloc else parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise SettingsError(
            "--ray-address takes HOST:PORT or auto. Run this on a node of the cluster, or as a "
            "Ray job, since Ray Data does not work through ray://."
        )
    try:
        # Ray itself would try for minutes.
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise _unreachable(address, error) from error


@contextmanager
def connected(address: str | None, cores: int) -> Iterator[None]:
    """Without an address, a private Ray with this many cores runs until the block ends."""
    os.environ.update(_ALWAYS if address else _ALWAYS | _LOCAL)
    if not address:
        # Ray would otherwise make a token itself, save it in the home folder, and say so.
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    import ray

    with ExitStack() as stack:
        if address:
            stack.callback(ray.shutdown)
            try:
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
            except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
                raise _unreachable(address, error) from error
        else:
            # Ray's sockets go in here, and a socket's path must be short.
            short = "/tmp" if os.name == "posix" and len(tempfile.gettempdir()) > 20 else None
            folder = tempfile.TemporaryDirectory(
                prefix="ray", dir=short, ignore_cleanup_errors=True
            )
            stack.enter_context(folder)
            stack.callback(ray.shutdown)
            _start_patiently(cores, folder.name)
        yield


def _start_patiently(cores: int, folder: str) -> None:
    """Ray gives its helper processes a fixed 15 s to start, which a busy machine can miss."""
    import ray

    for attempt in range(1, _START_ATTEMPTS + 1):
        try:
            _start(cores, folder)
            break
        except Exception as error:  # Ray raises this very class.
            ray.shutdown()
            if attempt == _START_ATTEMPTS:
                raise SettingsError(
                    f"Ray did not start ({_cause(error)}). Try again when the machine is less "
                    "busy, or leave out --engine ray."
                ) from error


def _start(cores: int, folder: str) -> None:
    import ray

    # Even with the dashboard and usage statistics off, Ray starts the dashboard's process, which
    # asks cloud metadata addresses where it runs. No option stops that, and Ray Data does not
    # need it. If Ray renames the function, this fails before anything starts.
    with patch("ray._private.services.start_api_server", return_value=(None, None)):
        ray.init(
            "local",
            num_cpus=cores,
            num_gpus=0,
            # Finding a TPU would lead to a metadata address too.
            resources={"TPU": 0},
            object_store_memory=OBJECT_STORE_BYTES,
            include_dashboard=False,
            logging_level=logging.ERROR,
            log_to_driver=False,
            _temp_dir=folder,
        )


def _unreachable(address: str | None, error: Exception) -> SettingsError:
    return SettingsError(
        f"The Ray cluster at {address} cannot be joined ({_cause(error)}). "
        "Check `ray status` on this machine."
    )


def _cause(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0].partition(". ")[0]
