"""Triages a message and takes its argument apart, in one encoder pass."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from threading import Lock

import numpy as np

from evenhand.arguments.corrections import Corrections
from evenhand.arguments.cues import mask_of
from evenhand.arguments.decoding import Decoding, decode
from evenhand.arguments.languages import language_of
from evenhand.arguments.records import SIGNALS, Analysis, Argument, Language
from evenhand.arguments.scores import Scores
from evenhand.arguments.triage import NOT_JUDGED, triage
from evenhand.arguments.words import Word, words_of
from evenhand.inference.message_encoder import MessageEncoder
from evenhand.inference.shipped import Head

HEAD = "argument"
# A little above the longest messages in training.
MOST_PIECES = 200

_NO_WORDS = "There are no words to judge."
_OTHER_LANGUAGE = (
    "This message was not judged: it looks like neither English nor Spanish. "
    "If it is one of them, name its language."
)
_LONG = (
    "This message is long. All of it was triaged, but an argument was looked for only from "
    "character {start} to {end}."
)


@dataclass(frozen=True)
class _Tagger:
    encoder: MessageEncoder
    head: Head
    decoding: Decoding

    def stretches(self, words: Sequence[Word]) -> Iterator[Sequence[Word]]:
        """As many words as the encoder takes at once, cut at a sentence's end if there is one."""
        first = size = 0
        ends: list[tuple[int, int]] = []
        for at, word in enumerate(words):
            size += len(self.encoder.cutter.pieces(word.form))
            if size > MOST_PIECES:
                late = [end for end in ends if end[1] > MOST_PIECES / 2]
                cut, used = late[-1] if late else (at + 1, size)
                yield words[first:cut]
                first, size, ends = cut, size - used, []
            elif word.kind == "mark" and word.form[-1] in ".!?":
                ends.append((at + 1, size))
        if first < len(words):
            yield words[first:]

    def score(self, words: Sequence[Word]) -> Scores:
        return Scores.of(self.head, words, self.encoder.encode([word.form for word in words]))


def _claim_to_be_read(scores: Scores, given: Corrections) -> tuple[int, float]:
    """The stretch that holds the caller's parts comes first, and then the most hateful."""
    marked = mask_of(scores.words, [piece for part in given.parts.values() for piece in part])
    return int(marked.sum()), float(scores.signals[SIGNALS.index("hate")])


class ArgumentAnalysis:
    def __init__(self, encoder_for: Callable[[Language], MessageEncoder]) -> None:
        """`encoder_for` is called once a language, when a message first needs it."""
        self._encoder_for = encoder_for
        self._taggers: dict[Language, _Tagger] = {}
        self._loading = {"en": Lock(), "es": Lock()}

    def _tagger(self, language: Language) -> _Tagger:
        with self._loading[language]:
            if language not in self._taggers:
                encoder = self._encoder_for(language)
                head = encoder.built.weights.head(HEAD)
                self._taggers[language] = _Tagger(
                    encoder, head, Decoding(**head.settings["decoding"])
                )
            return self._taggers[language]

    def encoder(self, language: Language) -> MessageEncoder:
        return self._tagger(language).encoder

    def analyse(
        self, text: str, *, language: Language | None = None, corrections: Corrections | None = None
    ) -> Analysis:
        words, given = words_of(text), corrections or Corrections()
        if not any(word.kind in ("word", "hashtag") for word in words):
            return Analysis(None, NOT_JUDGED, Argument(), (_NO_WORDS,))
        if (language := language or language_of(words)) is None:
            return Analysis(None, NOT_JUDGED, Argument(), (_OTHER_LANGUAGE,))
        tagger = self._tagger(language)
        stretches = map(tagger.score, tagger.stretches(words))
        chosen = next(stretches)
        signals = chosen.signals
        for scores in stretches:
            signals = np.maximum(signals, scores.signals)
            chosen = max(chosen, scores, key=lambda each: _claim_to_be_read(each, given))
        read = _LONG.format(start=chosen.words[0].start, end=chosen.words[-1].end)
        return Analysis(
            language,
            triage(signals, tagger.head.settings["thresholds"]),
            decode(text, chosen, tagger.decoding, given),
            (read,) if len(chosen.words) < len(words) else (),
        )
