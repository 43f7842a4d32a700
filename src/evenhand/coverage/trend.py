"""Loaded words and sentiment over time, in periods long enough to hold several documents."""

from collections.abc import Callable, Iterator
from datetime import date

import numpy as np

from evenhand.coverage.measures import LOADED_WORDS, SENTIMENT
from evenhand.coverage.records import Period
from evenhand.coverage.table import Table

TREND_MEASURES = (LOADED_WORDS, SENTIMENT)
_MOST_PERIODS = 36
_DOCUMENTS_A_POINT = 5

# A day's period: its name, its first day and the next period's.
_Span = tuple[str, date, date]


def _day(ordinal: int) -> date:
    return date.fromordinal(min(ordinal, date.max.toordinal()))


def _days(count: int) -> Callable[[date], _Span]:
    def period(day: date) -> _Span:
        first = day.toordinal() - (day.toordinal() - 1) % count  # Day 1 was a Monday.
        return f"{'Week of ' * (count > 1)}{_day(first)}", _day(first), _day(first + count)

    return period


def _months(count: int, name: str) -> Callable[[date], _Span]:
    def period(day: date) -> _Span:
        month = (day.month - 1) // count * count
        year, following = day.year + (month + count) // 12, (month + count) % 12 + 1
        end = date(year, following, 1) if year <= date.max.year else date.max
        label = name.format(year=day.year, part=month // count + 1)
        return label, date(day.year, month + 1, 1), end

    return period


_LENGTHS = (
    *(_days(1), _days(7)),
    *(_months(1, "{year}-{part:02}"), _months(3, "{year} Q{part}"), _months(12, "{year}")),
)


def trend(table: Table) -> tuple[Period, ...] | None:
    """None unless the dates span two periods."""
    dated = {name: rows[table.day_of[rows] > 0] for name, rows in table.rows.items()}
    ordinals = table.day_of[np.concatenate(list(dated.values()))]
    days = [date.fromordinal(ordinal) for ordinal in np.unique(ordinals).tolist()]
    most = min(_MOST_PERIODS, len(ordinals) // (_DOCUMENTS_A_POINT * len(dated)))
    chosen: list[_Span] = []
    for length in _LENGTHS:
        if len(spans := list(dict.fromkeys(map(length, days)))) < 2:
            break
        chosen = spans
        if len(spans) <= most:
            break

    def periods() -> Iterator[Period]:
        for name, start, end in chosen:
            for group, rows in dated.items():
                day = table.day_of[rows]
                inside = rows[(day >= start.toordinal()) & (day < end.toordinal())]
                if len(inside):
                    rates = table.rates(inside, TREND_MEASURES)
                    yield Period(name, str(start), str(end), group, len(inside), rates)

    return tuple(periods()) or None
