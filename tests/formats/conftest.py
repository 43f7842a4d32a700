from dataclasses import dataclass, field
from pathlib import Path

import pytest

from evenhand.formats.documents import ReadOptions, Rejection, read_documents


@dataclass
class Reading:
    documents: list = field(default_factory=list)
    rejections: list = field(default_factory=list)
    notes: list = field(default_factory=list)

    @property
    def texts(self):
        return [document.text for document in self.documents]

    @property
    def document(self):
        assert self.rejections == []
        (document,) = self.documents
        return document

    @property
    def error(self):
        assert self.documents == []
        (rejection,) = self.rejections
        assert rejection.whole_file
        return rejection.message


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a scratch folder, which is the current one, and gives its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
        return name

    return write


@pytest.fixture
def read(write):
    """Reads a path as documents, after writing `content` to it."""

    def read(name, content=None, **options):
        if content is not None:
            write(name, content)
        reading = Reading()
        for entry in read_documents([name], ReadOptions(**options), on_note=reading.notes.append):
            kept = reading.rejections if isinstance(entry, Rejection) else reading.documents
            kept.append(entry)
        return reading

    return read
