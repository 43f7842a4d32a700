"""What the labels mean: which are allowed, and how they lie on a line."""

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from evenhand.errors import SettingsError
from evenhand.labels.records import Label
from evenhand.labels.table import plain, text_of

# What spreadsheets and statistics packages write for a missing value.
PLACEHOLDERS = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—", "_"})
# A comma before three digits may mark thousands, so that form stays a word and is reported.
_NUMBER = re.compile(r"[+-]?(?:\d{1,15}(?:\.\d*|,(?!\d{3}$)\d+)?|\.\d+)(?:e-\d+|e\+?0*\d)?")
_RANGE = re.compile(r"(-?[\d.]+)\s*(?:-|–|\.\.|:|to)\s*(-?\d[\d.]*)")
_YES = ("yes", "y", "true")
_NEGATION = re.compile(r"^(?:non|not|no|un)[\s_-]*")
_RARE_SHARE, _FEWEST_TO_TELL = 0.02, 6

ScaleOption = str | Sequence[Label] | None


@dataclass(frozen=True, slots=True)
class Scale:
    """Either a range of numbers, or a list of labels from lowest to highest."""

    low: float
    high: float
    listed: tuple[Label, ...] = ()

    def __contains__(self, label: Label) -> bool:
        if self.listed:
            return label in self.listed
        return not isinstance(label, str) and self.low <= label <= self.high

    def __str__(self) -> str:
        return ", ".join(map(str, self.listed)) or f"{self.low:g} to {self.high:g}"

    @property
    def has_words(self) -> bool:
        return any(isinstance(label, str) for label in self.listed)

    def position(self, label: Label) -> float:
        return self.listed.index(label) if self.has_words else float(label)


def is_missing(cell: object) -> bool:
    return not text_of(cell)


def parse_label(text: str) -> Label:
    """A number if the text is one. Otherwise the words, whatever their case and spacing."""
    folded = plain(text).replace("\u2212", "-")
    if not _NUMBER.fullmatch(folded):
        return folded
    number = float(folded.replace(",", "."))
    return int(number) if number.is_integer() else number


def parse_scale(given: ScaleOption) -> Scale | None:
    """From `1-10`, `low,mid,high` or a list of labels."""
    if given is None:
        return None
    if isinstance(given, str) and (match := _RANGE.fullmatch(given.strip())):
        low, high = parse_label(match[1]), parse_label(match[2])
        if not isinstance(low, str) and not isinstance(high, str) and low < high:
            return Scale(low, high)
    texts = map(text_of, given.split(",") if isinstance(given, str) else given)
    labels = tuple(map(parse_label, texts))
    if len(labels) < 2 or len(set(labels)) < len(labels) or "" in labels:
        raise SettingsError(
            f"the scale '{given}' cannot be read. Give a range such as 1-10, or each label once "
            "from lowest to highest, such as low,mid,high."
        )
    return scale_of(labels)


def scale_of(labels: Sequence[Label]) -> Scale:
    numbers = [label for label in labels if not isinstance(label, str)]
    if len(numbers) < len(labels):
        return Scale(0, len(labels) - 1, tuple(labels))
    return Scale(min(numbers), max(numbers), tuple(labels))


def infer_scale(labels: Sequence[Label]) -> Scale | None:
    """The range of numbers, or two words with the affirmative last. More words have no order."""
    words = [label for label in labels if isinstance(label, str)]
    if not words:
        return Scale(min(map(float, labels)), max(map(float, labels)))
    if len(words) > 2:
        return None
    return scale_of(sorted(words, key=lambda w: (w in _YES, _NEGATION.sub("", w) == w, w)))


def stray_numbers(uses: Counter[Label]) -> set[Label]:
    """Rare numbers that lie far from all the rest, or just past an end of 1 to 10 or 100."""
    numbers = sorted(label for label in +uses if not isinstance(label, str))
    reached = list(accumulate(uses[number] for number in numbers))
    if not numbers or reached[-1] < _FEWEST_TO_TELL:
        return set()
    rare = math.ceil(reached[-1] * _RARE_SHARE)
    first, last = bisect_right(reached, rare), bisect_left(reached, reached[-1] - rare)
    low, high = numbers[first], numbers[last]
    if low == high:
        return set()
    # The reach grows with each value that it takes in, so a long tail is kept.
    for value in numbers[last + 1 :]:
        if value - high < high - low + 2 and not (high in (10, 100) and value == numbers[-1]):
            high = value
    for value in reversed(numbers[:first]):
        if low - value < high - low + 2:
            low = value
    return {number for number in numbers if not low <= number <= high}
