"""A statement of how an article is written, with the leaning that it points to."""

from dataclasses import dataclass

CATEGORIES = (
    "tone-and-language",
    "sources-and-citations",
    "coverage-and-balance",
    "agenda-and-framing",
    "examples-and-analogies",
)
LEAST_CONFIDENCE = 1
MOST_CONFIDENCE = 10
# In characters. The embedder reads little more than half as many.
LONGEST_TEXT = 2000


@dataclass(frozen=True, slots=True)
class Indicator:
    text: str
    category: str
    # Any name: left, center and right in the default set, perhaps parties in a user's own.
    label: str
    # How much its vote counts.
    weight: float = 1.0
    # How sure a chat model was, from 1 to 10, that the text points to the label.
    confidence: float | None = None
