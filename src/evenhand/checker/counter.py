"""Triages messages, takes them apart and drafts replies, and joins the results into reports."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from evenhand import __version__
from evenhand.arguments.corrections import Corrections
from evenhand.arguments.drafts.approved import Approved, Library
from evenhand.arguments.drafts.drafter import Chat, Drafter
from evenhand.arguments.drafts.gist import GistReader
from evenhand.arguments.drafts.records import Draft
from evenhand.arguments.languages import language_of
from evenhand.arguments.records import PARTS, Analysis, Components, Language
from evenhand.arguments.words import words_of
from evenhand.checker.arguments import MODEL_FOR, load_arguments
from evenhand.checker.counter_report import CounterReport
from evenhand.checker.counter_screen import StereotypeScreen
from evenhand.checker.models import LoadedModels, describe
from evenhand.inference.workers import map_in_order
from evenhand.settings.counter import CounterOptions
from evenhand.text.document import Document

_TO_REPORT = {"threat": "a threat or incitement", "private-details": "someone's private details"}


class CounterModels:
    """Load once and share: nothing here depends on settings. Each model loads when first needed."""

    def __init__(self, models: LoadedModels) -> None:
        self.store = models.store
        self.analysis = load_arguments(models.store)
        self.gists = GistReader(lambda span: models.reader.read(span), models.identities)
        self.has_stereotype = StereotypeScreen(models)
        self.library = lru_cache(maxsize=4)(
            lambda rows: Library(rows, models.embedder, self.gists.names)
        )


def _reason(analysis: Analysis, *, insist: bool) -> str:
    triage = analysis.triage
    if analysis.language is None:
        return "The message was not judged, so there is no draft."
    if triage.advice == "report":
        found = " and ".join(words for name, words in _TO_REPORT.items() if name in triage.signals)
        return f"It may hold {found}. Report it rather than reply, so there is no draft."
    if triage.advice == "no-hate-detected":
        ending = "The drafts are here because you insisted." if insist else "Insist to get drafts."
        return f"No hate was detected. {ending}"
    if analysis.argument.argumentative:
        return "It looks hateful, and makes an argument that a reply can answer."
    return "It looks hateful, but makes no argument, so it gets only a free reply."


def _in_text(components: Components, text: str) -> Components:
    """The analysis read prose, in which markup is blank. A span carries the text's own words."""
    return Components(
        *(tuple(replace(p, text=text[p.start : p.end]) for p in components[part]) for part in PARTS)
    )


class Counterer:
    def __init__(
        self, models: CounterModels, options: CounterOptions, approved: Sequence[Approved] = ()
    ) -> None:
        self._models, self._options = models, options
        chat = None
        if options.endpoint:
            from evenhand.inference.chat import ChatClient

            chat = Chat(ChatClient(options.endpoint, models.store.cache), self._objection)
        library = models.library(tuple(approved)) if approved else None
        self._drafter = Drafter(
            models.gists, models.has_stereotype, options, library=library, chat=chat
        )

    def _objection(self, wording: str, language: Language) -> str | None:
        if language_of(words_of(wording)) != language:
            return "was in another language"
        triage = self._models.analysis.analyse(wording, language=language).triage
        return None if triage.advice == "no-hate-detected" else "did not pass triage itself"

    def _versions(self, language: Language | None) -> dict[str, Any]:
        options = self._options
        versions: dict[str, Any] = {"evenhand": __version__}
        if language:
            built = self._models.analysis.encoder(language).built
            versions[MODEL_FOR[language].name] = describe(built)
        if options.endpoint:
            versions["chat"] = {"url": options.endpoint.url, "model": options.endpoint.model}
        names = ("insist", "max_length", "alternatives")
        return {**versions, "settings": {name: getattr(options, name) for name in names}}

    def counter(self, document: Document, corrections: Corrections | None = None) -> CounterReport:
        prose, insist = document.prose or document.text, self._options.insist
        analysis = self._models.analysis.analyse(
            prose, language=self._options.language, corrections=corrections
        )
        triage, argument = analysis.triage, analysis.argument
        drafts: tuple[Draft, ...] = ()
        warnings: tuple[str, ...] = ()
        is_wanted = triage.advice == "reply" or (insist and triage.advice != "report")
        if is_wanted and analysis.language:
            drafts, warnings = self._drafter.draft(prose, analysis, analysis.language)
        return CounterReport(
            id=document.id,
            source=document.source,
            text=document.text,
            metadata=document.metadata,
            language=analysis.language,
            advice=triage.advice,
            reason=_reason(analysis, insist=insist),
            signals=triage.signals,
            scores=triage.scores,
            argumentative=argument.argumentative,
            components=_in_text(argument.components, document.text),
            conclusion_type=argument.conclusion_type,
            justification_type=argument.justification_type,
            confidence=argument.confidence,
            counter_narratives=drafts,
            warnings=(*document.warnings, *analysis.warnings, *warnings),
            models=self._versions(analysis.language),
        )

    def counter_all(self, documents: Iterable[Document]) -> Iterator[CounterReport]:
        """Reports in the documents' order, on every core. Only a few are held at a time."""
        return map_in_order(self.counter, documents)
