"""Reads a date in any spelling that leaves no doubt."""

import datetime
import re
from email.utils import parsedate_to_datetime
from enum import StrEnum
from functools import lru_cache

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)(?:[-/.](\d\d?))?(?![\d/.-])")
_SPELLED = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/.-])")


class DateOrder(StrEnum):
    """How to read 01/02/2024, as a spreadsheet saves a date."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"


def year_first(written: str, order: DateOrder | None) -> str:
    """With its date as 2024-02-01, if it is one in that order. Otherwise unchanged."""
    if order is None or not (match := _YEAR_LAST.match(written)):
        return written
    day, month = match.group(1, 3) if order == DateOrder.DAY_FIRST else match.group(3, 1)
    form = "%d %m %Y" if len(match[4]) == 4 else "%d %m %y"
    try:
        date = datetime.datetime.strptime(f"{day} {month} {match[4]}", form).date()
    except ValueError:
        return written
    return f"{date}{written[match.end() :]}"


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
