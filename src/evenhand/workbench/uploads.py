"""Puts uploaded files where the readers can open them, under the names that their owner knows."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile

from evenhand.errors import EvenhandError

_UNFIT = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]')
_NAME_BYTES = 200


@dataclass(frozen=True, slots=True)
class Upload:
    """A file that is alone in its folder."""

    path: str

    @property
    def name(self) -> str:
        return os.path.basename(self.path)

    def plain(self, message: str) -> str:
        """The message without the server's folder."""
        return message.replace(os.path.dirname(self.path) + os.sep, "")


def save(file: UploadedFile, folder: Path) -> Upload:
    name = _UNFIT.sub("_", file.name or "").strip(". ") or "upload"
    # The end is kept, since it tells the format.
    path = folder / name.encode()[-_NAME_BYTES:].decode(errors="ignore")
    folder.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as saved:
        saved.writelines(file.chunks())
    return Upload(str(path))


@contextmanager
def saved(file: UploadedFile) -> Iterator[Upload]:
    """The file is deleted afterwards."""
    with TemporaryDirectory(prefix="evenhand-") as folder:
        upload = save(file, Path(folder))
        try:
            yield upload
        except EvenhandError as error:
            raise type(error)(upload.plain(str(error))) from error
