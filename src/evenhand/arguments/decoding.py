"""Turns chances into an argument that obeys the scheme. Each part is settled before the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from evenhand.arguments.corrections import Corrections
from evenhand.arguments.cues import Mask, mask_of
from evenhand.arguments.paths import NEVER, best_run, both_premises, runs_of, switch_costs
from evenhand.arguments.records import (
    PREMISE_TYPES,
    PREMISES,
    Argument,
    Components,
    Piece,
    PremiseType,
)
from evenhand.arguments.scores import Scores
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import softmax

Pieces = tuple[Piece, ...]

_CANNOT_OPEN = frozenset(".,;:!?…)]-–—|/")
_CANNOT_CLOSE = frozenset(".,;:…([-–—|/")


@dataclass(frozen=True)
class Decoding:
    """Chosen by cross-validation. A part with less raw confidence than its floor is left out."""

    argumentative_floor: float = 0.5
    switch_inside_clause: float = 3.0
    switch_at_break: float = 1.5
    justification_bonus: float = 0.0
    conclusion_bonus: float = 0.0
    property_threshold: float = 0.15
    collective_threshold: float = 0.15
    property_floor: float = 0.02
    pivot_threshold: float = 0.15
    pivot_floor: float = 0.1
    conclusion_value_bonus: float = 0.0
    conclusion_policy_bonus: float = 0.0
    justification_value_bonus: float = 0.0
    justification_policy_bonus: float = 0.0
    # Intercept and slope from raw confidence to the share that proved right.
    calibration: Mapping[str, tuple[float, float]] = field(default_factory=dict)

    def confidence(self, name: str, raw: float) -> float:
        intercept, slope = self.calibration.get(name, (0.0, 1.0))
        return round(min(0.99, max(0.01, intercept + slope * raw)), 3)


def _says_something(premise: Pieces) -> bool:
    """A lone "I" or "so" is only what the path took to have a second premise."""
    given = any(piece.confidence is None for piece in premise)
    return given or sum(letter.isalnum() for piece in premise for letter in piece.text) > 3


class _Decoder:
    def __init__(self, text: str, scores: Scores, decoding: Decoding, given: Corrections) -> None:
        self.text, self.scores, self.decoding, self.given = text, scores, decoding, given
        self.words = scores.words
        self.wordy = np.array([word.kind not in ("link", "handle") for word in self.words])

    def mask(self, pieces: Pieces) -> Mask:
        return mask_of(self.words, pieces)

    def _is_trimmed(self, at: int, marks: frozenset[str]) -> bool:
        word = self.words[at]
        return word.kind == "link" or (word.kind == "mark" and word.form[-1] in marks)

    def pieces(self, part: str, mask: Mask, chances: Floats) -> Pieces:
        pieces = []
        for run in runs_of(mask):
            while run and self._is_trimmed(run[0], _CANNOT_OPEN):
                run = run[1:]
            while run and self._is_trimmed(run[-1], _CANNOT_CLOSE):
                run = run[:-1]
            if any(self.words[at].kind != "mark" for at in run):
                start, end = self.words[run[0]].start, self.words[run[-1]].end
                confidence = self.decoding.confidence(part, float(chances[run].mean()))
                pieces.append(Piece(start, end, self.text[start:end], confidence))
        return tuple(pieces)

    def premises(self) -> tuple[Pieces, Pieces]:
        given, decoding, chances = self.given.parts, self.decoding, self.scores.premises
        if all(premise in given for premise in PREMISES):
            return given["justification"], given["conclusion"]
        bonuses = [0, decoding.justification_bonus, decoding.conclusion_bonus]
        gains = np.log(chances + 1e-4) + np.array(bonuses, "f4")
        costs = switch_costs(self.words, decoding.switch_inside_clause, decoding.switch_at_break)
        for label, premise in enumerate(PREMISES, 1):
            if premise in given:
                mask = self.mask(given[premise])
                gains[mask] = NEVER
                gains[:, label] = np.where(mask, 0, NEVER)
                for run in runs_of(mask):
                    for edge in {run.start, run.stop} - {len(costs)}:
                        costs[edge] = 0
        labels = both_premises(self.words, gains, costs)
        if labels is None:
            return (), ()
        justification, conclusion = (
            given.get(premise) or self.pieces(premise, labels == label, chances[:, label])
            for label, premise in enumerate(PREMISES, 1)
        )
        if not (_says_something(justification) and _says_something(conclusion)):
            return (), ()
        return justification, conclusion

    def claim(self) -> tuple[Pieces, Pieces]:
        """The collective and its property. The scheme has both or neither."""
        given, decoding, scores = self.given.parts, self.decoding, self.scores
        chosen = [given[part] for part in ("collective", "property") if part in given]
        if not all(chosen):
            return given.get("collective", ()), given.get("property", ())
        chance = 1.0 if chosen else scores.has_property
        pinned = best_run(scores.property, self.wordy, decoding.property_threshold)
        if "property" in given:
            pinned = self.mask(given["property"])
        named = scores.collective(pinned)
        group = best_run(named, self.wordy, decoding.collective_threshold)
        if not chosen:
            raw = (scores.property[pinned].mean() + named[group].mean()) / 2 if group.any() else 0
            if chance * raw < decoding.property_floor:
                return (), ()
        found = (
            given.get("collective") or self.pieces("collective", group, chance * named),
            given.get("property") or self.pieces("property", pinned, chance * scores.property),
        )
        return found if chosen or all(found) else ((), ())

    def pivot(self, justification: Mask, conclusion: Mask) -> Pieces:
        if "pivot" in self.given.parts:
            return self.given.parts["pivot"]
        chance, chances = self.scores.pivot(justification, conclusion)
        halves = [
            best_run(chances, premise & self.wordy, self.decoding.pivot_threshold)
            for premise in (justification, conclusion & ~justification)
        ]
        found = [self.pieces("pivot", half, chance * chances) for half in halves]
        if not all(found):
            return ()
        if chance * np.mean([chances[half].mean() for half in halves]) < self.decoding.pivot_floor:
            return ()
        return tuple(sorted((*found[0], *found[1]), key=lambda piece: piece.start))

    def premise_type(self, premise: str, mask: Mask) -> tuple[PremiseType, float]:
        bonuses = [getattr(self.decoding, f"{premise}_{kind}_bonus", 0) for kind in PREMISE_TYPES]
        chances = softmax(self.scores.premise_type(premise, mask) + np.array(bonuses, "f4"))
        confidence = self.decoding.confidence(f"{premise}_type", float(chances.max()))
        return PREMISE_TYPES[chances.argmax()], confidence

    def argues(self) -> tuple[bool, dict[str, float]]:
        marked = [bool(self.given.parts[p]) for p in PREMISES if p in self.given.parts]
        if self.given.argumentative is not None:
            return self.given.argumentative, {}
        if marked:
            return all(marked), {}
        chance = self.scores.argumentative
        argues = chance >= self.decoding.argumentative_floor
        confidence = self.decoding.confidence("argumentative", chance)
        return argues, {"argumentative": confidence if argues else round(1 - confidence, 3)}


def decode(text: str, scores: Scores, decoding: Decoding, given: Corrections) -> Argument:
    decoder = _Decoder(text, scores, decoding, given)
    argues, confidence = decoder.argues()
    justification, conclusion = decoder.premises() if argues else ((), ())
    if not (justification and conclusion):
        kept = Components(**given.parts)
        return Argument(components=kept, confidence={} if argues else confidence)
    masks = decoder.mask(justification), decoder.mask(conclusion)
    types = dict(given.types)
    for premise, mask in zip(PREMISES, masks, strict=True):
        if premise not in types:
            types[premise], confidence[f"{premise}_type"] = decoder.premise_type(premise, mask)
    components = Components(justification, conclusion, *decoder.claim(), decoder.pivot(*masks))
    return Argument(True, components, types["justification"], types["conclusion"], confidence)
