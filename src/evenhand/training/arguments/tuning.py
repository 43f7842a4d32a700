"""Chooses decoding settings and thresholds from messages that the scoring model never saw."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evenhand.arguments.corrections import Corrections
from evenhand.arguments.decoding import Decoding, decode
from evenhand.arguments.records import PARTS, PREMISES, SIGNALS
from evenhand.arguments.scores import Scores
from evenhand.arguments.triage import TO_REPORT
from evenhand.training.arguments.message import Message
from evenhand.training.arguments.scoring import MEASURES, Pair, marked_words, score

HeldOut = tuple[Message, Scores]

# A false accusation costs more than a miss.
FALSE_ALARM_COST = 2.0
MOST_FALSE_ALARMS = 0.05

_THRESHOLDS = (0.04, 0.08, 0.15, 0.3, 0.5)
_BONUSES = (-0.5, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0)
_CLAIM = ("collective", "property")
# Each setting in turn: its candidates, and the measures that it answers for.
_SEARCH: dict[str, tuple[Sequence[float], Sequence[str]]] = {
    "switch_inside_clause": ((2.0, 3.0, 5.0, 8.0), PREMISES),
    "switch_at_break": ((0.5, 1.5, 3.0), PREMISES),
    "conclusion_bonus": ((0.0, 0.5, 1.0, 1.5), PREMISES),
    "justification_bonus": ((0.0, 0.5, 1.0), PREMISES),
    # A message that is found to make no argument loses every part.
    "argumentative_floor": ((0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8), MEASURES),
    "property_threshold": (_THRESHOLDS, _CLAIM),
    "collective_threshold": (_THRESHOLDS, _CLAIM),
    "property_floor": ((0.01, 0.02, 0.05, 0.1, 0.2), _CLAIM),
    "pivot_threshold": (_THRESHOLDS, ("pivot",)),
    "pivot_floor": ((0.03, 0.06, 0.1, 0.15, 0.2, 0.3), ("pivot",)),
    **{
        f"{premise}_{kind}_bonus": (_BONUSES, (f"{premise}_type",))
        for premise in PREMISES
        for kind in ("value", "policy")
    },
}


def decoded(held_out: Sequence[HeldOut], decoding: Decoding) -> list[Pair]:
    return [(m, decode(m.text, scores, decoding, Corrections())) for m, scores in held_out]


def _outcomes(name: str, pairs: Sequence[Pair]) -> list[tuple[float | None, float]]:
    """Each raw confidence, with how right the answer was."""
    if name in PARTS:
        return [
            (
                piece.confidence,
                marked_words(m.text, m.parts[name])[marked_words(m.text, [piece])].mean(),
            )
            for m, found in pairs
            for piece in found.components[name]
        ]
    premise = name.removesuffix("_type")
    return [
        (found.confidence[name], m.types[premise] == getattr(found, name))
        for m, found in pairs
        if found.argumentative and premise in m.types
    ]


def _calibrated(held_out: Sequence[HeldOut], decoding: Decoding) -> Decoding:
    pairs = decoded(held_out, decoding)
    outcomes = {name: _outcomes(name, pairs) for name in MEASURES[1:]}
    outcomes["argumentative"] = [(s.argumentative, bool(m.argumentative)) for m, s in held_out]
    lines = {}
    for name, rows in outcomes.items():
        if len({confidence for confidence, _ in rows}) > 1:
            raw, right = np.array(rows, float).T
            slope, intercept = np.polyfit(raw, right, 1)
            lines[name] = (round(float(intercept), 3), round(float(slope), 3))
    return replace(decoding, calibration=lines)


def choose_decoding(held_out: Sequence[HeldOut]) -> Decoding:
    decoding = Decoding()
    for setting, (candidates, measures) in _SEARCH.items():
        tried = [replace(decoding, **{setting: value}) for value in candidates]  # type: ignore[arg-type]
        results = (decoded(held_out, each) for each in tried)
        totals = [sum(score(measure, pairs) for measure in measures) for pairs in results]
        decoding = tried[int(np.argmax(totals))]
    return _calibrated(held_out, decoding)


def choose_thresholds(held_out: Sequence[HeldOut]) -> dict[str, float]:
    """Each source of messages has an equal say, so that the largest does not decide."""
    candidates = np.arange(0.3, 0.91, 0.05).round(2)
    thresholds: dict[str, float] = {}
    for at, signal in enumerate(SIGNALS):
        if signal in TO_REPORT:
            # Too few are held out to choose by, so they are reported when likelier than not.
            thresholds[signal] = 0.5
            continue
        passing: dict[tuple[bool, str], list[float]] = {}
        for message, scores in held_out:
            if (label := message.signals.get(signal)) is not None and not 0.1 < label < 0.8:
                passing.setdefault((label > 0.5, message.source), []).append(scores.signals[at])
        rates = [
            np.mean(
                [
                    (np.array(chances)[:, None] >= candidates).mean(axis=0)
                    for (true, _), chances in passing.items()
                    if true == wanted and len(chances) >= 20
                ]
                or [np.zeros(len(candidates))],
                axis=0,
            )
            for wanted in (True, False)
        ]
        gains = rates[0] - FALSE_ALARM_COST * rates[1]
        gains[rates[1] > max(MOST_FALSE_ALARMS, rates[1].min())] = -np.inf
        thresholds[signal] = float(candidates[np.argmax(gains)])
    return thresholds
