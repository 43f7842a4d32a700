"""A beam search for answers of the form `group: statement: concept`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.inference.generator_network import END, START
from evenhand.inference.runtime import Floats

BEAMS = 4
MOST_PIECES = 48

Fields = tuple[tuple[int, ...], ...]
# As `Decoding.step`.
Step = Callable[[Sequence[int], Sequence[int]], Floats]


@dataclass(frozen=True)
class _Beam:
    fields: Fields
    score: float
    last: int
    parent: int

    @property
    def is_at_concept(self) -> bool:
        return len(self.fields) == 3


def _extensions(beam: _Beam, row: int, chances: Floats, separator: int) -> Iterator[_Beam]:
    closing, misplaced = (END, separator) if beam.is_at_concept else (separator, END)
    allowed = chances.copy()
    allowed[[START, misplaced] if beam.fields[-1] else [START, misplaced, closing]] = -np.inf
    # The concept neither branches nor costs, so that beams compete on their statements alone.
    count = 1 if beam.is_at_concept else BEAMS
    for piece in np.argpartition(-allowed, count)[:count].tolist():
        if piece == closing:
            fields = beam.fields if beam.is_at_concept else (*beam.fields, ())
        else:
            fields = (*beam.fields[:-1], (*beam.fields[-1], piece))
        cost = 0.0 if beam.is_at_concept else float(allowed[piece])
        yield _Beam(fields, beam.score + cost, piece, row)


def search(step: Step, separator: int) -> list[Fields]:
    """Whole answers, the likeliest first. Each has three fields, and none of them is empty."""
    beams = [_Beam(((),), 0.0, START, 0)]
    finished: list[_Beam] = []
    for _ in range(MOST_PIECES):
        chances = step([beam.last for beam in beams], [beam.parent for beam in beams])
        extended = (
            longer
            for row, beam in enumerate(beams)
            for longer in _extensions(beam, row, chances[row], separator)
        )
        best = sorted(extended, key=_rank)[: BEAMS - len(finished)]
        finished += [beam for beam in best if beam.last == END]
        beams = [beam for beam in best if beam.last != END]
        if not beams:
            break
    return [beam.fields for beam in sorted(finished, key=_rank)]


def _rank(beam: _Beam) -> tuple[float, Fields]:
    return -beam.score, beam.fields
