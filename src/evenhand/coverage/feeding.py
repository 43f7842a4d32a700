"""Turns a stream of texts and saved reports into reports that are ready to be tallied."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby

from evenhand.checker.checker import Checker
from evenhand.checker.models import LoadedModels
from evenhand.checker.report import SCHEMA, Report
from evenhand.coverage.aliases import Aliases
from evenhand.coverage.columns import Columns
from evenhand.coverage.question import Question
from evenhand.coverage.reports import SavedReport, saved_report
from evenhand.coverage.rereading import reread
from evenhand.errors import InputError
from evenhand.settings.options import CheckOptions
from evenhand.text.document import Document

Entry = Document | Report | SavedReport

# In a corpus up to this size, missed names are read again unasked.
SMALL_CORPUS_CHARACTERS = 1_000_000


class Feeder:
    def __init__(self, question: Question, models: LoadedModels, options: CheckOptions) -> None:
        self._question = question
        self._models = models
        self._options = options
        self._aliases = Aliases(question.named) if question.named else None
        self.rereads = False

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self._models, self._options)

    def reports(self, entries: Iterable[Entry]) -> Iterator[SavedReport]:
        rest = (saved_report(one) if isinstance(one, Report) else one for one in entries)
        opening, size = [], 0
        while size <= SMALL_CORPUS_CHARACTERS and (entry := next(rest, None)):
            opening.append(entry)
            size += len(entry.text) + 1
        if not opening:
            raise InputError("There are no documents to compare. Check the input.")
        Columns(self._question).refuse_absent(opening)
        asked = self._question.reread
        is_cheap = size <= SMALL_CORPUS_CHARACTERS or isinstance(opening[0], Document)
        self.rereads = is_cheap if asked is None else asked
        for report in self._checked(chain(opening, rest)):
            if self._aliases and self.rereads:
                yield reread(report, self._aliases, self._models)
            else:
                yield report

    def _checked(self, entries: Iterator[Document | SavedReport]) -> Iterator[SavedReport]:
        for needs_check, run in groupby(map(self._unless_unwanted, entries), _is_document):
            if needs_check:
                documents = (entry for entry in run if isinstance(entry, Document))
                yield from map(saved_report, self._checker.check_all(documents))
            else:
                yield from (entry for entry in run if isinstance(entry, SavedReport))

    def _unless_unwanted(self, entry: Document | SavedReport) -> Document | SavedReport:
        """A text that names no subject is not worth the encoder's time."""
        if isinstance(entry, SavedReport) or not self._aliases:
            return entry
        if any(match.subject is not None for match in self._aliases.find(entry.text)):
            return entry
        return SavedReport(SCHEMA, entry.id, entry.text, (), dict(entry.metadata), {}, entry.source)


def _is_document(entry: Document | SavedReport) -> bool:
    return isinstance(entry, Document)
