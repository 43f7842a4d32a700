"""Where every command's results and messages go, and its exit status."""

import gzip
import io
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from enum import IntEnum, StrEnum
from pathlib import Path
from typing import IO, Annotated, TextIO, cast

import typer

from evenhand.errors import OutputError, SettingsError
from evenhand.files import replacing
from evenhand.render.escape import for_terminal, lines_for_terminal

_WORKBOOKS = (".xlsx", ".xls", ".ods")


def note_workbook_name(output: Path | None) -> Path | None:
    """Excel refuses to open anything else under such a name."""
    if output and output.suffix.lower() in _WORKBOOKS:
        tell(f"note: {output} will not be a workbook. For a spreadsheet, write CSV to a .csv file.")
    return output


OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write here, whole or not at all.",
        callback=note_workbook_name,
    ),
]
ResumeOption = Annotated[
    bool, typer.Option("--resume", help="Go on where a run with this --output stopped.")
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
    # What a shell reports for a program that SIGPIPE ended.
    PIPE_CLOSED = 141


def tell(message: str) -> None:
    """Progress, warnings and errors go to standard error, apart from the data."""
    try:
        print(for_terminal(message), file=sys.stderr, flush=True)
    except BrokenPipeError:
        raise
    except OSError:
        # A full log is no reason to lose the results.
        silence(sys.stderr)


def silence(stream: TextIO) -> None:
    """What the stream still holds, and all that follows, is thrown away."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


def refuse_to_overwrite(inputs: Iterable[str], output: Path | None) -> None:
    for name in inputs:
        if output and os.path.isfile(output) and os.path.isfile(name) and output.samefile(name):
            raise OutputError(
                f"{output}: is also an input, and would be lost. Choose another name."
            )


def note_text_view(view: StrEnum, output: Path | None) -> None:
    """Text is the default whatever the output is called, which its name may belie."""
    ending = Path(output.name.lower().removesuffix(".gz")).suffix[1:] if output else ""
    if view == "text" and ending != "text" and ending in list(type(view)):
        tell(f"note: {output} gets the text view. For {ending.upper()}, add --format {ending}.")


def progress_place(output: Path | None, *, resume: bool) -> Path | None:
    """The file beside which a long run can keep its progress."""
    if output is not None and not _is_standard(output) and not _is_special(output):
        return Path(os.path.realpath(output)) if os.path.islink(output) else output
    if resume:
        raise SettingsError("--resume needs the file that is being written. Give --output FILE.")
    return None


class _Terminal(io.TextIOBase):
    """CSV, HTML and the like hold a text exactly, but a terminal must not obey what is in it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str, /) -> int:
        self._stream.write(lines_for_terminal(text))
        return len(text)


@contextmanager
def open_output(path: Path | None, *, painted: bool = False) -> Iterator[TextIO]:
    """A UTF-8 stream to the file, or to standard output for None and `-`.

    Control codes reach a terminal only from a `painted` view, which escapes users' text itself.
    """
    with _open_text(path) as stream:
        yield cast(TextIO, _Terminal(stream)) if stream.isatty() and not painted else stream


@contextmanager
def _open_text(path: Path | None) -> Iterator[TextIO]:
    if _is_standard(path):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        with _naming("standard output"):
            yield sys.stdout
            sys.stdout.flush()
    else:
        with (
            open_bytes(path) as file,
            io.TextIOWrapper(file, "utf-8", errors="backslashreplace", newline="") as stream,
        ):
            yield stream


@contextmanager
def open_bytes(path: Path | None) -> Iterator[IO[bytes]]:
    """As `open_output`, for a binary format. A name that ends in .gz is gzipped."""
    if path is None or _is_standard(path):
        with _naming("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
        return
    target = nullcontext(path) if _is_special(path) else replacing(path)
    with _naming(str(path)), target as name, name.open("wb") as file:
        if path.suffix.lower() != ".gz":
            yield file
            return
        # With no name or time in its header, equal results are equal files.
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
            yield cast(IO[bytes], packed)


def _is_special(path: Path) -> bool:
    """A device or a pipe cannot be replaced, only written to."""
    return os.path.exists(path) and not os.path.isfile(path)


def _is_standard(path: Path | None) -> bool:
    return path is None or str(path) == "-"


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
