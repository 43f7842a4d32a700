"""Replies kept on disk, one a file, which only their owner can read."""

import hashlib
import json
import logging
from pathlib import Path

from evenhand.files import replacing

# Part of the folder's name. Raise it when an entry is named or written differently.
CACHE_VERSION = 1

_LOG = logging.getLogger("evenhand")


class ReplyCache:
    def __init__(self, cache: Path) -> None:
        self._folder = cache / "chat" / f"v{CACHE_VERSION}"
        self._has_warned = False

    def read(self, url: str, request: object) -> str | None:
        """The kept reply, or None if it is absent or damaged."""
        try:
            checksum, _, reply = self._path(url, request).read_bytes().partition(b"\n")
        except OSError:
            return None
        return reply.decode(errors="replace") if checksum == _sha256(reply).encode() else None

    def write(self, url: str, request: object, reply: str) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with replacing(self._path(url, request)) as partial:
                partial.touch(mode=0o600)
                partial.write_bytes(f"{_sha256(reply.encode())}\n{reply}".encode())
        except OSError as error:
            if not self._has_warned:
                self._has_warned = True
                _LOG.warning(
                    f"{self._folder}: chat replies cannot be kept ({error.strerror or error}). "
                    "Point EVENHAND_CACHE at another folder, or use --no-chat-cache."
                )

    def _path(self, url: str, request: object) -> Path:
        return self._folder / _sha256(json.dumps([url, request]).encode())


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
