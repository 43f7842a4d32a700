"""Has another process open a PDF or a workbook first, within limits on memory and time.

A few kilobytes of either can unpack to gigabytes, inside native code that nothing can interrupt
and that ends its whole process when the memory runs out.
"""

import subprocess
import sys
from pathlib import Path
from typing import Literal

from evenhand.formats import limits
from evenhand.formats.source import Source

_SCRIPT = Path(__file__).with_name("trial_process.py")


def try_opening(source: Source, data: bytes, kind: Literal["pdf", "workbook"]) -> None:
    if sys.platform == "win32":
        return  # It has no such limits.
    seconds = limits.OPENING_SECONDS + len(data) // 10**6
    numbers = (limits.OPENING_BYTES, seconds, limits.DOCUMENT_CHARACTERS)
    # With -P, this folder's modules do not hide those of the standard library.
    command = [sys.executable, "-P", str(_SCRIPT), kind, *map(str, numbers)]
    # Only a signal counts. Whatever else is wrong with the file is for its reader to say.
    if subprocess.run(command, input=data, capture_output=True).returncode < 0:
        raise source.error(
            f"cannot be opened within {limits.OPENING_BYTES // 10**6:,} MB of memory and "
            f"{seconds} seconds, the limits. Split it, or save it as text or CSV."
        )
