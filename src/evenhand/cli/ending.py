"""How a command ends when its surroundings fail it, or when it is told to stop."""

import logging
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from typer.core import TyperGroup

from evenhand.cli.output import Status, silence, tell
from evenhand.errors import EvenhandError
from evenhand.render.escape import SafeFormatter, lines_for_terminal

# A shell reports a process that a signal ended as this plus the signal's number.
_SIGNALLED = 128


class _Stopped(KeyboardInterrupt):
    """A signal that asks the process to end. It is cleaned up after as Ctrl-C is."""


def _stop(number: int, _: object) -> None:
    raise _Stopped(number)


def prepare() -> None:
    # With a stream closed, `print` would fall back on standard output, or drop the data.
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    if sys.stdout is None:
        sys.stdout = open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    for number in (signal.SIGTERM, getattr(signal, "SIGHUP", None)):
        # `nohup` has one of them ignored.
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _stop)
    if logging.lastResort:
        logging.lastResort.setFormatter(SafeFormatter())


@contextmanager
def explained() -> Iterator[None]:
    """Turns whatever is no fault of the program into a message and an exit status."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        status = _explain(error)
        if status is None:
            raise
        _drop_unwritable()
        sys.exit(status)


def _explain(error: BaseException) -> int | None:
    if stop := _interruption_behind(error):
        # A further Ctrl-C would otherwise land in the interpreter's own clearing up.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        return _SIGNALLED + (stop.args[0] if isinstance(stop, _Stopped) else signal.SIGINT)
    if isinstance(error, BrokenPipeError):
        return Status.PIPE_CLOSED
    if isinstance(error, EvenhandError):
        tell(f"error: {error}")
    elif isinstance(error, MemoryError):
        tell("error: the memory ran out. Split the input, or close other programs.")
    elif isinstance(error, OSError) and error.strerror:
        place = f"{error.filename}: " if error.filename else ""
        tell(f"error: {place}{error.strerror}. Check the free space and your access.")
    elif _is_database_fault(error):
        tell(
            f"error: the workspace's database cannot be used ({error}). Check the free space and "
            "your access, or restore a backup."
        )
    else:
        return None
    return Status.BAD_INPUT


def _interruption_behind(error: BaseException | None) -> KeyboardInterrupt | None:
    """A library may answer Ctrl-C with an error of its own, as native modules do while loading."""
    while error is not None and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error


def _is_database_fault(error: BaseException) -> bool:
    """A broken constraint or query is a bug, and keeps its traceback."""
    database = sys.modules.get("django.db")
    return database is not None and type(error) in (
        database.OperationalError,
        database.DatabaseError,
    )


def _drop_unwritable() -> None:
    """Python would try again as it exits, and then complain and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            silence(stream)


@contextmanager
def _before_typer() -> Iterator[None]:
    """Typer would end a closed pipe with the status of findings, and echo arguments raw."""
    try:
        yield
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, BrokenPipeError) or _interruption_behind(error):
            with explained():
                raise
        # The class of a usage error lives in a private module.
        if isinstance(message := vars(error).get("message"), str):
            vars(error)["message"] = lines_for_terminal(message)
        raise


class Commands(TyperGroup):
    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        with _before_typer():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        with _before_typer():
            return super().invoke(ctx)
