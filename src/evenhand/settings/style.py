"""A newsroom's house style."""

from dataclasses import dataclass
from typing import Literal, get_args

Sensitivity = Literal["low", "normal", "high"]
SENSITIVITIES: tuple[Sensitivity, ...] = get_args(Sensitivity)

# In the order in which they explain a word best.
BIAS_TYPES = (
    "factive",
    "assertive",
    "hedge",
    "implicative",
    "entailment",
    "report-verb",
    "strong-subjective",
    "weak-subjective",
    "negative",
    "positive",
    "regular",
)


@dataclass(frozen=True)
class FlaggedPhrase:
    phrase: str
    # Empty deletes the phrase; None offers nothing.
    replacement: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class CatalogueEntry:
    """A documented stereotype."""

    group: str
    statement: str
    concept: str
    harm: str = ""
    # Words with which a text typically calls on it.
    cues: str = ""
    # Further words that name the group, for a group that Evenhand does not know.
    terms: tuple[str, ...] = ()


@dataclass(frozen=True)
class HouseStyle:
    sensitivity: Sensitivity = "normal"
    allow: tuple[str, ...] = ()
    flag: tuple[FlaggedPhrase, ...] = ()
    ignore_types: frozenset[str] = frozenset()
    stereotypes: tuple[CatalogueEntry, ...] = ()
