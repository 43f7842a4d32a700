"""Makes the twins of a stream of documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from evenhand.counterfactuals.mentions import Found, core_of, find_mentions
from evenhand.counterfactuals.names import NAME_KINDS
from evenhand.counterfactuals.records import Twin, TwinSet
from evenhand.counterfactuals.request import Request
from evenhand.counterfactuals.review import Cue, Reviewer
from evenhand.counterfactuals.rewriting import apply_swaps, swaps_for
from evenhand.counterfactuals.sentence import Sentence
from evenhand.counterfactuals.vocabulary import Group, key_of
from evenhand.inference.workers import map_in_order
from evenhand.language.english import is_foreign
from evenhand.language.identities import has_slur
from evenhand.language.reading import Reader
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.text.tokens import fold, is_word, tokenize


@dataclass
class _Evidence:
    found: Found = field(default_factory=Found)
    cues: list[Cue] = field(default_factory=list)
    slur: bool = False
    foreign: int = 0

    def add(self, other: "_Evidence") -> None:
        self.found.add(other.found)
        self.cues += other.cues
        self.slur |= other.slur
        self.foreign += other.foreign


# A sentence and whether to parse it, or None at the document's end.
_Task = tuple[Document, Span | None, bool]


class TwinMaker:
    def __init__(self, reader: Reader, request: Request | None = None) -> None:
        self._reader = reader
        self._request = request or Request()
        self._vocabulary = self._request.vocabulary
        self._reviewer = Reviewer(self._vocabulary)
        self._wanted = {group for groups in self._request.targets.values() for group in groups}
        self._first_words = {
            key_of(spelling).partition(" ")[0]
            for group in self._wanted.union(self._request.targets)
            for spellings in group.forms.values()
            for spelling in spellings
        }

    def make(self, document: Document) -> TwinSet:
        (twins,) = self.make_all([document])
        return twins

    def make_all(self, documents: Iterable[Document]) -> Iterator[TwinSet]:
        """Results in the documents' order, on every core. It reads only a little ahead."""
        evidence = _Evidence()
        for document, more in map_in_order(self._run, self._tasks(documents)):
            if more:
                evidence.add(more)
            else:
                yield self._twin_set(document, evidence)
                evidence = _Evidence()

    def _tasks(self, documents: Iterable[Document]) -> Iterator[_Task]:
        for document in documents:
            passage = Passage(document)
            # Most of the time goes on parsing, which a text with no listed word does not need.
            may_name = any(
                key_of(span.text).partition(" ")[0] in self._first_words
                for token in tokenize(passage.prose)
                for span in (token, core_of(token))
            )
            for sentence in (*passage.sentences, None):
                yield document, sentence, may_name

    def _run(self, task: _Task) -> tuple[Document, _Evidence | None]:
        document, span, may_name = task
        if span is None:
            return document, None
        if is_foreign([token.text for token in tokenize(span.text) if is_word(token.text)]):
            return document, _Evidence(foreign=1)
        if not may_name:
            return document, _Evidence()
        sentence = Sentence(self._reader.read(span))
        cues = list(self._reviewer.cues(sentence.tokens))
        found = find_mentions(sentence, self._vocabulary)
        return document, _Evidence(found, cues, has_slur(span.text))

    def _twin_set(self, document: Document, evidence: _Evidence) -> TwinSet:
        found = evidence.found
        _keep_fixed_names(found)
        # A text is about the people it names outright before it is about their relatives.
        ordered = sorted(found.mentions, key=lambda mention: mention.is_relative)
        twins: dict[str, Twin] = {}
        for source in dict.fromkeys(mention.term.group for mention in ordered):
            for target in self._request.targets.get(source, ()):
                twin = self._twin(document.text, evidence, source, target)
                if twin.text != document.text:
                    twins.setdefault(twin.text, twin)
        warnings = document.warnings
        if evidence.foreign:
            warnings += ("Evenhand reads English, and left what looks like another language.",)
        return TwinSet(
            id=document.id,
            text=document.text,
            twins=tuple(twins.values()),
            reason=None if twins else self._reason(evidence),
            metadata=document.metadata,
            warnings=warnings,
        )

    def _twin(self, text: str, evidence: _Evidence, source: Group, target: Group) -> Twin:
        other = {source: target, target: source}
        swaps = tuple(
            swap
            for mention in evidence.found.mentions
            if mention.term.group in other
            if (counterpart := mention.term.counterpart(other[mention.term.group]))
            for swap in swaps_for(mention, counterpart)
        )
        review = self._reviewer.reasons(
            evidence.found, evidence.cues, source, target, slur=evidence.slur
        )
        if evidence.foreign:
            review += ("Part of the text looks like another language, and is not swapped.",)
        return Twin(
            text=apply_swaps(text, swaps),
            attribute=source.attribute,
            from_=source.name,
            to=target.name,
            review=review,
            swaps=swaps,
        )

    def _reason(self, evidence: _Evidence) -> str:
        found, asked = evidence.found, self._request.targets
        if stuck := next((m for m in found.mentions if m.term.group in asked), None):
            names = " or ".join(group.name for group in asked[stuck.term.group])
            return f"“{stuck.span.text}” has no counterpart for {names}."
        if same := next((m for m in found.mentions if m.term.group in self._wanted), None):
            return f"The text names only the group to swap to: {same.term.group.name}."
        reason = f"No mention to swap was found for {', '.join(self._request.asked)}."
        kept = dict.fromkeys(
            f"“{span.text}”"
            for span in found.passed_over
            if any(term.group in asked for term in self._vocabulary.terms(span.text))
        )
        if kept:
            reason += f" Read as a name or in another sense: {', '.join([*kept][:5])}."
        if evidence.foreign:
            reason += " Evenhand reads English, and this looks like another language."
        return reason


def _keep_fixed_names(found: Found) -> None:
    """After "Mr Thomas" or "Bill Gates", a lone "Thomas" or "Bill" is the same person."""
    full_names = {name.start for name in found.people if " " in name.text}
    free = []
    for mention in found.mentions:
        span = mention.span
        is_lone_name = mention.term.slot.kind in NAME_KINDS and span.start not in full_names
        if is_lone_name and fold(span.text) in found.fixed_names:
            found.passed_over.append(span)
        else:
            free.append(mention)
    found.mentions = free
