"""The sentiment of a whole sentence, by VADER's rules."""

from functools import cache
from typing import Literal

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

Sentiment = Literal["negative", "neutral", "positive"]
SENTIMENTS: tuple[Sentiment, ...] = ("negative", "neutral", "positive")

# The cut that VADER's authors advise.
_NEUTRAL_WITHIN = 0.05


@cache
def _vader() -> SentimentIntensityAnalyzer:
    return SentimentIntensityAnalyzer()


def word_valences() -> dict[str, float]:
    """VADER's rated words, from -4 to 4."""
    valences: dict[str, float] = _vader().lexicon
    return valences


def sentence_sentiment(text: str) -> tuple[Sentiment, float]:
    """A label, and a score from -1 to 1."""
    score: float = _vader().polarity_scores(text.replace("’", "'"))["compound"]
    if abs(score) < _NEUTRAL_WITHIN:
        return "neutral", score
    return ("positive" if score > 0 else "negative"), score
