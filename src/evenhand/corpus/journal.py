"""Keeps reports as they are made, so that a run that was killed can go on."""

import hashlib
import json
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields
from itertools import chain
from typing import Any

from evenhand.checker.report import Report
from evenhand.errors import InputError, OutputError
from evenhand.formats.progress import Progress
from evenhand.render.data import json_line
from evenhand.text.document import Document

Engine = Callable[[Iterable[Document]], Iterator[Report]]

# A kill loses at most this much finished work.
SAVE_SECONDS = 1.0
_SAVE_REPORTS = 1_000


class Journal:
    """Gives every document's report once: from the file if it is there, else from the engine.

    The output is thus written from its start by each run, and any format can be resumed.
    """

    def __init__(self, progress: Progress, notify: Callable[[str], None]) -> None:
        self._progress = progress
        self._notify = notify
        self._database = progress.database
        self._database.execute("CREATE TABLE IF NOT EXISTS batches (entries BLOB)")

    def reports(self, documents: Iterable[Document], engine: Engine) -> Iterator[Report]:
        rest = iter(documents)
        yield from self._earlier(rest)
        if (first := next(rest, None)) is not None:
            yield from self._new(chain([first], rest), engine)

    def _earlier(self, documents: Iterator[Document]) -> Iterator[Report]:
        count = 0
        for digest, report in self._saved():
            document = next(documents, None)
            if document is None or _digest(document) != digest:
                raise InputError(
                    f"The input has changed since the run that is resumed, at document "
                    f"{count + 1:,} ({report.id}). Give the same input, or delete "
                    f"{self._progress.name} to start again."
                )
            count += 1
            yield report
        if self._progress.is_resumed:
            self._notify(f"note: resumed after the {count:,} documents that were done.")

    def _saved(self) -> Iterator[tuple[str, Report]]:
        if not self._progress.is_resumed:
            return
        import msgspec

        for (packed,) in self._database.execute("SELECT entries FROM batches ORDER BY rowid"):
            try:
                entries = json.loads(zlib.decompress(packed))
                yield from msgspec.convert(entries, list[tuple[str, Report]])
            except (zlib.error, ValueError, TypeError) as error:
                raise OutputError(
                    f"{self._progress.name}: is damaged. Delete it to start again."
                ) from error

    def _new(self, documents: Iterable[Document], engine: Engine) -> Iterator[Report]:
        digests: deque[str] = deque()

        def noted() -> Iterator[Document]:
            for document in documents:
                digests.append(_digest(document))
                yield document

        unsaved: list[Any] = []
        saved_at = time.monotonic()
        for report in engine(noted()):
            unsaved.append((digests.popleft(), report))
            if time.monotonic() - saved_at >= SAVE_SECONDS or len(unsaved) >= _SAVE_REPORTS:
                self._save(unsaved)
                unsaved, saved_at = [], time.monotonic()
            yield report

    def _save(self, entries: list[Any]) -> None:
        packed = zlib.compress(json_line(entries).encode(), level=1)
        with self._database:
            self._database.execute("INSERT INTO batches VALUES (?)", (packed,))
        self._progress.is_worth_keeping = True


def _digest(document: Document) -> str:
    values = [getattr(document, field.name) for field in fields(document)]
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:16]
