"""What an export can hold. Free of heavy imports, so that help is instant."""

from enum import StrEnum


class Contents(StrEnum):
    JUDGEMENTS = "judgements"
    CONSENSUS = "consensus"
    CONSENSUS_OF_ALL = "consensus-of-all"
    PEOPLE = "people"
    HISTORY = "history"
