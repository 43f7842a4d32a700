"""Splits items three ways. Twins, and copies of one text, stay on one side."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.formats.annotations.records import Item
from evenhand.training.public_data import text_key

# An item with its twins and copies. Families are independent, and their items are not.
Family = tuple[Item, ...]

HELD_OUT_SHARE = 0.25
DEV_SHARE = 0.15


@dataclass(frozen=True)
class Parts:
    train: Sequence[Family]
    dev: Sequence[Family]
    held_out: Sequence[Family]


def families_of(items: Sequence[Item]) -> list[Family]:
    """In an order that looks random, and depends on nothing but the texts."""
    leaders: dict[str, str] = {}

    def leader(key: str) -> str:
        while (above := leaders.setdefault(key, key)) != key:
            leaders[key] = key = leaders[above]
        return key

    keys = [hashlib.sha256(text_key(item.text).encode()).hexdigest() for item in items]
    for key, item in zip(keys, items, strict=True):
        if item.pair:
            # A pair's name sorts after every digest, so a text always leads.
            first, second = sorted((leader(key), leader(f"pair {item.pair}")))
            leaders[second] = first
    families: dict[str, list[Item]] = {}
    for key, item in sorted(zip(keys, items, strict=True), key=lambda both: (both[0], both[1].id)):
        families.setdefault(leader(key), []).append(item)
    # The least of several digests is small, and would put twins first if it were not hashed again.
    order = sorted(families, key=lambda key: hashlib.sha256(key.encode()).digest())
    return [tuple(families[key]) for key in order]


def split(families: Sequence[Family]) -> Parts:
    held_out = round(HELD_OUT_SHARE * len(families))
    dev = held_out + round(DEV_SHARE * len(families))
    return Parts(families[dev:], families[held_out:dev], families[:held_out])
