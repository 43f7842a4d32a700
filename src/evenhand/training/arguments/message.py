"""A message with what is known of it. What is not known is left out of the loss."""

import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field

from evenhand.arguments.records import PARTS, Language, Signal
from evenhand.text.span import Span, span_of

_TAGS = dict(zip("jcgpv", PARTS, strict=True))
_TAG = re.compile(r"<(/?)([jcgpv])>")


@dataclass(frozen=True)
class Message:
    text: str
    source: str
    language: Language = "en"
    signals: Mapping[Signal, float] = field(default_factory=dict)
    argumentative: bool | None = None
    parts: Mapping[str, tuple[Span, ...]] = field(default_factory=dict)
    # By premise.
    types: Mapping[str, str] = field(default_factory=dict)

    def fold(self, folds: int) -> int:
        return zlib.crc32(self.text.encode()) % folds


def untag(marked: str) -> tuple[str, dict[str, tuple[Span, ...]]]:
    """`<c>Go</c>` becomes the plain text, and its parts. Tags may nest or overlap."""
    text, removed = _TAG.sub("", marked), 0
    opened: dict[str, int] = {}
    parts: dict[str, tuple[Span, ...]] = dict.fromkeys(PARTS, ())
    for tag in _TAG.finditer(marked):
        at, part = tag.start() - removed, _TAGS[tag[2]]
        removed += len(tag[0])
        if tag[1]:
            parts[part] += (span_of(text, opened.pop(part), at),)
        else:
            opened[part] = at
    return text, parts
