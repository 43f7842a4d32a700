"""Says in plain words why a finding is loaded, and what to read about it."""

from collections.abc import Sequence

from evenhand.text.source import Source
from evenhand.wording.finding import Match
from evenhand.wording.lexicon import Lexicon

_LINGUISTICS = Source(
    "Recasens and others (2013), Linguistic Models for Analyzing and Detecting Biased Language",
    "https://aclanthology.org/P13-1162/",
)
_EDITS = Source(
    "Pryzant and others (2020), Automatically Neutralizing Subjective Bias in Text",
    "https://arxiv.org/abs/1911.09709",
)
_WORDS_TO_WATCH = Source(
    "Wikipedia's Manual of Style, Words to watch",
    "https://en.wikipedia.org/wiki/Wikipedia:Manual_of_Style/Words_to_watch",
)

_REASONS = {
    "factive": "presents what follows as true",
    "assertive": "signals how far the statement should be believed",
    "hedge": "casts doubt without giving a ground for it",
    "implicative": "implies an effort, a duty or an outcome that the sentence does not report",
    "entailment": "says more than the plain act, and leaves the rest unargued",
    "report-verb": "colours how something was said, as well as reporting it",
    "strong-subjective": "passes the writer's {judgement} off as description",
    "weak-subjective": "can carry the writer's {judgement} as well as the facts",
    "negative": "casts what it describes in a bad light",
    "positive": "casts what it describes in a good light",
    "regular": "is in none of the lists, but reads here like wording that editors query",
}


def _judgement(types: Sequence[str]) -> str:
    if ("negative" in types) == ("positive" in types):
        return "judgement"
    return "disapproval" if "negative" in types else "approval"


def types_of(matches: Sequence[Match]) -> tuple[str, ...]:
    return tuple(match.list for match in matches) or ("regular",)


def reason_for(words: str, matches: Sequence[Match], lexicon: Lexicon) -> str:
    """A note written for the entry itself says more than its list's reason, so it comes first."""
    types = types_of(matches)
    noted = (lexicon.note(match) for match in matches if match.how in ("word", "lemma"))
    reason = next(filter(None, noted), _REASONS[types[0]].format(judgement=_judgement(types)))
    if matches and matches[0].how == "meaning":
        return f"'{words}' is close in meaning to '{matches[0].term}', which {reason}."
    return f"'{words}' {reason}."


def reading_for(types: Sequence[str]) -> tuple[Source, ...]:
    if types[0] in ("implicative", "entailment"):
        return (_LINGUISTICS, _EDITS)
    return (_WORDS_TO_WATCH, _EDITS if types[0] == "regular" else _LINGUISTICS)
