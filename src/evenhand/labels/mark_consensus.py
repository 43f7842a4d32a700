"""Consensus on spans and on sets of labels: what more than half of an item's annotators marked.

Each label is voted on by itself, and for spans at each character, so the results may overlap.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from evenhand.labels.arrays import Floats
from evenhand.labels.consensus_records import AgreedMark, ItemLabel
from evenhand.labels.marks import Mark, Marks
from evenhand.labels.records import Label

_HALF = 0.5
_NOTHING = "none"

# An annotator's share of an item's votes, with their marks.
Vote = tuple[float, Iterable[Mark]]


def vote_on_marks(
    marks: Marks, spellings: Mapping[Label, Label], annotators: Sequence[str], weights: Floats
) -> tuple[ItemLabel, ...]:
    weight = dict(zip(annotators, weights.tolist(), strict=True))
    sheets: dict[str, list[Vote]] = {}
    for (item, annotator), sheet in marks.found.items():
        sheets.setdefault(item, []).extend(
            [(weight[annotator], sheet)] if weight[annotator] else []
        )

    results = []
    for item, counted in sheets.items():
        total = sum(one for one, _ in counted)
        votes = [(one / total, sheet) for one, sheet in counted]
        found = _spans(votes, marks.texts.get(item)) if marks.are_spans else _labels(votes)
        named = [replace(mark, label=spellings.get(mark.label, mark.label)) for mark in found]
        named.sort(key=lambda mark: (mark.start or 0, mark.end or 0, str(mark.label)))
        agreed = tuple(mark for mark in named if mark.share > _HALF)
        tied = tuple(mark for mark in named if mark.share == _HALF)
        label = ("|".join(map(_name, agreed)) or _NOTHING) if agreed or not tied else None
        results.append(
            ItemLabel(item, label if votes else None, len(votes), marks=agreed, tied_marks=tied)
        )
    return tuple(results)


def _name(mark: AgreedMark) -> str:
    return str(mark.label) if mark.start is None else f"{mark.label} {mark.start}-{mark.end}"


def _rounded(share: float) -> float:
    """So that the order of a sum cannot break a tie."""
    return round(share, 9)


def _labels(votes: list[Vote]) -> Iterator[AgreedMark]:
    shares: dict[Label, float] = {}
    for share, sheet in votes:
        for mark in sheet:
            shares[mark.label] = shares.get(mark.label, 0.0) + share
    return (AgreedMark(label, _rounded(share)) for label, share in shares.items())


def _spans(votes: list[Vote], text: str | None) -> Iterator[AgreedMark]:
    # For each label and offset, how the votes for being inside a span change there, and the votes
    # of those who end one span and start the next.
    steps: dict[Label, dict[int, float]] = {}
    cuts = defaultdict[tuple[Label, int], float](float)
    for share, sheet in votes:
        reached: dict[Label, int] = {}
        for label, start, end in sorted(
            ((mark.label, mark.start or 0, mark.end or 0) for mark in sheet), key=lambda m: m[1:]
        ):
            if reached.get(label) == start:
                cuts[label, start] += share
            # Somebody's overlapping spans give a character one vote.
            start = max(start, reached.get(label, 0))
            if start < end:
                step = steps.setdefault(label, {})
                step[start], step[end] = step.get(start, 0) + share, step.get(end, 0) - share
                reached[label] = end

    for label, step in steps.items():
        runs: list[tuple[int, int, float]] = []
        inside = 0.0
        for start, end in pairwise(sorted(step)):
            inside += step[start]
            if (share := _rounded(inside)) < _HALF:
                continue
            goes_on = runs and runs[-1][1] == start and (runs[-1][2] > _HALF) == (share > _HALF)
            if goes_on and _rounded(cuts[label, start] / inside) <= _HALF:
                runs[-1] = (runs[-1][0], end, min(runs[-1][2], share))
            else:
                runs.append((start, end, share))
        yield from filter(None, (_trimmed(label, *run, text) for run in runs))


def _trimmed(
    label: Label, start: int, end: int, share: float, text: str | None
) -> AgreedMark | None:
    if text is None:
        return AgreedMark(label, share, start, end)
    words = text[start:end].strip()
    start = text.index(words, start)
    return AgreedMark(label, share, start, start + len(words), words) if words else None
