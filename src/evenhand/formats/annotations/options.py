"""The choices in reading annotations. Free of heavy imports, so that help is instant."""

from dataclasses import dataclass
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
    # For doccano, whose files do not tell.
    unit: Unit | None = None
    encoding: str | None = None
    sheet: str | None = None
