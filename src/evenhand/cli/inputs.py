"""The options through which commands take their input, and the documents that they name."""

import os
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from evenhand.cli.output import Status, tell
from evenhand.cli.reading_bar import ReadingBar
from evenhand.errors import InputError, SettingsError
from evenhand.formats import limits
from evenhand.formats.options import STANDARD_INPUT, InputFormat, ReadOptions
from evenhand.text.dates import DateOrder
from evenhand.text.document import Document

PathsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH]...", help="Files or folders; - is standard input."),
]
TextOption = Annotated[
    str | None, typer.Option("--text", metavar="TEXT", help="Read this text, not a file.")
]
TextColumnOption = Annotated[
    str | None,
    typer.Option("--text-column", metavar="NAME", help="The column or key that holds the text."),
]
LinesOption = Annotated[
    bool, typer.Option("--lines", help="Read each line of a text file as a document.")
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="The encoding, if not UTF-8, UTF-16 or cp1252."
    ),
]
SheetOption = Annotated[
    str | None, typer.Option("--sheet", metavar="NAME", help="The sheet of a workbook to read.")
]
InputFormatOption = Annotated[
    InputFormat | None,
    typer.Option(
        "--input-format",
        case_sensitive=False,
        help="The format of standard input, or of files whatever their names.",
    ),
]
DateOrderOption = Annotated[
    DateOrder | None,
    typer.Option(case_sensitive=False, help="How to read a table's dates such as 01/02/2024."),
]


class Inputs:
    """Iterates over the documents, telling the user of what cannot be read.

    Wrong usage raises at once, before a command loads its models.
    """

    def __init__(
        self,
        paths: Sequence[str] | None,
        text: str | None,
        *,
        text_column: str | None = None,
        lines: bool = False,
        encoding: str | None = None,
        sheet: str | None = None,
        input_format: InputFormat | None = None,
    ) -> None:
        from evenhand.formats.decoding import check_encoding

        check_encoding(encoding)
        if text is not None and paths:
            raise SettingsError("both --text and a path are given. Give one of them.")
        if text is not None and input_format not in (None, InputFormat.TEXT):
            raise SettingsError(f"--text is plain text. Send {input_format} to standard input.")
        if text is None and not paths and (sys.stdin is None or sys.stdin.isatty()):
            raise InputError("no input. Give a file, a folder or --text, or pipe text in.")
        self._text = None if text is None else _checked(text)
        self._paths = paths or [STANDARD_INPUT]
        self._options = ReadOptions(
            text_column=text_column,
            lines=lines,
            encoding=encoding,
            sheet=sheet,
            input_format=input_format,
        )
        self._documents = self._bad_files = self._bad_rows = 0

    def __iter__(self) -> Iterator[Document]:
        for document in self._read() if self._text is None else self._given(self._text):
            self._documents += 1
            yield document

    @property
    def status(self) -> Status:
        """The exit status that the input calls for, once it has been read."""
        if self._bad_files or not self._documents:
            return Status.BAD_INPUT
        return Status.ROWS_REJECTED if self._bad_rows else Status.DONE

    def _given(self, text: str) -> Iterator[Document]:
        if not self._options.lines:
            yield Document(text)
            return
        for number, line in enumerate(text.splitlines(), start=1):
            if line.strip():
                yield Document(line, id=f"text:{number}", first_line=number)

    def _read(self) -> Iterator[Document]:
        from evenhand.formats.documents import read_documents

        with ReadingBar() as bar:
            for entry in read_documents(self._paths, self._options, bar.update, on_note=_note):
                if isinstance(entry, Document):
                    yield entry
                    bar.documents += 1
                elif entry.whole_file:
                    self._bad_files += 1
                    tell(f"error: {entry.message}{self._hint(entry.message)}")
                else:
                    self._bad_rows += 1
                    tell(f"rejected: {entry.message}")

    def _hint(self, message: str) -> str:
        """A headline given as an argument is taken for a file's name."""
        is_prose = any(
            " " in path and message.startswith(f"{path}: ") and not os.path.lexists(path)
            for path in self._paths[:1]
        )
        return " If these words are the text, put --text before them." if is_prose else ""


def _note(message: str) -> None:
    tell(f"note: {message}")


def _checked(text: str) -> str:
    if not text.strip():
        raise InputError("--text is empty. Put the text in quotes after it.")
    limits.check_length(len(text), "--text")
    try:
        text.encode()
    except UnicodeEncodeError:
        # Under an ASCII locale, Python hands over the bytes of UTF-8 undecoded.
        try:
            return os.fsencode(text).decode()
        except UnicodeError as error:
            raise InputError("--text is not valid UTF-8. Give it in a file.") from error
    return text
