"""Orders a person's coming items, so that twins lie far apart and in random order."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


def weave(queue: Sequence[T], units: Sequence[Sequence[T]], gap: int, chance: Random) -> list[T]:
    """The queue with each unit that fits, so that `gap` or more items lie between any two of one
    unit. A unit is in it whole or not at all. Nothing leaves the queue, so no old gap shrinks."""
    woven = [*queue, *(unit[0] for unit in units if len(unit) == 1)]
    waiting = [chance.sample(unit, len(unit)) for unit in units if len(unit) > 1]
    while waiting:
        unit = min(waiting, key=len)
        if len(woven) >= gap * (len(unit) - 1):
            _spread(woven, unit, gap, chance)
            waiting.remove(unit)
            continue
        # With too few ordinary items, the twins keep one another apart.
        woven, placed = _in_rounds(woven, waiting, gap)
        if not placed:
            break
        waiting = [unit for unit in waiting if unit not in placed]
    return woven


def _spread(woven: list[T], unit: list[T], gap: int, chance: Random) -> None:
    """The last goes at the end, so that what is already there keeps moving up."""
    slack = len(woven) - gap * (len(unit) - 1)
    extras = [*sorted(chance.randint(0, slack) for _ in unit[1:]), slack]
    for index in reversed(range(len(unit))):
        woven.insert(index * gap + extras[index], unit[index])


def _in_rounds(woven: list[T], units: list[list[T]], gap: int) -> tuple[list[T], list[list[T]]]:
    """All the first halves, then the queue, then all the second halves, and so on."""
    while units:
        rounds = [[u[n] for u in units if n < len(u)] for n in range(max(map(len, units)))]
        order = [*rounds[0], *woven, *(item for later in rounds[1:] for item in later)]
        places = {item: place for place, item in enumerate(order)}
        apart = [
            unit
            for unit in units
            if all(places[unit[n]] - places[unit[n - 1]] > gap for n in range(1, len(unit)))
        ]
        if len(apart) == len(units):
            return order, units
        units = apart
    return woven, []
