"""The chat model's answers during a build, one a line, so that a stopped build can go on."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from evenhand.errors import OutputError


class AnswerLog:
    """A line that was cut short or damaged fails its checksum, and is asked again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._answers: dict[str, Any] = {}
        try:
            lines = path.read_bytes().splitlines() if path.exists() else []
        except OSError as error:
            raise self._unusable(error) from error
        for line in lines:
            checksum, _, entry = line.partition(b" ")
            with suppress(ValueError):
                if int(checksum, 16) == zlib.crc32(entry):
                    self._answers.update(json.loads(entry))

    def __len__(self) -> int:
        return len(self._answers)

    def get(self, key: str) -> Any:
        return self._answers.get(key)

    def keep(self, key: str, answer: Any) -> None:
        entry = json.dumps({key: answer}).encode()
        try:
            # An answer may quote the user's articles.
            self.path.touch(mode=0o600)
            with self.path.open("ab") as file:
                # The break comes first, to end a line that an earlier run left unfinished.
                file.write(b"\n%08x %s" % (zlib.crc32(entry), entry))
        except OSError as error:
            raise self._unusable(error) from error
        self._answers[key] = answer

    def _unusable(self, error: OSError) -> OutputError:
        return OutputError(
            f"{self.path}: answers cannot be kept here ({error.strerror}). Free some space, or "
            "choose another --output."
        )
