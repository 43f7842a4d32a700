"""Runs the analyses over one sentence, handing each one's results to the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from evenhand.checker.models import LoadedModels
from evenhand.checker.report import Sentence
from evenhand.language.english import is_foreign
from evenhand.language.identities import Identities
from evenhand.language.reading import Reading, main_token
from evenhand.language.sentiment import sentence_sentiment
from evenhand.language.subjects import Subject, find_subjects, subject_of
from evenhand.settings.options import CheckOptions
from evenhand.stereotypes.candidates import Proposer
from evenhand.stereotypes.injustices import Evidence, LoadedPhrase, weigh
from evenhand.stereotypes.stereotype import Stereotype
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.wording.analysis import WordingAnalysis
from evenhand.wording.finding import Finding


@dataclass(frozen=True)
class CheckedSentence:
    sentence: Sentence
    findings: Sequence[Finding] = ()
    subjects: Sequence[Subject] = ()
    # For the start of a finding, the start of the subject that it is said of.
    said_of: dict[int, int] = field(default_factory=dict)
    stereotypes: Sequence[Stereotype] = ()
    evidence: Sequence[Evidence] = ()
    warnings: Sequence[str] = ()


class SentenceChecker:
    def __init__(
        self, models: LoadedModels, options: CheckOptions, proposers: Sequence[Proposer]
    ) -> None:
        # Injustices rest on loaded words, so those are found even when they are not reported.
        suggest = options.suggestions and "wording" in options.analyses
        self.wording = WordingAnalysis(models.wording, options.style, suggest=suggest)
        self._reader = models.reader
        own = options.style.stereotypes
        self._identities = Identities((e.group, e.terms) for e in own) if own else models.identities
        self._sentiment = models.weights.head("sentiment")
        self._kind = models.weights.head("kind")
        self._stereotypes = None
        if "stereotypes" in options.analyses:
            from evenhand.stereotypes.analysis import StereotypeAnalysis
            from evenhand.stereotypes.catalogue import Catalogue

            self._stereotypes = StereotypeAnalysis(
                models.weights.head("gate"),
                models.embedder,
                self._identities,
                Catalogue(models.embedder, self._identities, own),
                proposers=proposers,
                show_all=options.all_stereotypes,
            )

    def check_many(self, sentences: Sequence[tuple[Passage, Span]]) -> list[CheckedSentence]:
        readings = self._reader.read_many([prose for _, prose in sentences])
        return list(map(self._check, (passage for passage, _ in sentences), readings))

    def _check(self, passage: Passage, reading: Reading) -> CheckedSentence:
        prose = reading.span
        span = passage.span(prose.start, prose.end)
        place = (span.start, span.end, span.text)
        if is_foreign([word.text for word in reading.words]):
            return CheckedSentence(Sentence(*place, None, None, None, None, None, "not-english"))

        wording = self.wording.analyse(passage, reading)
        sentence = Sentence(
            *place,
            wording.bias,
            *sentence_sentiment(prose.text),
            reading.has_too_much_information,
            wording.top_word,
            "too-short" if reading.is_too_short else None,
        )
        groups = self._identities.mentions(reading)
        subjects = find_subjects(self._sentiment, passage, reading, groups)
        said_of = {
            finding.start: subject.start
            for finding in wording.findings
            if (subject := subject_of(reading, main_token(reading.within(finding)), subjects))
        }
        if self._stereotypes is None:
            return CheckedSentence(sentence, wording.findings, subjects, said_of)

        found = self._stereotypes.analyse(passage, reading, groups)
        if not found.stereotypes and (wider := self._stereotypes.context(passage, reading, groups)):
            both = self._reader.read(wider)
            found = self._stereotypes.analyse(passage, both, self._identities.mentions(both))
        evidence = self._evidence(passage, reading, wording.findings, found.stereotypes)
        return CheckedSentence(
            sentence,
            wording.findings,
            subjects,
            said_of,
            found.stereotypes,
            evidence,
            found.warnings,
        )

    def _evidence(
        self,
        passage: Passage,
        reading: Reading,
        findings: Sequence[Finding],
        stereotypes: Sequence[Stereotype],
    ) -> list[Evidence]:
        # A house rule is a matter of style, and no evidence of a wrong.
        phrases = (
            LoadedPhrase(f.start, f.end, f.text, f.score, f.reason)
            for f in findings
            if not any(match.how == "house-style" for match in f.matches)
        )
        weighed = (weigh(self._kind, passage, reading, phrase, stereotypes) for phrase in phrases)
        return [evidence for evidence in weighed if evidence]
