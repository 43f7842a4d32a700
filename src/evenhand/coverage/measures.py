"""What is compared. Each measure is one count over another, both summed over documents."""

import math
from dataclasses import dataclass, replace

from evenhand.settings.style import BIAS_TYPES
from evenhand.stereotypes.injustices import KINDS


@dataclass(frozen=True, slots=True)
class Measure:
    # Also the name of the count above the line.
    name: str
    label: str
    unit: str
    # The count below the line.
    per: str
    scale: float = 100.0
    least: float = 0.0
    most: float = 100.0


_WORDS, _SENTENCES, _MEAN = "per 100 words", "per 100 sentences", "mean, −1 to +1"

LOADED_WORDS = Measure("loaded-words", "Loaded words", _WORDS, "words")
LOADED_SENTENCES = Measure("loaded-sentences", "Loaded sentences", _SENTENCES, "sentences")
SENTIMENT = Measure("sentiment", "Sentiment", _MEAN, "sentences-with-sentiment", 1, -1, 1)
# One sentence can hold several, so these rates have no ceiling.
INJUSTICES = Measure("injustices", "Injustices", _SENTENCES, "sentences-screened", most=math.inf)
SLANT = Measure("slant", "Slant", "mean, −1 left to +1 right", "slant-verdicts", 1, -1, 1)

MEASURES = (
    LOADED_WORDS,
    LOADED_SENTENCES,
    SENTIMENT,
    Measure("stereotypes", "Stereotypes", _SENTENCES, "sentences-screened"),
    INJUSTICES,
    *(
        replace(INJUSTICES, name=f"injustice:{kind}", label=f"{kind.title()} injustices")
        for kind in KINDS
    ),
    SLANT,
    Measure("quoted-loaded-words", "Quoted loaded words", "per 100 quoted words", "quoted-words"),
    Measure("quoted-stereotypes", "Quoted stereotypes", _SENTENCES, "sentences-screened"),
    *(Measure(f"type:{kind}", f"Type ‘{kind}’", _WORDS, "words") for kind in BIAS_TYPES),
)
BY_NAME = {measure.name: measure for measure in MEASURES}

# Each document has one row of these.
COUNTS = (*dict.fromkeys(measure.per for measure in MEASURES), *BY_NAME)
PLACE = {name: place for place, name in enumerate(COUNTS)}
