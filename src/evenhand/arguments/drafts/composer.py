"""Words a draft from the phrasebook and the gist of a message."""

import hashlib
import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

from evenhand.arguments.drafts.gist import Gist
from evenhand.arguments.drafts.phrasebook import phrasebook
from evenhand.arguments.records import Language

_SLOT = re.compile(r"\{(\w+)\}")
_STEM = re.compile(r"\b(?!would|should|about)(\w{4})\w")
# How closely a slot ties a wording to this message.
_CLOSENESS = {
    **{"figure": 5, "claim": 4, "verdict": 4, "predicate": 4},
    **{"demand": 3, "proposal": 3, "blame": 3, "call": 3},
    **{"topic": 2, "concern": 2, "group": 1, "trait": 0},
}
_OWN_WORDS = 4


def _shuffled(lines: Iterable[str], seed: str) -> list[str]:
    """The same order for the same message, on any machine."""
    return sorted(lines, key=lambda line: hashlib.sha256(f"{seed}{line}".encode()).digest())


def _closeness(line: str) -> int:
    return max((_CLOSENESS[slot] for slot in _SLOT.findall(line)), default=0)


def _echoes(opening: str, closing: str) -> bool:
    """Whether the two would use the same word, which reads as saying one thing twice."""
    return not set(_STEM.findall(opening.lower())).isdisjoint(_STEM.findall(closing.lower()))


def _openings(lines: list[str]) -> list[str]:
    """The closest first, and one of each kind before a second, so that alternatives differ."""
    kinds: dict[int, list[str]] = {}
    for line in sorted(lines, key=_closeness, reverse=True):
        kinds.setdefault(_closeness(line), []).append(line)
    # The message's own words are repeated once at most.
    rest = (kind[1:] for closeness, kind in kinds.items() if closeness < _OWN_WORDS)
    return [*(kind[0] for kind in kinds.values()), *chain.from_iterable(rest)]


def compose(
    move: str, gist: Gist, language: Language, *, seed: str, count: int, fits: Callable[[str], bool]
) -> list[str]:
    """Up to `count` wordings that fit, best first. No sentence stands in two of them."""
    book = phrasebook(language).moves[move]

    def usable(lines: Iterable[str]) -> list[str]:
        filled = (line for line in lines if gist.slots.keys() >= set(_SLOT.findall(line)))
        return _shuffled(filled, seed)

    themed = [theme.closings.get(move, ()) for theme in gist.themes.get(move, ()) if theme]
    apt, general = list(chain.from_iterable(map(usable, themed))), usable(book["closings"])
    wordings: list[str] = []
    used: set[str] = set()
    for line in _openings(usable(book["openings"])):
        opening = line.format_map(gist.slots)
        if not fits(opening):
            continue
        wordings.append(opening)
        # Under a tight limit, an opening stands alone.
        for closing in (*apt, *sorted(general, key=partial(_echoes, line))):
            both = f"{opening} {closing.format_map(gist.slots)}"
            if closing not in used and fits(both):
                used.add(closing)
                wordings[-1] = both
                break
        if len(wordings) == count:
            break
    return wordings
