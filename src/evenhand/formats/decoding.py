"""Turns a source's bytes into text, in pieces, without changing its line ends."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from evenhand.errors import SettingsError
from evenhand.formats import limits
from evenhand.formats.source import Source

# Stands for bytes that the encoding does not have, so that one bad row need not stop a file.
# No codec yields a lone surrogate otherwise.
UNDECODABLE = "\udcff"
UNDECODABLE_ADVICE = "has bytes that do not fit its encoding. Correct them, or give --encoding."
_MARK_ERRORS = "evenhand.mark"

# UTF-32 comes first, since its mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROLS = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Western text has an accent here and there; other scripts have whole words of high bytes.
_HIGH_RUN = re.compile(rb"[\xa1-\xff]{4,}|(?:[\x81-\x9f][\x40-\xfc]){4,}")


def _mark(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return UNDECODABLE, error.end


codecs.register_error(_MARK_ERRORS, _mark)


def check_encoding(encoding: str | None) -> None:
    if encoding is not None and not is_encoding(encoding):
        raise SettingsError(f"--encoding {encoding}: unknown. Try utf-8, utf-16 or cp1252.")


def is_encoding(name: str) -> bool:
    try:
        b"text".decode(name, _MARK_ERRORS)
    except (LookupError, ValueError):
        return False
    return True


def preview(source: Source, encoding: str | None) -> str:
    """The start of the text, good enough to tell its format."""
    encoding = _evident_encoding(source.head, encoding) or "utf-8"
    return source.head.decode(encoding, "replace").removeprefix("\ufeff")


def is_binary(text: str) -> bool:
    """A stray control code is common in exports; more than one in fifty is not."""
    controls = len(_CONTROLS.findall(text))
    return controls > max(2, len(text) // 50) or (controls > 0 and controls * 5 > len(text))


def read_pieces(source: Source, encoding: str | None, *, legacy: str = "") -> Iterator[str]:
    """The text without its BOM. `legacy` is what the file says it is, if it is not UTF-8."""
    encoding = _evident_encoding(source.head, encoding)
    decoder = _decoder(encoding) if encoding else None
    chunks = source.chunks()
    for index, chunk in enumerate(chunks):
        if decoder is None and not chunk.isascii():
            # The first accent can come anywhere. With the next chunk, it is never cut in half.
            chunk += next(chunks, b"")
            decoder = _decoder(_guess(chunk, source, legacy))
        try:
            piece = decoder.decode(chunk) if decoder else chunk.decode("ascii")
        except UnicodeError as error:
            raise source.error(f"is not {encoding} ({error}). Correct --encoding.") from error
        yield piece if index else piece.removeprefix("\ufeff")
    if decoder:
        yield decoder.decode(b"", final=True)


def read_whole(source: Source, pieces: Iterable[str], *, limit: int) -> str:
    """All the text, or just over `limit` characters of it for the caller to refuse."""
    kept, length = [], 0
    for piece in pieces:
        kept.append(piece)
        length += len(piece)
        if length > limit:
            break
    text = "".join(kept)
    if (offset := text.find(UNDECODABLE)) >= 0:
        line = text.count("\n", 0, offset) + 1
        raise source.error(f"line {line} {UNDECODABLE_ADVICE}")
    return text


def read_lines(source: Source, encoding: str | None) -> Iterator[str]:
    """Lines with their ends, split at LF, CRLF and CR only."""
    unfinished: list[str] = []
    length = 0
    for piece in _keeping_crlf_whole(read_pieces(source, encoding)):
        source.backlog = len(piece)
        for part in io.StringIO(piece, newline=""):
            source.backlog -= len(part)
            unfinished.append(part)
            length += len(part)
            if length > limits.ROW_CHARACTERS:
                raise source.error(
                    f"has a line of over {limits.ROW_CHARACTERS:,} characters, where reading "
                    "stopped. Split that line."
                )
            if part[-1] in "\r\n":
                yield "".join(unfinished)
                unfinished, length = [], 0
    if unfinished:
        yield "".join(unfinished)


def _keeping_crlf_whole(pieces: Iterable[str]) -> Iterator[str]:
    held = ""
    for piece in pieces:
        piece = held + piece
        held = "\r" if piece.endswith("\r") else ""
        yield piece.removesuffix(held)
    yield held


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    return codecs.getincrementaldecoder(encoding)(_MARK_ERRORS)


def _evident_encoding(head: bytes, given: str | None) -> str | None:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if head.startswith(mark):
            return encoding
    if given and codecs.lookup(given).name != "utf-16":
        return given
    # Without a mark, UTF-16 shows in the zero half of each Latin letter.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if given or (max(even, odd) > len(head) / 4 and min(even, odd) <= len(head) / 20):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _guess(sample: bytes, source: Source, legacy: str) -> str:
    text = _decoder("utf-8").decode(sample, final=sample[:-1].isascii())
    bad = text.count(UNDECODABLE)
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    if good >= bad and good > 0:
        return "utf-8"
    if legacy:
        return legacy
    high = len(sample) - len(sample.decode("ascii", "ignore"))
    if sum(map(len, _HIGH_RUN.findall(sample))) * 2 <= high:
        source.note("is not UTF-8, so it is read as cp1252. If that is wrong, give --encoding.")
        return "cp1252"

    from charset_normalizer import from_bytes

    likeliest = from_bytes(sample).best()
    hint = f", perhaps {likeliest.encoding}" if likeliest else ""
    raise source.error(f"is not UTF-8, UTF-16 or cp1252. Give its --encoding{hint}.")
