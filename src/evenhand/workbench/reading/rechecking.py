"""Checks a draft again, and reads only the sentences whose result could have changed."""

import re
import time
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import islice
from threading import Lock
from typing import Any

from evenhand.checker.checker import Checker
from evenhand.checker.report import Report
from evenhand.checker.sentence import CheckedSentence
from evenhand.inference.workers import map_in_order, worker_count
from evenhand.stereotypes.analysis import THEY
from evenhand.stereotypes.injustices import Evidence
from evenhand.text.document import Document
from evenhand.text.passage import Passage
from evenhand.text.span import Span
from evenhand.wording.analysis import SPELLING_SAMPLE
from evenhand.wording.plainer import is_british

# A long draft is answered in turns, so that its highlights arrive as they are found.
TURN_SECONDS = 0.3
_MOST_DRAFTS = 64
# Sentences that are no longer in a draft, kept in case of an undo.
_MOST_FORMER = 200

# What the analyses read beyond a sentence. A test holds these to the result of a whole check.
_LEANS_BACK = re.compile(rf"\b(?:{'|'.join(sorted(THEY))})", re.IGNORECASE)
_LONG_QUOTATION = 200
_WORD_OR_MARK = re.compile(r"\w+|\S")


@dataclass(frozen=True, slots=True)
class Recheck:
    """The report leaves out the sentences that are still pending."""

    report: Report
    read: int
    pending: int


class Memory:
    """The results for one draft's sentences, under one set of options."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._known: dict[Hashable, CheckedSentence] = {}

    def recheck(
        self, checker: Checker, document: Document, *, near: int = 0, seconds: float = TURN_SECONDS
    ) -> Recheck:
        """Reads outwards from the offset `near`, until it is done or its time is up."""
        passage = Passage(document)
        british = is_british(passage.prose[:SPELLING_SAMPLE])
        keys = {span: (british, _context(passage, span)) for span in passage.sentences}
        with self._lock:
            known = self._known
            unread = {key: span for span, key in keys.items() if key not in known}
            nearest = iter(sorted(unread.values(), key=lambda span: abs(span.start - near)))
            read, deadline = 0, time.monotonic() + seconds
            while batch := list(islice(nearest, worker_count())):
                results = map_in_order(partial(checker.check_sentence, passage), batch)
                known.update(zip((keys[span] for span in batch), results, strict=True))
                read += len(batch)
                if time.monotonic() >= deadline:
                    break
            current = {key: known[key] for key in keys.values() if key in known}
            former = [entry for entry in known.items() if entry[0] not in current]
            self._known = dict(former[-_MOST_FORMER:]) | current
        placed = [_placed(current[key], span) for span, key in keys.items() if key in current]
        return Recheck(checker.report_of(document, placed), read, len(keys) - len(placed))


_memories: OrderedDict[Hashable, Memory] = OrderedDict()
_choosing = Lock()


def memory_of(draft: Hashable) -> Memory:
    with _choosing:
        memory = _memories.setdefault(draft, Memory())
        _memories.move_to_end(draft)
        if len(_memories) > _MOST_DRAFTS:
            _memories.popitem(last=False)
        return memory


def _context(passage: Passage, sentence: Span) -> Hashable:
    """All that a sentence's result depends on: its words, its markup, the quotations that reach
    it, and the sentence before if it may answer that one or refer to it."""
    start, end = sentence.start, sentence.end
    before = passage.before(sentence)
    if before and (before.text.endswith("?") or _LEANS_BACK.search(sentence.text)):
        start = before.start
    words = _WORD_OR_MARK.finditer(passage.prose, start, end)
    around = [passage.quotations.around(word.start()) for word in words]
    # A short quotation may be scare quotes, and a long one is only a quotation.
    quotations = (
        found and (found[1] - found[0] > _LONG_QUOTATION or passage.prose[slice(*found)])
        for found in around
    )
    text = passage.document.text[start:end]
    return sentence.start - start, text, passage.prose[start:end], tuple(quotations)


def _placed(result: CheckedSentence, sentence: Span) -> CheckedSentence:
    """The result where its sentence now stands. Lines and columns are not moved."""
    if not (by := sentence.start - result.sentence.start):
        return result
    said_of = {finding + by: subject + by for finding, subject in result.said_of.items()}
    moved: CheckedSentence = _moved(result, by)
    return replace(moved, said_of=said_of)


def _moved(value: Any, by: int) -> Any:
    if isinstance(value, tuple | list):
        return tuple(_moved(item, by) for item in value)
    if not isinstance(value, Span | Evidence | CheckedSentence):
        return value
    parts = {field.name: _moved(getattr(value, field.name), by) for field in fields(value)}
    if isinstance(value, Span):
        parts |= {"start": value.start + by, "end": value.end + by}
    return type(value)(**parts)
