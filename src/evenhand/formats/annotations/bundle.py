"""A file, a folder or a ZIP archive, as a list of files that can each be read again."""

import io
import os
import shutil
import zipfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from evenhand.errors import InputError, OutputError
from evenhand.files import PARTIAL_SUFFIX, replacing
from evenhand.formats import limits
from evenhand.formats.archive import open_archive, read_part
from evenhand.formats.decoding import read_pieces, read_whole
from evenhand.formats.detection import ZIP_MAGIC
from evenhand.formats.options import STANDARD_INPUT
from evenhand.formats.source import NoteListener, Source, open_source

# What a writer makes: the text of each file, by its path within an archive or a folder.
Files = Mapping[str, str]

_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


@dataclass(frozen=True, slots=True)
class Member:
    # Within the folder or archive.
    path: PurePosixPath
    # As messages name it.
    name: str
    _bytes: Callable[[], IO[bytes]]

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.path.name.lower().removesuffix(".gz"))[1]

    @property
    def stem(self) -> str:
        return PurePosixPath(self.path.name.removesuffix(".gz")).stem

    @contextmanager
    def open(self, on_note: NoteListener | None = None) -> Iterator[Source]:
        try:
            stream = self._bytes()
        except OSError as error:
            raise InputError(
                f"{self.name}: cannot be read ({error.strerror}). Check the path and access."
            ) from error
        with stream:
            yield Source(stream, self.name, on_note)

    def text(self, encoding: str | None, on_note: NoteListener | None = None) -> str:
        with self.open(on_note) as source:
            pieces = read_pieces(source, encoding)
            text = read_whole(source, pieces, limit=limits.DOCUMENT_CHARACTERS)
        limits.check_length(len(text), self.name)
        return text


@dataclass(frozen=True, slots=True)
class Bundle:
    name: str
    members: tuple[Member, ...]
    is_one_file: bool

    def having(self, suffixes: Collection[str]) -> list[Member]:
        """A file that was given by itself is read whatever its name."""
        return [one for one in self.members if self.is_one_file or one.suffix in suffixes]


def open_bundle(path: str, name: str | None = None) -> Bundle:
    name = name or ("stdin" if path == STANDARD_INPUT else path)
    if path != STANDARD_INPUT and os.path.isdir(path):
        return _several(name, _in_folder(Path(path), name))
    opener: Callable[[], IO[bytes]] = partial(_open_file, Path(path))
    with _named_source(path, name) as source:
        if source.head.startswith(ZIP_MAGIC):
            data = source.read_all()
            archive = open_archive(source, data)
            if archive and _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                return _several(name, _in_archive(source, archive))
            opener = partial(io.BytesIO, data)
        elif path == STANDARD_INPUT or not os.path.isfile(path):
            # A pipe can be read only once, and telling its format would use it up.
            opener = partial(io.BytesIO, b"".join(source.chunks()))
    file = Member(PurePosixPath(Path(name).name), name, opener)
    if file.suffix == ".ann" and (text := Path(path).with_suffix(".txt")).is_file():
        beside = Member(file.path.with_suffix(".txt"), str(text), partial(_open_file, text))
        return _several(name, [file, beside])
    return Bundle(name, (file,), is_one_file=True)


@contextmanager
def _named_source(path: str, name: str) -> Iterator[Source]:
    try:
        with open_source(path) as source:
            source.name = name
            yield source
    except InputError as error:
        raise InputError(str(error).replace(f"{path}:", f"{name}:", 1)) from error


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _several(name: str, members: list[Member]) -> Bundle:
    shown = [
        member
        for member in members
        if not any(part.startswith((".", "__MACOSX")) for part in member.path.parts)
    ]
    return Bundle(name, tuple(sorted(shown, key=lambda one: one.path.parts)), is_one_file=False)


def _in_folder(root: Path, name: str) -> list[Member]:
    members = []
    for folder, _, names in os.walk(root):
        inner = PurePosixPath(Path(folder).relative_to(root).as_posix())
        for file in names:
            if (path := Path(folder, file)).is_file():
                shown = os.path.join(name, inner / file)
                members.append(Member(inner / file, shown, partial(_open_file, path)))
    return members


def _in_archive(source: Source, archive: zipfile.ZipFile) -> list[Member]:
    def unpack(part: str) -> IO[bytes]:
        return io.BytesIO(b"".join(read_part(source, archive, part)))

    return [
        Member(
            PurePosixPath(part.replace("\\", "/")), f"{source.name}/{part}", partial(unpack, part)
        )
        for part in archive.namelist()
        if not part.endswith("/")
    ]


def write_archive(files: Files, path: Path) -> None:
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text.encode(errors="replace"))


def write_folder(files: Files, path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise OutputError(f"{path}: is already there. Name a new folder, or a .zip file.")
    path = path.resolve()
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}{PARTIAL_SUFFIX}")
    draft.mkdir()
    try:
        for name, text in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            # Where names ignore case, a second item must not take the place of the first.
            with (draft / name).open("xb") as file:
                file.write(text.encode(errors="replace"))
        if path.exists():
            path.rmdir()
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
