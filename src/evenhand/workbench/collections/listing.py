"""Sorts, filters and searches a collection's documents."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from pydantic import BaseModel, Field

from evenhand.workbench.collections.models import Annotation, Collection, Entry
from evenhand.workbench.collections.stored import storable

PAGE_SIZE = 50

_ORDERS = {
    "added": "pk",
    "id": "name",
    "words": "words",
    "findings": "findings",
    "rate": "rate",
    "stereotypes": "stereotypes",
    "slant": "slant",
}
_ANNOTATED = Exists(Annotation.objects.filter(entry=OuterRef("pk")))
_SHOWN = {
    "findings": Q(findings__gt=0),
    "stereotypes": Q(stereotypes__gt=0),
    "nothing": Q(state=Entry.State.CHECKED, findings=0, stereotypes=0),
    "annotated": Q(_ANNOTATED),
    "unannotated": Q(~_ANNOTATED),
    "unchecked": ~Q(state=Entry.State.CHECKED),
}
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Query(BaseModel):
    q: str = Field("", max_length=200, description='Words, or "a phrase", that must all occur.')
    sort: str = Field("added", pattern=f"^-?({'|'.join(_ORDERS)})$", description="- reverses.")
    show: Literal[
        "", "findings", "stereotypes", "nothing", "annotated", "unannotated", "unchecked"
    ] = ""
    type: str = Field("", max_length=40, description="A type of finding, such as hedge.")
    slant: Literal["", "left", "center", "right", "unclear"] = ""
    page: int = Field(1, ge=1)


@dataclass(frozen=True, slots=True)
class Listing:
    # Each has `annotation_count`.
    entries: list[Entry]
    # Of the numbers of all that match.
    paginator: "Paginator[int]"


def fold(text: str) -> str:
    """The form in which a search ignores letter case, curly quotes and line breaks."""
    folded = unicodedata.normalize("NFKC", storable(text)).casefold()
    return " ".join(folded.translate(_STRAIGHT_QUOTES).split())


def matching(collection: Collection, query: Query, *, keep: Entry | None = None) -> list[int]:
    """The entries' numbers in order. One pass over the texts gives the count and any page.

    `keep` holds its place although it no longer matches, as when it has just been annotated.
    """
    terms = re.findall(r'"([^"]+)"|([^\s"]+)', fold(query.q))
    tests = [Q(content__searchable__contains=phrase or word) for phrase, word in terms]
    if query.show:
        tests.append(_SHOWN[query.show])
    if query.type:
        tests.append(Q(types__contains=f" {query.type} "))
    if query.slant:
        tests.append(Q(slant=query.slant))
    entries = collection.entries.filter(Q(*tests) | Q(pk=keep.pk) if tests and keep else Q(*tests))
    order = "-" * query.sort.startswith("-") + _ORDERS[query.sort.lstrip("-")]
    return list(entries.order_by(order, "pk").values_list("pk", flat=True))


def list_entries(collection: Collection, query: Query) -> Listing:
    numbers = matching(collection, query)
    shown = numbers[(query.page - 1) * PAGE_SIZE : query.page * PAGE_SIZE]
    entries = Entry.objects.annotate(annotation_count=Count("annotations")).in_bulk(shown)
    return Listing([entries[n] for n in shown if n in entries], Paginator(numbers, PAGE_SIZE))
