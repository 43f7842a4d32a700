"""Writes everything that a paper needs from a comparison into one folder."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

from evenhand.coverage.records import Comparison
from evenhand.errors import OutputError
from evenhand.files import replacing
from evenhand.render.comparison import tables
from evenhand.render.data import json_line


def write_json(result: Comparison, stream: TextIO) -> None:
    stream.write(f"{json_line(result.to_dict())}\n")


def write_page(result: Comparison, stream: TextIO) -> None:
    from evenhand.render.comparison.report import comparison_page

    stream.writelines(comparison_page(result))


def _write_methods(result: Comparison, stream: TextIO) -> None:
    stream.write(f"{result.methods}\n")


TEXT_FILES: dict[str, Callable[[Comparison, TextIO], None]] = {
    "report.html": write_page,
    "comparison.json": write_json,
    "differences.csv": tables.write_differences,
    "documents.csv": tables.write_documents,
    "left-out.csv": tables.write_left_out,
    "methods.txt": _write_methods,
}


def export(result: Comparison, folder: Path) -> list[str]:
    """The names of the files. Each is written whole or not at all."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return [*_texts(result, folder), *_charts(result, folder)]
    except OSError as error:
        raise OutputError(
            f"{folder}: cannot be written ({error.strerror}). Choose another folder."
        ) from error


def _texts(result: Comparison, folder: Path) -> Iterator[str]:
    for name, write in TEXT_FILES.items():
        with (
            replacing(folder / name) as partial,
            partial.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream,
        ):
            write(result, stream)
        yield name


def _charts(result: Comparison, folder: Path) -> Iterator[str]:
    from evenhand.render.comparison.drawing import picture
    from evenhand.render.comparison.report import CHARTS

    for name, chart in CHARTS.items():
        for form in ("svg", "png"):
            path = folder / f"{name}.{form}"
            if (content := picture(chart, result, form)) is None:
                # An earlier run's chart would pass for this one's.
                path.unlink(missing_ok=True)
                continue
            with replacing(path) as partial:
                partial.write_bytes(content)
            yield path.name
