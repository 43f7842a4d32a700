"""Descriptors from a chat endpoint. Only quotations that stand in the article are believed."""

import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from evenhand.inference.chat_errors import ChatError
from evenhand.slant.cleaning import CleanSentence, words_of
from evenhand.slant.indicator import CATEGORIES
from evenhand.slant.records import Observation

if TYPE_CHECKING:
    from evenhand.inference.chat import ChatClient

MOST_DESCRIPTORS = 8
# A long text goes in parts that a small model's context can hold.
PART_WORDS = 1500
# Fewer words than this could be found in any article.
_SHORTEST_QUOTATION = 3
_LONGEST_DESCRIPTOR = 300
_MOST_CAUSES = 5

_QUOTE = "quotations: up to three passages that show it, copied from the article word for word."
_DESCRIBE = f"""\
You help a reader see how a news article is written. Give up to {MOST_DESCRIPTORS} descriptors of \
its tone and language, sources and citations, coverage and balance, agenda and framing, and \
examples and analogies. Describe even-handed writing as readily as one-sided writing. For each:
- text: one short English statement of how the article is written, such as "Quotes only \
opponents of the bill";
- category: one of {", ".join(CATEGORIES)};
- {_QUOTE}"""
_BEAR_OUT = f"""\
A reader has described a news article. Find what in the article bears the descriptor out, and give \
an empty list if nothing does.
- {_QUOTE}"""


def _record(**properties: Any) -> dict[str, Any]:
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}


_QUOTATIONS = {"type": "array", "items": {"type": "string"}}
_DESCRIPTOR = _record(
    text={"type": "string"},
    category={"type": "string", "enum": list(CATEGORIES)},
    quotations=_QUOTATIONS,
)
_DESCRIPTORS = _record(
    descriptors={"type": "array", "maxItems": MOST_DESCRIPTORS, "items": _DESCRIPTOR}
)


class _Part:
    def __init__(self, sentences: Sequence[CleanSentence], first: int) -> None:
        self.text = " ".join(sentence.text for sentence in sentences)
        self._first = first
        lines = [f" {' '.join(sentence.words)}" for sentence in sentences]
        self._words = f"{''.join(lines)} "
        self._ends = list(accumulate(map(len, lines)))

    def locate(self, quotations: Sequence[str]) -> tuple[int, ...]:
        """The sentences that hold these word for word, whatever their case and punctuation."""
        found: set[int] = set()
        for quotation in quotations:
            words = [word for word, _ in words_of(quotation)]
            wanted = f" {' '.join(words)} "
            if len(words) >= _SHORTEST_QUOTATION and (at := self._words.find(wanted)) >= 0:
                first, last = (bisect_right(self._ends, i) for i in (at, at + len(wanted) - 2))
                found.update(range(self._first + first, self._first + last + 1))
        return tuple(sorted(found))


def _parts(sentences: Sequence[CleanSentence]) -> Iterator[_Part]:
    first = words = 0
    for at, sentence in enumerate(sentences, 1):
        words += len(sentence.words)
        if words >= PART_WORDS or at == len(sentences):
            yield _Part(sentences[first:at], first)
            first, words = at, 0


class ChatDescriber:
    """Each method gives None if the endpoint fails. `notify` hears each cause once."""

    def __init__(self, client: "ChatClient", notify: Callable[[str], None]) -> None:
        self._client, self._notify = client, notify
        self._causes: set[str] = set()
        self._lock = threading.Lock()

    def _failed(self, error: ChatError) -> None:
        with self._lock:
            if (cause := str(error)) not in self._causes and len(self._causes) < _MOST_CAUSES:
                self._causes.add(cause)
                self._notify(cause)

    def describe(self, sentences: Sequence[CleanSentence]) -> list[Observation] | None:
        found: dict[str, Observation] = {}
        for part in _parts(sentences):
            try:
                answer = self._client.ask(_DESCRIBE, {"article": part.text}, _DESCRIPTORS)
            except ChatError as error:
                self._failed(error)
                return None
            for given in answer["descriptors"]:
                text, shown = " ".join(given["text"].split()), part.locate(given["quotations"])
                if shown and 0 < len(text) <= _LONGEST_DESCRIPTOR:
                    found.setdefault(text, Observation(text, given["category"], shown, "chat"))
        return list(found.values())

    def bear_out(self, descriptor: str, sentences: Sequence[CleanSentence]) -> list[int] | None:
        found: list[int] = []
        for part in _parts(sentences):
            data = {"descriptor": descriptor, "article": part.text}
            try:
                answer = self._client.ask(_BEAR_OUT, data, _record(quotations=_QUOTATIONS))
            except ChatError as error:
                self._failed(error)
                return None
            found += part.locate(answer["quotations"])
        return found
