"""Names of columns and counts of things, as every command reads and writes them."""

import re
import unicodedata

_SPACING = re.compile(r"[\s_\-\ufeff\u200b]+")


def column_key(name: str) -> str:
    """The form under which spellings of one column's name are the same."""
    return _SPACING.sub("", unicodedata.normalize("NFKC", name)).casefold()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
