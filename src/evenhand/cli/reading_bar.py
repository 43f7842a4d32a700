"""A progress bar on standard error that steps aside for whatever else is printed."""

import atexit
import sys
import threading
from typing import Self, TextIO

DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.2
_ERASE_LINE = "\r\x1b[2K"


class ReadingBar:
    """Appears on a terminal once the work has lasted a second.

    The live display of rich would send standard output through standard error, and would miss
    a command that already holds the stream. So this draws single frames, and erases them first
    whenever either stream is written to.
    """

    def __init__(self) -> None:
        self.documents = 0
        self._share = 0.0
        self._write = sys.stderr.write
        self._streams: list[TextIO] = []
        self._lock = threading.RLock()
        self._stopped = threading.Event()
        self._is_shown = False
        self._is_line_free = True

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            for stream in (sys.stdout, sys.stderr):
                if stream.isatty():
                    self._make_way_for(stream)
            threading.Thread(target=self._animate, daemon=True).start()
            # A command that fails leaves its documents half read, and this block open.
            atexit.register(self.__exit__)
        return self

    def __exit__(self, *_: object) -> None:
        atexit.unregister(self.__exit__)
        with self._lock:
            self._stopped.set()
            self._erase()
            while self._streams:
                del self._streams.pop().write

    def update(self, share: float) -> None:
        self._share = share

    def _make_way_for(self, stream: TextIO) -> None:
        write = stream.write

        def write_after_erasing(text: str, /) -> int:
            with self._lock:
                self._erase()
                if text:
                    self._is_line_free = text.endswith("\n")
                written = write(text)
                stream.flush()
                return written

        stream.write = write_after_erasing  # type: ignore[method-assign]
        self._streams.append(stream)

    def _erase(self) -> None:
        if self._is_shown:
            self._is_shown = False
            self._write(_ERASE_LINE)
            sys.stderr.flush()

    def _animate(self) -> None:
        if self._stopped.wait(DELAY_SECONDS):
            return
        from rich.console import Console
        from rich.progress import Progress

        console = Console(stderr=True)
        if console.is_dumb_terminal or console.legacy_windows:
            return
        progress = Progress(console=console)
        task = progress.add_task("")
        while not self._stopped.wait(_REFRESH_SECONDS):
            # A pipe has no known length, and its bar only pulses.
            progress.tasks[0].total = 1.0 if self._share else None
            progress.update(task, completed=self._share, description=f"{self.documents:,} read")
            with console.capture() as frame:
                console.print(progress.get_renderable(), width=console.width - 1)
            with self._lock:
                if self._is_line_free and not self._stopped.is_set():
                    self._is_shown = True
                    self._write(_ERASE_LINE + frame.get().partition("\n")[0])
                    sys.stderr.flush()
