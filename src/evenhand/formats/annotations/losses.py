"""The count of what a conversion left out or had to change."""

from collections import Counter


class Losses:
    """Counts by a description in the plural, such as "ratings left out"."""

    def __init__(self) -> None:
        self.counts = Counter[str]()

    def add(self, what: str, count: int = 1) -> None:
        if count:
            self.counts[what] += count

    def lines(self) -> list[str]:
        return [f"{what}: {count:,}" for what, count in self.counts.items()]

    def __bool__(self) -> bool:
        return bool(self.counts)
