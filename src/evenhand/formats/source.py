"""Opens a file or standard input as one stream of bytes, unpacking gzip on the way."""

import gzip
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.options import STANDARD_INPUT

NoteListener = Callable[[str], None]

CHUNK_BYTES = 65_536
_GZIP_MAGIC = b"\x1f\x8b\x08"


class Source:
    """An open input. `head` is its first chunk, for telling format and encoding."""

    def __init__(self, stream: IO[bytes], name: str, on_note: NoteListener | None) -> None:
        self.name = name
        self._on_note = on_note
        self._stream = stream
        self._file = _CountedFile(stream)
        self._is_packed = False
        # About how many of the bytes handed out a reader has still to work through.
        self.backlog = 0
        self._handed_out = 0
        self._chunks = self._read_chunks()
        self.head = next(self._chunks, b"")

    @property
    def share(self) -> float:
        """How much is done, from 0 to 1. For a pipe, whose length is unknown, it is 0."""
        if not self._file.size:
            return 0.0
        read = min(self._file.position / self._file.size, 1.0)
        return read * max(1 - self.backlog / self._handed_out, 0.0)

    def chunks(self) -> Iterator[bytes]:
        """The bytes from the start. They can be read once."""
        return chain([self.head], self._chunks)

    def read_all(self) -> bytes:
        chunks, size = [], 0
        for chunk in self.chunks():
            chunks.append(chunk)
            size += len(chunk)
            if max(size, self._file.size) > limits.FILE_BYTES:
                raise self.error(
                    f"is larger than {limits.FILE_BYTES // 10**6} MB, the limit for this format. "
                    "Split it, or save it as text or CSV."
                )
        return b"".join(chunks)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The bytes for a reader that jumps about. A pipe or a gzip file is copied to disk."""
        if self._file.size and not self._is_packed:
            self._file.position, self._handed_out = self._file.size, self._file.size
            yield self._stream
            return
        import tempfile

        with ExitStack() as stack:
            try:
                copy = stack.enter_context(tempfile.TemporaryFile())
                copy.writelines(self.chunks())
                copy.flush()
            except OSError as error:
                raise self.error(
                    f"cannot be copied to the temporary folder ({error.strerror}). "
                    "Give it as a plain file."
                ) from error
            yield copy

    def set_share(self, share: float) -> None:
        """For a reader that knows better than the bytes how far it is."""
        self.backlog = round(self._handed_out * (1 - share))

    def note(self, message: str) -> None:
        """Tells of a choice made for the user, or of a part left out."""
        if self._on_note:
            self._on_note(f"{self.name}: {message}")

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")

    def _read_chunks(self) -> Iterator[bytes]:
        file = self._file
        try:
            self._is_packed = file.peek(len(_GZIP_MAGIC)) == _GZIP_MAGIC
            read = gzip.GzipFile(fileobj=file, mode="rb").read if self._is_packed else file.read
            while chunk := read(CHUNK_BYTES):
                self._handed_out += len(chunk)
                allowed = max(limits.GZIP_ALLOWANCE_BYTES, limits.GZIP_RATIO * file.position)
                if self._handed_out > allowed:
                    raise self.error(
                        f"unpacks to over {limits.GZIP_RATIO} times its size. "
                        "If you trust it, unpack it first."
                    )
                yield chunk
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise self.error("is a damaged or cut-off gzip file. Get a new copy.") from error
        except OSError as error:
            raise _unreadable(self.name, error) from error


class _CountedFile:
    """Gives a pipe what a file has: a position, and a look ahead."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._peeked = b""
        self.position = 0
        try:
            self.size = os.fstat(stream.fileno()).st_size if stream.seekable() else 0
        except OSError:
            self.size = 0

    def peek(self, size: int) -> bytes:
        self._peeked = self._stream.read(size)
        return self._peeked

    def read(self, size: int, /) -> bytes:
        peeked, self._peeked = self._peeked[:size], self._peeked[size:]
        data = peeked + self._stream.read(size - len(peeked))
        self.position += len(data)
        return data

    def seek(self, offset: int, /) -> int:
        return self._stream.seek(offset)


@contextmanager
def open_source(path: str, on_note: NoteListener | None = None) -> Iterator[Source]:
    with ExitStack() as stack:
        if path == STANDARD_INPUT:
            if sys.stdin is None:
                raise InputError("stdin: is closed. Give a file instead.")
            source = Source(sys.stdin.buffer, "stdin", on_note)
        else:
            try:
                source = Source(stack.enter_context(open(path, "rb")), path, on_note)
            except OSError as error:
                raise _unreadable(path, error) from error
        if not source.head:
            raise source.error("is empty. Check that the text was saved or sent.")
        yield source


def _unreadable(name: str, error: OSError) -> InputError:
    if not isinstance(error, FileNotFoundError):
        return InputError(f"{name}: cannot be read ({error.strerror}). Check the path and access.")
    if name.lower().startswith(("http://", "https://")):
        return InputError(f"{name}: is a web address. Save the page and give the file.")
    return InputError(f"{name}: no such file. Check the path.")
