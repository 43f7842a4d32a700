"""Runs the stereotype check of `evenhand check` over drafts, with few encoder passes."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import cast

from evenhand.arguments.drafts.lexis import unparsed
from evenhand.checker.models import LoadedModels
from evenhand.inference.encoder import States
from evenhand.language.reading import Reading
from evenhand.stereotypes.analysis import THEY, StereotypeAnalysis
from evenhand.stereotypes.catalogue import Catalogue
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.sentences import split_sentences
from evenhand.text.span import span_of

_REMEMBERED = 1 << 13
_THEY = re.compile(rf"\b(?:{'|'.join(sorted(THEY))})\b", re.IGNORECASE)


class StereotypeScreen:
    """A stereotype needs a word for a group, and a sentence that recurs is read once."""

    def __init__(self, models: LoadedModels) -> None:
        self._models = models
        self._has_group = lru_cache(_REMEMBERED)(self._find_group)
        self._is_flagged = lru_cache(_REMEMBERED)(self._check)
        self._leans_back = lru_cache(_REMEMBERED)(self._find_lean)

    @cached_property
    def _analysis(self) -> StereotypeAnalysis:
        embedder, identities = self._models.embedder, self._models.identities
        gate = self._models.weights.head("gate")
        return StereotypeAnalysis(gate, embedder, identities, Catalogue(embedder, identities))

    def _find_group(self, text: str) -> bool:
        # Parsing only ever rules a mention out, so none is missed without it.
        reading = Reading(span_of(text, 0, len(text)), unparsed(text), cast(States, None))
        return bool(self._models.identities.mentions(reading))

    def _check(self, text: str) -> bool:
        reading = self._models.reader.read(span_of(text, 0, len(text)))
        mentions = self._models.identities.mentions(reading)
        return bool(self._analysis.analyse(Passage(Document(text)), reading, mentions).stereotypes)

    def _find_lean(self, sentence: str) -> bool:
        """Whether the check would read this sentence again with any statement before it."""
        if not _THEY.search(sentence):
            return False
        passage = Passage(Document(f"Some statement.\n\n{sentence}"))
        reading = self._models.reader.read(passage.sentences[-1])
        mentions = self._models.identities.mentions(reading)
        return self._analysis.context(passage, reading, mentions) is not None

    def __call__(self, draft: str) -> bool:
        sentences = [sentence.text for sentence in split_sentences(draft)]
        if any(self._has_group(one) and self._is_flagged(one) for one in sentences):
            return True
        return any(
            (self._has_group(first) or self._has_group(second))
            and (first.endswith("?") or self._leans_back(second))
            and self._is_flagged(f"{first} {second}")
            for first, second in pairwise(sentences)
        )
