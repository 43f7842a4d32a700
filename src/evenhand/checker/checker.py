"""Checks a stream of documents, and joins their sentences' results into reports."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from evenhand.checker.fallback import available
from evenhand.checker.models import LoadedModels
from evenhand.checker.proposers import load_proposers
from evenhand.checker.report import SCHEMA, Report
from evenhand.checker.sentence import CheckedSentence, SentenceChecker
from evenhand.checker.slant import load_slant, unread_sentence
from evenhand.errors import SettingsError
from evenhand.inference.workers import map_in_order
from evenhand.language.naming import name_subjects
from evenhand.settings.options import FAST_ANALYSES, NEEDS_SLANT, CheckOptions
from evenhand.slant.records import Slant
from evenhand.stereotypes.stereotype import Stereotype
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.span import Span

if TYPE_CHECKING:
    from evenhand.slant.index import IndicatorIndex

# The slant, if it was asked for, and its warnings.
_Whole = tuple[Slant | None, list[str]]


def _tasks(documents: Iterable[Document]) -> Iterator[tuple[Passage, Span | None]]:
    """None for each whole document, then its sentences. Slant is slow, and so starts first."""
    for document in documents:
        passage = Passage(document)
        for sentence in (None, *passage.sentences):
            yield passage, sentence


def _warnings(document: Document, results: Sequence[CheckedSentence]) -> tuple[str, ...]:
    warnings = [*document.warnings, *(warning for r in results for warning in r.warnings)]
    skipped = [result.sentence.skipped for result in results]
    if foreign := skipped.count("not-english"):
        warnings.append(
            f"Evenhand reads English, and left out what looks like another language: "
            f"{foreign} of {len(results)} sentences."
        )
    elif not results:
        warnings.append("There are no words to check.")
    elif all(skipped):
        warnings.append("Too short to judge: a sentence needs three words or more.")
    return tuple(dict.fromkeys(warnings))


def _stereotypes(results: Sequence[CheckedSentence]) -> tuple[Stereotype, ...]:
    """A sentence that was read again with the next one is not reported twice."""
    kept: list[Stereotype] = []
    for result in results:
        if not (kept and result.stereotypes and kept[-1].overlaps(result.stereotypes[0])):
            kept += result.stereotypes
    return tuple(kept)


class Checker:
    def __init__(
        self,
        models: LoadedModels,
        options: CheckOptions,
        indicators: "IndicatorIndex | None" = None,
    ) -> None:
        if indicators is not None and "slant" not in options.analyses:
            raise SettingsError(NEEDS_SLANT)
        options, self._fallback = available(models, options)
        models = models.fast if options.fast else models
        proposers, versions = load_proposers(models.store, options)
        self._analyses = options.analyses
        reads = options.analyses != {"slant"}
        self._sentences = SentenceChecker(models, options, proposers) if reads else None
        self._slant, slant_versions = load_slant(models, options, indicators)
        self._models = {
            **(models.versions if reads else {}),
            **(models.versions_without_encoder if options.analyses != FAST_ANALYSES else {}),
            **versions,
            **slant_versions,
            "settings": {
                "analyses": sorted(options.analyses),
                "sensitivity": options.style.sensitivity,
                "threshold": self._sentences.wording.threshold if self._sentences else None,
                "suggestions": options.suggestions,
                "fast": options.fast,
            },
        }

    def check(self, document: Document) -> Report:
        (report,) = self.check_all([document])
        return report

    def check_all(
        self,
        documents: Iterable[Document],
        *,
        pause: Callable[[], None] | None = None,
        workers: int | None = None,
    ) -> Iterator[Report]:
        """Reports in the documents' order. Only a few sentences are held at a time.

        A worker calls `pause` before each sentence, so that a long job can give way to others.
        """

        def run(task: tuple[Passage, Span | None]) -> tuple[Passage, CheckedSentence | _Whole]:
            if pause:
                pause()
            return self._run(task)

        results: list[CheckedSentence] = []
        whole: _Whole = (None, [])
        for passage, result in map_in_order(run, _tasks(documents), workers=workers):
            if isinstance(result, CheckedSentence):
                results.append(result)
            else:
                results, whole = [], result
            if len(results) == len(passage.sentences):
                yield self._report(passage.document, results, whole)

    def check_sentence(self, passage: Passage, sentence: Span) -> CheckedSentence:
        check = self._sentences.check if self._sentences else unread_sentence
        return check(passage, sentence)

    def report_of(self, document: Document, results: Sequence[CheckedSentence]) -> Report:
        """The report of sentences that were checked one by one. It has no slant."""
        return self._report(document, results, (None, []))

    def _run(self, task: tuple[Passage, Span | None]) -> tuple[Passage, CheckedSentence | _Whole]:
        passage, sentence = task
        if sentence is None:
            return passage, self._slant.analyse(passage) if self._slant else (None, [])
        return passage, self.check_sentence(passage, sentence)

    def _report(
        self, document: Document, results: Sequence[CheckedSentence], whole: _Whole
    ) -> Report:
        slant, slant_warnings = whole
        subjects = name_subjects([result.subjects for result in results])
        names = {subject.start: subject.name for subject in subjects}
        said_of = {start: names[at] for result in results for start, at in result.said_of.items()}
        findings = (replace(f, subject=said_of.get(f.start)) for r in results for f in r.findings)
        injustices = (
            evidence.about(said_of.get(start := evidence.phrase.start), document.locate(start))
            for result in results
            for evidence in result.evidence
        )
        return Report(
            schema=SCHEMA,
            id=document.id,
            source=document.source,
            text=document.text,
            metadata=document.metadata,
            warnings=(
                *self._fallback,
                *_warnings(document, results),
                *dict.fromkeys(slant_warnings),
            ),
            models=self._models,
            sentences=tuple(result.sentence for result in results),
            findings=tuple(findings) if "wording" in self._analyses else None,
            subjects=tuple(subjects) if self._sentences else None,
            stereotypes=_stereotypes(results) if "stereotypes" in self._analyses else None,
            injustices=tuple(injustices) if "stereotypes" in self._analyses else None,
            slant=slant,
        )
