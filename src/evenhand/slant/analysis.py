"""The slant of one document: descriptors, their vote, and the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from evenhand.inference.embedder import Embedder
from evenhand.slant.bearing import sentences_bearing_out
from evenhand.slant.chatted import ChatDescriber
from evenhand.slant.classifier import Scores
from evenhand.slant.cleaning import CleanSentence, clean_sentences
from evenhand.slant.default_set import default_index
from evenhand.slant.descriptors import LocalDescriber, passage_at
from evenhand.slant.index import IndicatorIndex, Match
from evenhand.slant.records import (
    LEANINGS,
    UNCLEAR,
    CitedSentence,
    Descriptor,
    Doubt,
    MatchedIndicator,
    Observation,
    Slant,
    Vote,
)
from evenhand.slant.scope import is_us_politics
from evenhand.slant.verdict import Weighing
from evenhand.slant.vote import Ballot
from evenhand.slant.weights import load_weights, weights_folder
from evenhand.text.passage import Passage

FEWEST_WORDS = 60
CHAT_FAILED = "The chat endpoint gave no usable answer, so slant's descriptors are local ones."

# For a user's own indicators: how many descriptors vote, how like an indicator the best of them
# must be, and how far the winner's share must lead.
_MOST_OWN, _LEAST_LIKENESS, _LEAST_LEAD = 8, 0.3, 0.1


def _rounded(shares: Mapping[str, float]) -> dict[str, float]:
    return {label: round(share, 6) for label, share in shares.items()}


def _by_leaning(weighing: Weighing) -> dict[str, float]:
    return _rounded(dict(zip(LEANINGS, weighing.chances.tolist(), strict=True)))


def is_short(sentences: Sequence[CleanSentence]) -> bool:
    return sum(len(sentence.words) for sentence in sentences) < FEWEST_WORDS


class SlantAnalysis:
    """With a user's `index` the vote alone decides, since the classifier knows no other labels."""

    def __init__(
        self,
        embedder: Embedder,
        *,
        top: int,
        index: IndicatorIndex | None = None,
        asked: Sequence[str] = (),
        chat: ChatDescriber | None = None,
    ) -> None:
        self.weights = load_weights(weights_folder(embedder))
        self._embedder, self._top, self._index = embedder, top, index
        self._asked, self._chat = asked, chat
        # Many local descriptors are worded alike in every article.
        self._embed = lru_cache(maxsize=4096)(embedder.embed)

    @cached_property
    def _ballot(self) -> Ballot:
        index = default_index(self._embedder) if self._index is None else self._index
        return Ballot(index, self._top)

    def analyse(self, passage: Passage) -> tuple[Slant, list[str]]:
        """The slant, and any warnings."""
        sentences = clean_sentences(passage)
        warnings: list[str] = []
        if self._index is None:
            slant = self._by_verdict(passage, sentences, warnings)
        else:
            slant = self._by_vote(sentences, warnings)
        asked = [
            self._describe(self._bear_out(t, sentences, warnings), sentences) for t in self._asked
        ]
        return replace(slant, descriptors=(*slant.descriptors, *asked)), warnings

    def _by_verdict(
        self, passage: Passage, sentences: Sequence[CleanSentence], warnings: list[str]
    ) -> Slant:
        scores = Scores(self.weights.classifier, sentences)
        alone = Weighing(self.weights.calibration, scores)
        if is_short(sentences):
            return Slant(UNCLEAR, _by_leaning(alone), "too-short")
        if not is_us_politics(sentences):
            return Slant(UNCLEAR, _by_leaning(alone), "not-us-politics")

        seen = self._chatted(sentences, warnings)
        seen = seen or LocalDescriber(sentences, alone.effects).describe()
        descriptors, vote = self._hold_vote(seen, sentences)
        weighing = Weighing(self.weights.calibration, scores, [vote.shares[n] for n in LEANINGS])
        cited = weighing.cited()
        deletion = weighing.deletion(cited)
        chances, label = _by_leaning(weighing), LEANINGS[weighing.best]
        if chances[label] < self.weights.threshold or deletion.cited <= deletion.others:
            return Slant(UNCLEAR, chances, "weak-evidence", descriptors, vote)
        spans = ((sentences[at].span, round(float(weighing.effects[at]), 4)) for at in cited)
        evidence = tuple(
            CitedSentence(s.start, s.end, s.text, effect, passage.document.locate(s.start))
            for s, effect in spans
        )
        reliability = self.weights.reliability(chances[label])
        return Slant(label, chances, None, descriptors, vote, evidence, deletion, reliability)

    def _by_vote(self, sentences: Sequence[CleanSentence], warnings: list[str]) -> Slant:
        seen = self._chatted(sentences, warnings) or self._likest(sentences)
        descriptors, vote = self._hold_vote(seen, sentences)
        *_, second, first = [0.0, *sorted(vote.shares.values())]
        likeness = max((d.indicators[0].similarity for d in descriptors), default=0.0)
        doubt: Doubt | None = None
        if is_short(sentences):
            doubt = "too-short"
        elif likeness < _LEAST_LIKENESS or first - second < _LEAST_LEAD:
            doubt = "weak-evidence"
        return Slant(UNCLEAR if doubt else vote.label, vote.shares, doubt, descriptors, vote)

    def _likest(self, sentences: Sequence[CleanSentence]) -> list[Observation]:
        """The descriptors most like an indicator, since the classifier cannot say what weighs."""
        habits = LocalDescriber(sentences, np.zeros(len(sentences), np.float32)).habits()
        every = [*habits, *(passage_at(sentences, at) for at in range(len(sentences)))]
        likeness = {seen: self._matches(seen.text)[0].similarity for seen in every}
        best = sorted(every, key=lambda seen: -likeness[seen])[:_MOST_OWN]
        return [seen for seen in best if likeness[seen] >= _LEAST_LIKENESS] or best[:1]

    def _chatted(
        self, sentences: Sequence[CleanSentence], warnings: list[str]
    ) -> list[Observation]:
        if self._chat is None or is_short(sentences):
            return []
        if not (seen := self._chat.describe(sentences)):
            warnings.append(CHAT_FAILED)
        return seen or []

    def _bear_out(
        self, text: str, sentences: Sequence[CleanSentence], warnings: list[str]
    ) -> Observation:
        found = self._chat.bear_out(text, sentences) if self._chat else None
        if found is None:
            if self._chat:
                warnings.append(CHAT_FAILED)
            found = sentences_bearing_out(text, sentences, self._embed)
        return Observation(text, self._matches(text)[0].indicator.category, tuple(found), "reader")

    def _matches(self, text: str) -> list[Match]:
        return self._ballot.matches(self._embed(text))

    def _hold_vote(
        self, seen: Sequence[Observation], sentences: Sequence[CleanSentence]
    ) -> tuple[tuple[Descriptor, ...], Vote]:
        vote = self._ballot.vote([self._matches(one.text) for one in seen])
        descriptors = tuple(self._describe(one, sentences) for one in seen)
        return descriptors, Vote(vote.label, _rounded(vote.shares))

    def _describe(self, seen: Observation, sentences: Sequence[CleanSentence]) -> Descriptor:
        matches = self._matches(seen.text)
        return Descriptor(
            seen.text,
            seen.category,
            seen.source,
            tuple(sentences[at].span for at in sorted(seen.sentences)),
            _rounded(self._ballot.shares(matches)),
            tuple(
                MatchedIndicator(i.text, i.label, round(similarity, 4), i.weight)
                for i, similarity in ((match.indicator, match.similarity) for match in matches)
            ),
        )
