"""IndiTag's majority vote, corrected for how many indicators each label has."""

from collections import Counter
from collections.abc import Iterable, Sequence

from evenhand.inference.runtime import Floats
from evenhand.slant.index import IndicatorIndex, Match
from evenhand.slant.records import LEANINGS, UNCLEAR, Vote


class Ballot:
    def __init__(self, index: IndicatorIndex, top: int) -> None:
        self._index, self._top = index, top
        self._sizes = Counter(indicator.label for indicator in index.indicators)
        self.labels = LEANINGS if set(index.labels) <= set(LEANINGS) else index.labels

    def matches(self, vector: Floats) -> list[Match]:
        return self._index.search(vector, self._top)

    def shares(self, matches: Iterable[Match]) -> dict[str, float]:
        """Without the correction, the label with most indicators would nearly always win."""
        tally = dict.fromkeys(self.labels, 0.0)
        for match in matches:
            label = match.indicator.label
            tally[label] += match.indicator.weight / self._sizes[label]
        total = sum(tally.values())
        return {label: votes / total if total else 1 / len(tally) for label, votes in tally.items()}

    def vote(self, matches: Sequence[Sequence[Match]]) -> Vote:
        """The vote over every descriptor's matches. A tie has no winner."""
        shares = self.shares(match for found in matches for match in found)
        winners = [label for label, share in shares.items() if share > max(shares.values()) - 1e-9]
        return Vote(winners[0] if len(winners) == 1 else UNCLEAR, shares)
