"""The checks that an indicator must pass to enter an index."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from enum import StrEnum

from evenhand.slant.indicator import Indicator
from evenhand.slant.records import LEANINGS


class Drop(StrEnum):
    """Why an indicator was left out, worded to follow a count."""

    TOO_LONG = "too long"
    REPEATED = "repeated"
    CONFLICTING = "given with conflicting labels"
    UNCHECKED = "with no usable answer when asked backwards"
    OTHER_LABEL = "given another label when asked backwards"
    UNSURE = "of low confidence"
    CLUSTERED = "merged by clustering"


def same_words(text: str) -> str:
    """Equal for texts that differ only in case, spacing or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).rstrip(". ")


def label_speller() -> Callable[[str], str]:
    """Spells each label as it first came, so that "Labour" and "LABOUR" are one."""
    spellings = {leaning: leaning for leaning in LEANINGS}
    return lambda label: spellings.setdefault(same_words(label), " ".join(label.split()))


def without_conflicts(indicators: Iterable[Indicator], dropped: Counter[Drop]) -> list[Indicator]:
    """The first of each text, unless the text came with more than one label."""
    by_text = defaultdict(list)
    for indicator in indicators:
        by_text[same_words(indicator.text)].append(indicator)
    kept = []
    for same in by_text.values():
        if len({indicator.label for indicator in same}) > 1:
            dropped[Drop.CONFLICTING] += len(same)
        else:
            dropped[Drop.REPEATED] += len(same) - 1
            kept.append(same[0])
    return kept


def confident(
    indicators: Iterable[Indicator], dropped: Counter[Drop], *, least: float
) -> list[Indicator]:
    """An indicator that was never scored is kept."""
    kept = []
    for indicator in indicators:
        if indicator.confidence is None or indicator.confidence >= least:
            kept.append(indicator)
        else:
            dropped[Drop.UNSURE] += 1
    return kept
