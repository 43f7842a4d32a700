"""Where every command's results and messages go, and its exit status."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import Annotated, TextIO

import typer

from evenhand.errors import OutputError
from evenhand.files import replacing
from evenhand.render.escape import for_terminal

OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, whole or not at all."),
]


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


FormatOption = Annotated[TextOrJson, typer.Option(case_sensitive=False, help="The view.")]


class Status(IntEnum):
    DONE = 0
    FINDINGS = 1
    BAD_INPUT = 2
    ROWS_REJECTED = 3


def tell(message: str) -> None:
    """Progress, warnings and errors go to standard error, apart from the data."""
    print(for_terminal(message), file=sys.stderr, flush=True)


def refuse_to_overwrite(inputs: Iterable[str], output: Path | None) -> None:
    for name in inputs:
        if output and output.is_file() and os.path.isfile(name) and output.samefile(name):
            raise OutputError(
                f"{output}: is also an input, and would be lost. Choose another name."
            )


@contextmanager
def open_output(path: Path | None) -> Iterator[TextIO]:
    """A UTF-8 stream to the file, or to standard output for None and `-`."""
    if path is None or str(path) == "-":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        with _naming("standard output"):
            yield sys.stdout
            sys.stdout.flush()
    elif path.exists() and not path.is_file():
        # A device or a pipe cannot be replaced, only written to.
        with _naming(str(path)), _open(path) as stream:
            yield stream
    else:
        with _naming(str(path)), replacing(path.resolve()) as partial, _open(partial) as stream:
            yield stream


def _open(path: Path) -> TextIO:
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def _naming(target: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(
            f"{target}: cannot be written ({error.strerror}). Choose another --output."
        ) from error
