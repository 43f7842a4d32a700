"""A checksum that is quick enough for every start. It shows damage, and not tampering."""

import zlib
from pathlib import Path


def crc32_of(path: Path) -> str:
    checksum = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 18):
            checksum = zlib.crc32(block, checksum)
    return f"{checksum:08x}"
