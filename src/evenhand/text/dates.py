"""Reads a date in any spelling that leaves no doubt."""

import datetime
import re
from email.utils import parsedate_to_datetime
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?![\d/.-])")
_SPELLED = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")


@lru_cache(maxsize=1 << 14)
def parse_date(written: str, *, needs_day: bool = False) -> datetime.date | None:
    """None too for 01/02/2024, whose day and month could be either way round."""
    try:
        if match := _YEAR_FIRST.match(written):
            if needs_day and not match[3]:
                return None
            return datetime.date(int(match[1]), int(match[2]), int(match[3] or 1))
        if re.match(r"\d{8}(?!\d)", written):
            return datetime.date.fromisoformat(written[:8])
        return parsedate_to_datetime(written).date()
    except (ValueError, OverflowError):
        pass
    for form in _SPELLED:
        try:
            return datetime.datetime.strptime(written.replace(",", ""), form).date()
        except ValueError:
            continue
    return None
