"""The choices in reading annotations. Free of heavy imports, so that help is instant."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum


class Format(StrEnum):
    LABEL_STUDIO = "label-studio"
    DOCCANO = "doccano"
    BRAT = "brat"
    CONLL = "conll"
    PRODIGY = "prodigy"
    CSV = "csv"
    MTURK = "mturk"


WRITABLE = tuple(form for form in Format if form is not Format.MTURK)


class Unit(StrEnum):
    """What a file's offsets count."""

    CODE_POINTS = "code-points"
    UTF16 = "utf-16"
    GRAPHEMES = "graphemes"


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    # The key or column with the text, if it has none of the usual names.
    text_column: str | None = None
    # Other names of a table's columns, or of keys in the metadata, by their part.
    columns: Mapping[str, str] = field(default_factory=dict)
    # For doccano, whose files do not tell.
    unit: Unit | None = None
    # doccano and brat write the same for an unopened item and for one with nothing to mark.
    all_seen: bool = False
    encoding: str | None = None
    sheet: str | None = None
