"""Gathers a message's drafts: approved ones first, then one for each strategy."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from evenhand.arguments.drafts.approved import Library
from evenhand.arguments.drafts.chatted import ask_for_wordings
from evenhand.arguments.drafts.composer import compose
from evenhand.arguments.drafts.gist import Gist, GistReader
from evenhand.arguments.drafts.guards import Guards, asks_for_sources
from evenhand.arguments.drafts.plan import Plan, plan_for, without_doubtful_link
from evenhand.arguments.drafts.records import Draft, Source, draft_of
from evenhand.arguments.records import Analysis, Argument, Language
from evenhand.inference.chat_errors import ChatError
from evenhand.settings.counter import CounterOptions

if TYPE_CHECKING:
    from evenhand.inference.chat import ChatClient


@dataclass(frozen=True)
class Chat:
    client: "ChatClient"
    # Why triage would not let a model's wording through in this language, or None.
    objection: Callable[[str, Language], str | None]


@dataclass
class _Job:
    text: str
    argument: Argument
    language: Language
    plan: Plan
    gist: Gist
    guards: Guards
    warnings: list[str] = field(default_factory=list)


class Drafter:
    def __init__(
        self,
        gists: GistReader,
        has_stereotype: Callable[[str], bool],
        options: CounterOptions,
        *,
        library: Library | None = None,
        chat: Chat | None = None,
    ) -> None:
        self._gists, self._has_stereotype, self._options = gists, has_stereotype, options
        self._library, self._chat = library, chat
        self._count = 1 + options.alternatives

    def draft(
        self, text: str, analysis: Analysis, language: Language
    ) -> tuple[tuple[Draft, ...], tuple[str, ...]]:
        """The drafts, and warnings of what was left out."""
        argument, plan = analysis.argument, plan_for(text, analysis, language)
        guards = Guards(
            text,
            language,
            argument.components,
            may_ask_for_sources=not plan.is_grave,
            max_length=self._options.max_length,
            # The stereotype check reads English alone.
            has_stereotype=self._has_stereotype if language == "en" else lambda _: False,
        )
        gist = self._gists.read(text, argument, language, quote=not plan.is_grave)
        if not gist.has_charge:
            plan = without_doubtful_link(plan, argument)
        job = _Job(text, argument, language, plan, gist, guards)
        drafts = (*self._approved(job), *self._written(job))
        return drafts, tuple(dict.fromkeys(job.warnings))

    def _approved(self, job: _Job) -> Iterator[Draft]:
        if self._library is None:
            return
        for draft in self._library.matches(job.text, job.argument, job.language):
            left_out = f"Approved row {draft.reference} matched, but was left out"
            if len(draft.text) > (self._options.max_length or len(draft.text)):
                job.warnings.append(f"{left_out}: it has {len(draft.text)} characters.")
            elif job.plan.is_grave and draft.source == "approved" and asks_for_sources(draft.text):
                job.warnings.append(f"{left_out}: it asks for sources.")
            else:
                yield draft

    def _chatted(self, job: _Job) -> dict[str, list[str]]:
        if self._chat is None:
            return {}
        try:
            answer = ask_for_wordings(
                self._chat.client,
                job.text,
                job.argument,
                job.plan,
                language=job.language,
                group=job.gist.slots.get("group"),
                count=self._count,
                max_length=self._options.max_length,
            )
        except ChatError as error:
            job.warnings.append(f"The drafts were composed without the chat model. {error}")
            return {}
        kept: dict[str, list[str]] = {}
        for kind, wordings in answer.items():
            for wording in wordings:
                if fault := job.guards.fault(wording) or self._chat.objection(
                    wording, job.language
                ):
                    job.warnings.append(f"A wording by the chat model was dropped: it {fault}.")
                else:
                    kept.setdefault(kind, []).append(wording)
        return kept

    def _written(self, job: _Job) -> Iterator[Draft]:
        chatted = self._chatted(job)
        for strategy, move in job.plan.moves:
            source: Source = "chat" if strategy.type in chatted else "composer"
            wordings = chatted.get(strategy.type) or compose(
                move,
                job.gist,
                job.language,
                seed=job.text.encode("utf-8", "replace").decode(),
                count=self._count,
                fits=lambda wording: job.guards.fault(wording) is None,
            )
            if wordings:
                yield draft_of(strategy, wordings, source)
            else:
                job.warnings.append(f"No draft of type {strategy.type} fits the length limit.")
