"""Advises whether to reply to a message, report it, or leave it."""

from collections.abc import Mapping

from evenhand.arguments.records import SIGNALS, Advice, Signal, Triage
from evenhand.inference.runtime import Floats

TO_REPORT: tuple[Signal, ...] = ("threat", "private-details")
# These say what kind of hate it is, so they count only where there is hate.
_KINDS_OF_HATE = ("dehumanisation", "atrocity-denial")

NOT_JUDGED = Triage("no-hate-detected", (), {})


def triage(chances: Floats, thresholds: Mapping[str, float]) -> Triage:
    scores = {s: round(float(chance), 3) for s, chance in zip(SIGNALS, chances, strict=True)}
    passed = [signal for signal in SIGNALS if scores[signal] >= thresholds[signal]]
    signals = tuple(s for s in passed if "hate" in passed or s not in _KINDS_OF_HATE)
    advice: Advice = "reply" if signals else "no-hate-detected"
    return Triage("report" if any(s in TO_REPORT for s in signals) else advice, signals, scores)
