"""Gathers what a reader finds into a dataset, and tells where a bad record is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from evenhand.errors import InputError
from evenhand.formats import limits
from evenhand.formats.annotations.bundle import Member
from evenhand.formats.annotations.losses import Losses
from evenhand.formats.annotations.options import ReadOptions
from evenhand.formats.annotations.questions import settle
from evenhand.formats.annotations.records import (
    Dataset,
    Item,
    Judgement,
    Kind,
    Question,
    Suggestion,
)
from evenhand.formats.annotations.values import (
    BadRecord,
    as_metadata,
    as_name,
    as_text,
    shown,
    to_number,
)
from evenhand.formats.detection import detect_format
from evenhand.formats.grid import is_blank
from evenhand.formats.options import InputFormat
from evenhand.formats.rows import Rejection, Row, cell_text, find_column, listed
from evenhand.formats.tables import read_rows
from evenhand.labels.columns import USUAL_NAMES

TEXT_NAMES = ("text", "content", "body", "article", "sentence", "headline", "title")

RejectListener = Callable[[str], None]


@dataclass(slots=True)
class Draft:
    item: Item
    # The metadata as its first record gave it.
    given: Mapping[str, Any]
    judgements: dict[str, Judgement] = field(default_factory=dict)
    suggestions: list[Suggestion] = field(default_factory=list)


class Builder:
    """Without `on_reject`, the first bad record raises InputError."""

    def __init__(self, options: ReadOptions, on_reject: RejectListener | None) -> None:
        self.options = options
        self.losses = Losses()
        self.notes: dict[str, None] = {}
        self.drafts: dict[str, Draft] = {}
        self._kinds: dict[str, Kind] = {}
        self._on_reject = on_reject
        self._first_problem = ""

    def note(self, message: str) -> None:
        self.notes[message] = None

    def reject(self, message: str) -> None:
        if self._on_reject is None:
            raise InputError(message)
        self._first_problem = self._first_problem or message
        self._on_reject(message)

    @contextmanager
    def at(self, place: str) -> Iterator[None]:
        try:
            yield
        except BadRecord as problem:
            self.reject(f"{place}: {problem}")

    def rows(self, member: Member, expected: Sequence[str]) -> Iterator[Row]:
        """The records of JSON, JSON Lines or a table."""
        encoding, sheet = self.options.encoding, self.options.sheet
        with member.open(self.note) as source:
            if not source.head.strip():
                return
            kind = detect_format(source, given=None, encoding=encoding, default=InputFormat.CSV)
            for row in read_rows(source, kind, encoding=encoding, sheet=sheet, expected=expected):
                if isinstance(row, Rejection):
                    self.reject(row.message)
                else:
                    yield row

    def text_key(self, values: Mapping[str, Any], *others: str) -> str:
        wanted = self.options.text_column
        if key := _key_among(tuple(values), (wanted,) if wanted else TEXT_NAMES + others):
            return key
        texts = [key for key, value in values.items() if isinstance(value, str) and key != "id"]
        if len(texts) == 1 and not wanted:
            return texts[0]
        advice = f"Give --text-column one of {listed(texts)}." if texts else "Add one."
        raise BadRecord(f"there is no '{wanted or 'text'}'. {advice}")

    def item(self, identifier: object, text: object, metadata: Mapping[str, Any]) -> Draft:
        """The item with this id, which is new or has been seen with the same text."""
        name, words = as_name(identifier, "the id"), as_text(text, "the text")
        if draft := self.drafts.get(name):
            if draft.item.text != words:
                raise BadRecord(
                    f"item {shown(name)} has another text in an earlier record. Make them the "
                    "same, or give each its own id."
                )
            if metadata != draft.given:
                others = sum(draft.given.get(key) != value for key, value in metadata.items())
                self.losses.add("values of metadata unlike the item's first left out", others)
            return draft
        if not words.strip():
            raise BadRecord("the text is blank. Fill it in, or remove the record.")
        if len(words) > limits.DOCUMENT_CHARACTERS:
            raise BadRecord(
                f"the text has over {limits.DOCUMENT_CHARACTERS:,} characters. Split it."
            )
        rest = as_metadata(metadata)
        pair, group = self._take(rest, "pair"), self._take(rest, "group")
        draft = self.drafts[name] = Draft(Item(name, words, rest, pair, group), metadata)
        return draft

    def ask(self, name: object, kind: Kind) -> str:
        """Declares a question. Several choices become one if nobody gives more."""
        question = as_name(name, "the name of a question")
        if (earlier := self._kinds.setdefault(question, kind)) is not kind:
            raise BadRecord(
                f"{shown(question)} holds {kind} here, and {earlier} in an earlier record. "
                "Give each question its own name."
            )
        return question

    def judge(self, draft: Draft, judgement: Judgement) -> None:
        """A person's later answer replaces their earlier one, but a skip does not."""
        if earlier := draft.judgements.get(judgement.annotator):
            if earlier.skipped or judgement.skipped or earlier.answers.keys() & judgement.answers:
                self.losses.add("repeated judgements of an item by one annotator left out")
            if judgement.skipped and not earlier.skipped:
                return
            if not earlier.skipped and not earlier.answers.keys() & judgement.answers:
                judgement = replace(
                    judgement,
                    answers={**earlier.answers, **judgement.answers},
                    relations=earlier.relations + judgement.relations,
                )
        draft.judgements[judgement.annotator] = judgement

    def seconds(self, value: object) -> float | None:
        number = to_number(value)
        self.losses.add(
            "durations that are no number left out", number is None and not is_blank(value)
        )
        return number

    def kinds(self) -> Mapping[str, Kind]:
        return self._kinds

    def finish(self, name: str, given: Sequence[Question]) -> Dataset:
        if not self.drafts:
            first = f" The first problem: {self._first_problem}" if self._first_problem else ""
            raise InputError(f"{name}: holds no items. Check that the export finished.{first}")
        items = [
            Item(
                draft.item.id,
                draft.item.text,
                draft.item.metadata,
                draft.item.pair,
                draft.item.group,
                tuple(draft.judgements.values()),
                tuple(draft.suggestions),
            )
            for draft in self.drafts.values()
        ]
        return settle(items, self._kinds, given, name)

    def _take(self, metadata: dict[str, Any], part: str) -> str | None:
        named = self.options.columns.get(part)
        key = _key_among(tuple(metadata), (named,) if named else USUAL_NAMES[part])
        if not key or isinstance(metadata[key], list | dict):
            return None
        return cell_text(metadata.pop(key)) or None


@lru_cache(maxsize=64)
def _key_among(keys: tuple[str, ...], names: tuple[str, ...]) -> str | None:
    return find_column(keys, *names)
