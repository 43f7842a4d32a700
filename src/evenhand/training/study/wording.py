"""Fits the word and sentence heads to a study of loaded wording."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logit

from evenhand.arguments.records import Language
from evenhand.checker.models import LoadedModels
from evenhand.formats.annotations.records import Item, as_spans
from evenhand.inference.shipped import Head, ShippedWeights
from evenhand.language.english import is_foreign
from evenhand.language.reading import FEWEST_WORDS, Reading
from evenhand.settings.style import HouseStyle
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.span import Span, span_of
from evenhand.text.tokens import is_word, tokenize
from evenhand.training.arguments.scoring import word_counts
from evenhand.training.study.comparison import class_tally, share_tally, word_tally
from evenhand.training.study.refit import Rows, refit
from evenhand.training.study.task import Dial, Outcome, Settings, answers_of
from evenhand.wording.analysis import WordingAnalysis, WordingModels
from evenhand.wording.lexicon import Lexicon
from evenhand.wording.plainer import PlainerWords
from evenhand.wording.tagger import Tagger

FALSE_ALARMS = "false_alarms"

# In log odds. The nearest come first, and so win a tie.
_SHIFTS = (0.4, -0.4, 0.8, -0.8, 1.3, -1.3, 2.0, -2.0)


@dataclass(frozen=True)
class WordingCase:
    passage: Passage
    readings: Sequence[Reading]
    biased: bool
    # None if the annotators found it loaded, but agreed on no word.
    marks: Sequence[Span] | None


def _sentences(passage: Passage) -> Iterator[Span]:
    """Those that `check` judges."""
    for sentence in passage.sentences:
        words = [token.text for token in tokenize(sentence.text) if is_word(token.text)]
        if len(words) >= FEWEST_WORDS and not is_foreign(words):
            yield sentence


def _shifted(settings: Settings) -> list[Settings]:
    """The three sensitivities move together."""
    odds = {name: logit(value) for name, value in settings["thresholds"].items()}
    moved = ({k: round(float(expit(v + shift)), 3) for k, v in odds.items()} for shift in _SHIFTS)
    return [{**settings, "thresholds": thresholds} for thresholds in moved]


class WordingTask:
    language: Language = "en"
    measures: tuple[str, ...] = ("biased", "words", FALSE_ALARMS)
    dials: tuple[Dial, ...] = (Dial("word", _shifted, ("words",)),)

    def __init__(self, models: LoadedModels) -> None:
        self.shipped = models.weights
        self._models = WordingModels(models.reader, None, Lexicon(), PlainerWords())

    def objection(self, item: Item) -> str | None:
        if "biased" not in answers_of(item):
            return "with no consensus"
        if not any(_sentences(Passage(Document(item.text)))):
            return "too short to judge, or not in English"
        return None

    def read(self, item: Item) -> WordingCase:
        passage, answers = Passage(Document(item.text)), answers_of(item)
        readings = map(self._models.reader.read, _sentences(passage))
        # The middle layer's states are half of the memory, and only parsing needed them.
        slim = [replace(r, states=replace(r.states, middle=np.empty(0, "f4"))) for r in readings]
        loaded = [mark for mark in as_spans(answers.get("words", ())) if mark.label == "loaded"]
        marks = [span_of(item.text, *piece) for mark in loaded for piece in mark.pieces]
        if answers.get("biased") == "yes":
            return WordingCase(passage, slim, True, marks or None)
        return WordingCase(passage, slim, False, ())

    def _words(self, cases: Sequence[WordingCase]) -> Iterator[tuple[str, Rows]]:
        for case in cases:
            if case.marks is None:
                continue
            for reading in case.readings:
                at = [word.index for word in reading.words]
                scores = np.array(self._models.tagger.word_scores(reading))[at]
                logits = logit(scores.clip(1e-9, 1 - 1e-9))[:, None]
                labels = np.array([any(map(word.overlaps, case.marks)) for word in reading.words])
                yield "state", Rows(reading.states.last[at], logits, labels)

    def _verdicts(self, cases: Sequence[WordingCase]) -> Iterator[tuple[str, Rows]]:
        head = self.shipped.head("bias")
        for case in cases:
            # Of several sentences, only the marks tell which are the loaded ones.
            if case.marks is None and len(case.readings) > 1:
                continue
            for reading in case.readings:
                label = case.marks is None or any(map(reading.span.overlaps, case.marks))
                inputs = reading.states.sentence[None]
                yield "out", Rows(inputs, head.linear("out", inputs), np.array([label]))

    def fit(self, train: Sequence[WordingCase], dev: Sequence[WordingCase]) -> dict[str, Head]:
        return {
            name: refit(self.shipped.head(name), lessons(train), lessons(dev))
            for name, lessons in (("word", self._words), ("bias", self._verdicts))
        }

    def judge(self, weights: ShippedWeights) -> Callable[[WordingCase], Outcome]:
        models = copy(self._models)
        models.tagger = Tagger(weights, models.lexicon)
        analysis = WordingAnalysis(models, HouseStyle(), suggest=False)

        def outcome(case: WordingCase) -> Outcome:
            results = [analysis.analyse(case.passage, reading) for reading in case.readings]
            findings = [finding for result in results for finding in result.findings]
            bias = max((result.bias or 0.0 for result in results), default=0.0)
            top = max((r.top_word.score for r in results if r.top_word), default=0.0)
            tallies = {"biased": class_tally(case.biased, bias >= 0.5, (True, False))}
            if case.marks is not None:
                counts = word_counts(case.passage.document.text, case.marks, findings)
                tallies["words"] = word_tally(counts, is_marked=case.biased)
            if not case.biased:
                tallies[FALSE_ALARMS] = share_tally(bool(findings))
            return Outcome(tallies, {"biased": (bias, bias >= 0.5), "words": (top, bool(findings))})

        return outcome
