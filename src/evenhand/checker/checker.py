"""Checks a stream of documents, and joins their sentences' results into reports."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from evenhand.checker.fallback import available
from evenhand.checker.models import LoadedModels
from evenhand.checker.proposers import load_proposers
from evenhand.checker.report import SCHEMA, Report
from evenhand.checker.sentence import CheckedSentence, SentenceChecker
from evenhand.checker.slant import load_slant, unread_sentence
from evenhand.errors import SettingsError
from evenhand.inference.workers import in_groups, map_in_order, worker_count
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
_Task = tuple[Passage, Span | None]
_Done = tuple[Passage, CheckedSentence | _Whole]
# The encoder gains nothing from reading more sentences in one call.
_LARGEST_GROUP = 12


def _tasks(documents: Iterable[Document]) -> Iterator[_Task]:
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
        # Slow answers are best awaited side by side, and Ctrl-C waits for a whole group.
        self._is_slow = options.generate or options.endpoint is not None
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

        def run(group: Sequence[_Task]) -> list[_Done]:
            if pause:
                pause()
            return self._run(group)

        workers = workers or worker_count()
        largest, ahead = (1, 8) if pause or self._is_slow else (_LARGEST_GROUP, 2)
        groups = in_groups(_tasks(documents), largest, workers)
        done = map_in_order(run, groups, workers=workers, ahead=ahead)
        results: list[CheckedSentence] = []
        whole: _Whole = (None, [])
        for passage, result in chain.from_iterable(done):
            if isinstance(result, CheckedSentence):
                results.append(result)
            else:
                results, whole = [], result
            if len(results) == len(passage.sentences):
                yield self._report(passage.document, results, whole)

    def check_sentence(self, passage: Passage, sentence: Span) -> CheckedSentence:
        return self._check_many([(passage, sentence)])[0]

    def report_of(self, document: Document, results: Sequence[CheckedSentence]) -> Report:
        """The report of sentences that were checked one by one. It has no slant."""
        return self._report(document, results, (None, []))

    def _check_many(self, sentences: Sequence[tuple[Passage, Span]]) -> list[CheckedSentence]:
        if self._sentences is None:
            return [unread_sentence(*each) for each in sentences]
        return self._sentences.check_many(sentences)

    def _whole(self, passage: Passage) -> _Whole:
        return self._slant.analyse(passage) if self._slant else (None, [])

    def _run(self, group: Sequence[_Task]) -> list[_Done]:
        checked = iter(self._check_many([(p, s) for p, s in group if s is not None]))
        return [(p, self._whole(p) if s is None else next(checked)) for p, s in group]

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
