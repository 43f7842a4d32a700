"""Writes everything that a paper needs from a comparison into one folder."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from evenhand.coverage.records import Comparison
from evenhand.errors import OutputError
from evenhand.files import replacing
from evenhand.render.comparison import tables
from evenhand.render.data import json_line


def write_json(result: Comparison, stream: TextIO) -> None:
    stream.write(f"{json_line(result.to_dict())}\n")


def _write_methods(result: Comparison, stream: TextIO) -> None:
    stream.write(f"{result.methods}\n")


PAGE_FILE = "report.html"
_WRITERS: dict[str, Callable[[Comparison, TextIO], None]] = {
    "comparison.json": write_json,
    "differences.csv": tables.write_differences,
    "documents.csv": tables.write_documents,
    "left-out.csv": tables.write_left_out,
    "methods.txt": _write_methods,
}
TEXT_FILES = (PAGE_FILE, *_WRITERS)


def export(result: Comparison, folder: Path) -> list[str]:
    """The names of the files. Each is written whole or not at all."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return list(_write_all(result, folder))
    except OSError as error:
        raise OutputError(
            f"{folder}: cannot be written ({error.strerror}). Choose another folder."
        ) from error


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    with (
        replacing(path) as partial,
        partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
    ):
        yield stream


def _write_all(result: Comparison, folder: Path) -> Iterator[str]:
    from evenhand.render.comparison.report import Page

    page = Page(result, with_png=True)
    with _opened(folder / PAGE_FILE) as stream:
        stream.writelines(page.pieces())
    for name, write in _WRITERS.items():
        with _opened(folder / name) as stream:
            write(result, stream)
    yield from TEXT_FILES
    for name, drawn in page.pictures.items():
        for form, content in (("svg", drawn and drawn.svg), ("png", drawn and drawn.png)):
            path = folder / f"{name}.{form}"
            if isinstance(content, bytes):
                with replacing(path) as partial:
                    partial.write_bytes(content)
                yield path.name
            else:
                # An earlier run's chart would pass for this one's.
                path.unlink(missing_ok=True)
