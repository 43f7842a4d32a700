"""Chooses the strategies that suit a message."""

from dataclasses import dataclass

from evenhand.arguments.drafts import records
from evenhand.arguments.drafts.phrasebook import cue
from evenhand.arguments.drafts.records import Strategy
from evenhand.arguments.drafts.tidying import cue_words
from evenhand.arguments.records import Analysis, Argument, Language, Signal

# Asking for proof of such a claim does harm, so it is withheld well under triage's thresholds.
CAUTION = 0.1

# A property that is less likely than not is answered only if its words bear it out.
LIKELY = 0.5

_GRAVE: tuple[Signal, ...] = ("atrocity-denial", "dehumanisation")
_BY_TYPE = {
    "fact": records.ASK_FOR_SOURCES,
    "value": records.SHOW_OPINION,
    "policy": records.PROPOSE_OPPOSITE,
}


@dataclass(frozen=True)
class Plan:
    # Each strategy, with the phrasebook's move for it.
    moves: tuple[tuple[Strategy, str], ...]
    # Whether the message may dehumanise or deny an atrocity. It is then neither quoted nor queried.
    is_grave: bool


def _worded_gravely(text: str, language: Language) -> bool:
    words = cue_words(text)
    return any(
        cue(n, language).search(words) for n in ("dehumanising", "animal_likeness", "denial")
    )


def plan_for(text: str, analysis: Analysis, language: Language) -> Plan:
    triage, argument = analysis.triage, analysis.argument
    signal = next((signal for signal in _GRAVE if signal in triage.signals), None)
    is_likely = any(triage.scores.get(signal, 0) >= CAUTION for signal in _GRAVE)
    is_grave = bool(signal) or is_likely or _worded_gravely(text, language)
    moves = []
    if argument.argumentative:
        # The usual wordings grant that a claim might be true of someone.
        manner = "-firmly" if is_grave else ""
        moves.append((records.DENY_SUPPORT, f"deny-support{manner}"))
        parts = argument.components
        if parts.collective and parts.property and signal != "atrocity-denial":
            moves.append((records.BREAK_LINK, f"break-link{manner}"))
        if argument.justification_type and not is_grave:
            strategy = _BY_TYPE[argument.justification_type]
            moves.append((strategy, strategy.name))
    if is_grave:
        # Only what triage signalled is named, since a reply must not accuse on a suspicion.
        moves.append((records.ADDRESS_ONLOOKERS, signal or "address-onlookers"))
    else:
        moves.append((records.FREE, "free"))
    return Plan(tuple(moves), is_grave)


def without_doubtful_link(plan: Plan, argument: Argument) -> Plan:
    """B accuses the writer of generalising, which is wrong where no property was meant."""
    sure = [p.confidence is None or p.confidence >= LIKELY for p in argument.components.property]
    if plan.is_grave or any(sure):
        return plan
    return Plan(tuple(move for move in plan.moves if move[0].type != "B"), is_grave=False)
