"""Opens the ZIP container of a DOCX file or a workbook, within the limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.detection import OLE_MAGIC
from evenhand.formats.source import Source

# What zipfile raises for a broken directory, name, method or stream.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENCRYPTED_FLAG = 1
# Large, since an XML parser may start an unfinished tag afresh with each chunk.
_CHUNK_BYTES = 1 << 20
_OFFICE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def encrypted(source: Source) -> InputError:
    return source.error("is encrypted. Open it with its password and save a copy without one.")


def damaged(source: Source) -> InputError:
    return source.error("is damaged or cut off. Save it again, or get a new copy.")


def open_archive(source: Source, data: bytes) -> zipfile.ZipFile | None:
    """None for an Office file from before 2007, which is no archive."""
    if data.startswith(OLE_MAGIC):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted(source)
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _DAMAGE as error:
        raise damaged(source) from error
    parts = archive.infolist()
    if any(part.flag_bits & _ENCRYPTED_FLAG for part in parts):
        raise encrypted(source)
    if any(part.compress_type not in _OFFICE_METHODS for part in parts):
        raise damaged(source)
    if (size := sum(part.file_size for part in parts)) > limits.UNPACKED_BYTES:
        raise source.error(
            f"unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB, the limit. "
            "Split it, or save it as text or CSV."
        )
    if size > max(limits.GZIP_ALLOWANCE_BYTES, limits.ZIP_RATIO * len(data)):
        raise source.error(
            f"unpacks to over {limits.ZIP_RATIO} times its size, the limit. "
            "If you trust it, unpack it, or save it as text or CSV."
        )
    return archive


def read_part(source: Source, archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part in chunks. One that is longer than it declares fails its checksum."""
    try:
        with archive.open(name) as part:
            while chunk := part.read(_CHUNK_BYTES):
                yield chunk
    except (KeyError, *_DAMAGE) as error:
        raise damaged(source) from error
