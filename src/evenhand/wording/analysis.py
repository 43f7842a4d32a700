"""Finds, explains and rewords the loaded phrases of one sentence."""

from collections.abc import Sequence
from dataclasses import dataclass

from evenhand.inference.embedder import Embedder
from evenhand.language.reading import Reader, Reading
from evenhand.language.syntax import Token
from evenhand.settings.style import FlaggedPhrase, HouseStyle
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.wording.edits import edit_for, is_confined
from evenhand.wording.finding import Edit, Finding, Match
from evenhand.wording.house import HouseRules, house_wordings
from evenhand.wording.lexicon import Lexicon, Meanings
from evenhand.wording.phrases import loaded_phrases
from evenhand.wording.plainer import PlainerWords, is_british, is_protected
from evenhand.wording.reasons import reading_for, reason_for, types_of
from evenhand.wording.tagger import Tagger

# How much of a document is read to tell British spelling from American.
SPELLING_SAMPLE = 3000


@dataclass(frozen=True, slots=True)
class TopWord(Span):
    score: float


@dataclass(frozen=True)
class SentenceWording:
    bias: float | None
    top_word: TopWord | None
    findings: list[Finding]


class WordingModels:
    """What is slow to load and does not depend on settings."""

    def __init__(
        self, reader: Reader, embedder: Embedder | None, lexicon: Lexicon, plainer: PlainerWords
    ) -> None:
        """With no embedder, a word that no list holds is not explained by a near one."""
        self.reader = reader
        self.lexicon = lexicon
        self.meanings = Meanings(self.lexicon, embedder) if embedder else None
        self.tagger = Tagger(reader.encoder.built.weights, self.lexicon)
        self.plainer = plainer


class WordingAnalysis:
    def __init__(self, models: WordingModels, style: HouseStyle, *, suggest: bool) -> None:
        self._models = models
        self._style = style
        self._house = HouseRules(style)
        self._suggest = suggest
        self.threshold = models.tagger.threshold(style.sensitivity)
        # Asking for fewer findings must not let more loaded suggestions through.
        self._plain_below = min(self.threshold, models.tagger.threshold("normal"))

    def analyse(self, passage: Passage, reading: Reading) -> SentenceWording:
        scores = self._models.tagger.word_scores(reading)
        flagged = self._house.flagged(reading)
        findings = [self._finding(passage, reading, found, scores, rule) for found, rule in flagged]
        if reading.is_too_short:
            return SentenceWording(None, None, findings)

        top = max(reading.words, key=lambda token: scores[token.index])
        top_word = TopWord(top.start, top.end, top.text, round(scores[top.index], 4))
        settled = self._house.allowed(reading) | {t.index for found, _ in flagged for t in found}
        scores = [0.0 if index in settled else score for index, score in enumerate(scores)]
        for phrase in loaded_phrases(
            passage, reading, scores, self.threshold, self._models.lexicon
        ):
            phrase = self._models.plainer.widen(reading, phrase)
            span = passage.span(phrase[0].start, phrase[-1].end)
            if not any(span.overlaps(other) for other in findings):
                finding = self._finding(passage, reading, phrase, scores, None)
                if self._style.ignore_types.isdisjoint(finding.types):
                    findings.append(finding)
        findings.sort(key=lambda finding: finding.start)
        return SentenceWording(round(self._models.tagger.bias(reading), 4), top_word, findings)

    def _finding(
        self,
        passage: Passage,
        reading: Reading,
        phrase: Sequence[Token],
        scores: Sequence[float],
        rule: FlaggedPhrase | None,
    ) -> Finding:
        span = passage.span(phrase[0].start, phrase[-1].end)
        words = " ".join(passage.prose[span.start : span.end].split())
        score = max(scores[token.index] for token in phrase)
        loaded = [token for token in phrase if scores[token.index] >= score / 2]
        matches = self._models.lexicon.look_up(phrase, loaded, self._models.meanings)
        types = types_of(matches)
        reason = reason_for(words, matches, self._models.lexicon)
        if rule:
            reason = rule.reason or f"'{words}' is against house style."
            matches.insert(0, Match("house-style", rule.phrase, "house-style"))
        quoted = passage.is_quoted(span)
        edits = suggestions = None
        if self._suggest:
            edits = () if quoted else self._edits(passage, reading, phrase, rule)
            suggestions = tuple(edit.replacement for edit in edits if is_confined(edit, phrase))
        return Finding(
            span.start,
            span.end,
            span.text,
            score=1.0 if rule else round(score, 4),
            types=types,
            quoted=quoted,
            reason=reason,
            suggestions=suggestions,
            edits=edits,
            matches=tuple(matches),
            reading=reading_for(types),
            subject=None,
            location=passage.document.locate(span.start),
        )

    def _edits(
        self,
        passage: Passage,
        reading: Reading,
        phrase: Sequence[Token],
        rule: FlaggedPhrase | None,
    ) -> tuple[Edit, ...]:
        if rule:
            wordings = house_wordings(reading, phrase, rule)
        elif is_protected(reading, phrase):
            wordings = []
        else:
            british = is_british(passage.prose[:SPELLING_SAMPLE])
            wordings = self._models.plainer.wordings(reading, phrase, british=british)
        edits = (edit_for(passage, reading, phrase, words) for words in wordings)
        return tuple(edit for edit in edits if edit and (rule or self._is_plain(reading, edit)))

    def _is_plain(self, reading: Reading, edit: Edit) -> bool:
        """Reads the changed sentence, to see that the new words are not loaded in turn."""
        if not edit.replacement:
            return True
        sentence = reading.span
        before, after = (
            sentence.text[: edit.start - sentence.start],
            sentence.text[edit.end - sentence.start :],
        )
        text = before + edit.replacement + after
        again = self._models.reader.read(Span(0, len(text), text))
        new = again.within(Span(len(before), len(text) - len(after), edit.replacement))
        scores = self._models.tagger.word_scores(again)
        banned = {token.index for found, _ in self._house.flagged(again) for token in found}
        return all(scores[t.index] < self._plain_below and t.index not in banned for t in new)
