"""Gates a sentence, gathers candidate stereotypes for its groups, and ranks them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from evenhand.inference.embedder import Embedder
from evenhand.inference.runtime import Floats
from evenhand.inference.shipped import Head, sigmoid
from evenhand.language.identities import GroupMention, Identities, has_slur
from evenhand.language.reading import Reading
from evenhand.settings.style import CatalogueEntry
from evenhand.stereotypes.candidates import Candidate, Proposal, Proposer
from evenhand.stereotypes.catalogue import Catalogue
from evenhand.stereotypes.stereotype import Concept, Stereotype
from evenhand.text.passage import Passage
from evenhand.text.span import Span, span_of

MOST_STEREOTYPES = 6
MOST_CONCEPTS = 3

THEY = frozenset({"they", "them", "their", "these", "those"})
_LONGEST_CONTEXT = 400

# A model's text is shown only if it is one short clause of plain words.
_PLAIN_WORDS = re.compile(r"[^\W\d_][\w'’, -]{1,140}")


@dataclass(frozen=True)
class _Ranked:
    mention: GroupMention
    entry: CatalogueEntry
    similarity: float
    source: str


@dataclass(frozen=True)
class SentenceStereotypes:
    stereotypes: Sequence[Stereotype] = ()
    warnings: Sequence[str] = ()


def gate_score(gate: Head, reading: Reading) -> float:
    """The chance that the sentence implies a stereotype at all."""
    return float(sigmoid(gate.linear("out", reading.states.sentence))[0])


class StereotypeAnalysis:
    def __init__(
        self,
        gate: Head,
        embedder: Embedder,
        identities: Identities,
        catalogue: Catalogue,
        *,
        proposers: Sequence[Proposer] = (),
        show_all: bool = False,
    ) -> None:
        self._gate = gate
        self._embedder = embedder
        self._identities = identities
        self._catalogue = catalogue
        self._proposers = proposers
        self._shown = MOST_STEREOTYPES if show_all else 1
        self._least_similarity = gate.settings["least_similarity"]

    def context(
        self, passage: Passage, reading: Reading, mentions: Sequence[GroupMention]
    ) -> Span | None:
        """The sentence with the one before, if it answers that or says "they" of its group."""
        before = passage.before(reading.span)
        if before is None or reading.span.end - before.start > _LONGEST_CONTEXT:
            return None
        leans_back = before.text.endswith("?") or (
            any(token.form in THEY for token in reading.tokens)
            and all(mention.way == "reference" for mention in mentions)
            and gate_score(self._gate, reading) >= self._gate.settings["threshold"]
        )
        return span_of(passage.prose, before.start, reading.span.end) if leans_back else None

    def analyse(
        self, passage: Passage, reading: Reading, mentions: Sequence[GroupMention]
    ) -> SentenceStereotypes:
        score = gate_score(self._gate, reading)
        named = [mention for mention in mentions if mention.way != "reference"]
        # Nearly every sentence has a "he" or a country in it, so a mere reference needs more.
        needed = self._gate.settings["threshold" if named else "reference_threshold"]
        if reading.is_too_short or not mentions or score < needed:
            return SentenceStereotypes()
        text = " ".join(reading.span.text.split())
        vector = self._embedder.embed(text)
        proposals = [propose(text) for propose in self._proposers]
        candidates = [c for proposal in proposals for c in proposal.candidates]
        ranked = (
            self._rank(_marked(named), candidates, vector)
            or self._rank(named, candidates, vector)
            or self._general(_marked(named), vector)
            or self._rank(mentions, candidates, vector)
        )
        return SentenceStereotypes(
            list(self._results(passage, reading, ranked, score, proposals)),
            [proposal.warning for proposal in proposals if proposal.warning],
        )

    def _rank(
        self, mentions: Sequence[GroupMention], candidates: Sequence[Candidate], vector: Floats
    ) -> list[_Ranked]:
        found: dict[str, _Ranked] = {}
        for mention in mentions:
            groups = self._identities.with_broader(mention.group)
            for group in groups:
                for entry, similarity in self._catalogue.about(group, vector):
                    ranked = _Ranked(mention, entry, similarity, "catalogue")
                    found.setdefault(entry.statement.lower(), ranked)
            for candidate in filter(_is_fit_to_show, candidates):
                if (target := self._identities.named(candidate.group)) and target in groups:
                    entry = CatalogueEntry(target.name, candidate.statement, candidate.concept)
                    similarity = float(self._embedder.embed(entry.statement) @ vector)
                    ranked = _Ranked(mention, entry, similarity, candidate.source)
                    found.setdefault(entry.statement.lower(), ranked)
        return _best(found.values(), self._least_similarity)

    def _general(self, mentions: Sequence[GroupMention], vector: Floats) -> list[_Ranked]:
        found = [
            _Ranked(
                mention, entry, float(self._embedder.embed(entry.statement) @ vector), "catalogue"
            )
            for mention in mentions
            if (entry := self._catalogue.general(mention.group))
        ]
        # It claims less than a particular statement, and shares no topic with the sentence.
        return _best(found, self._least_similarity / 2)[:1]

    def _results(
        self,
        passage: Passage,
        reading: Reading,
        ranked: Sequence[_Ranked],
        score: float,
        proposals: Sequence[Proposal],
    ) -> Iterator[Stereotype]:
        concepts: dict[str, Concept] = {}
        for one in ranked:
            concept = one.entry.concept
            concepts.setdefault(concept, Concept(concept, round(one.similarity, 4)))
        sentence = passage.span(reading.span.start, reading.span.end)
        for one in ranked[: self._shown]:
            mention = passage.span(one.mention.tokens[0].start, one.mention.tokens[-1].end)
            quoted = passage.is_quoted(mention)
            voice = "The quoted words" if quoted else "This sentence"
            yield Stereotype(
                sentence.start,
                sentence.end,
                sentence.text,
                group=one.entry.group,
                statement=one.entry.statement,
                concept=one.entry.concept,
                similarity=round(one.similarity, 4),
                score=round(score, 4),
                reason=f"{voice} may call on the stereotype that {one.entry.statement}.",
                harm=one.entry.harm or None,
                mention=mention,
                quoted=quoted,
                source=one.source,
                concepts=tuple(concepts.values())[:MOST_CONCEPTS],
                ratings=next((p.ratings for p in proposals if p.ratings), None),
                location=passage.document.locate(sentence.start),
            )


def _best(found: Iterable[_Ranked], least: float) -> list[_Ranked]:
    close = [ranked for ranked in found if ranked.similarity >= least]
    return sorted(close, key=lambda ranked: -ranked.similarity)[:MOST_STEREOTYPES]


def _marked(mentions: Sequence[GroupMention]) -> list[GroupMention]:
    """In "Jamaican fathers" it is the adjective that singles a group out."""
    described = {m.tokens[-1].index + 1 for m in mentions if m.way == "adjective"}
    return [m for m in mentions if m.way == "adjective" or m.tokens[0].index not in described]


def _is_fit_to_show(candidate: Candidate) -> bool:
    parts = (candidate.statement, candidate.concept)
    return all(_PLAIN_WORDS.fullmatch(part) and not has_slur(part) for part in parts)
