"""What people add to a document: verdicts on its results, spans, a leaning and comments."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from evenhand.errors import InputError
from evenhand.workbench import limits
from evenhand.workbench.accounts.models import User
from evenhand.workbench.collections.models import Annotation, Entry
from evenhand.workbench.collections.stored import load_document, load_report, storable

Kind = Annotation.Kind

# The key in a report of each kind of result that can be given a verdict.
RESULTS = {Kind.FINDING: "findings", Kind.STEREOTYPE: "stereotypes", Kind.INJUSTICE: "injustices"}
VERDICTS = ("accepted", "rejected")
LEANINGS = ("left", "center", "right", "unclear")


def annotate(
    entry: Entry, author: User, kind: Kind, value: str, start: int | None, end: int | None
) -> Annotation:
    """A person's new verdict or leaning replaces their old one. Sending anything twice saves it
    once, so a save whose answer was lost can be sent again."""
    value = storable(value).replace("\r\n", "\n").strip()
    _check_value(kind, value)
    _check_place(entry, kind, start, end)
    same: dict[str, Any] = {"author": author, "kind": kind, "start": start, "end": end}
    if kind in (Kind.SPAN, Kind.COMMENT):
        same["value"] = value
    with transaction.atomic():
        get_object_or_404(Entry.objects.select_for_update(), pk=entry.pk)
        return entry.annotations.update_or_create(**same, defaults={"value": value})[0]


def remove(entry: Entry, author: User, number: int) -> None:
    get_object_or_404(entry.annotations, pk=number, author=author).delete()


def _check_value(kind: Kind, value: str) -> None:
    if kind in (Kind.SPAN, Kind.COMMENT):
        name = "label" if kind == Kind.SPAN else "comment"
        most = limits.LABEL_CHARACTERS if kind == Kind.SPAN else limits.COMMENT_CHARACTERS
        if not 0 < len(value) <= most:
            raise InputError(f"Write a {name} of 1 to {most:,} characters.")
    elif value not in (choices := LEANINGS if kind == Kind.LEANING else VERDICTS):
        raise InputError(f"value: {value[:40]!r} is not one of {', '.join(choices)}.")


def _check_place(entry: Entry, kind: Kind, start: int | None, end: int | None) -> None:
    if kind in RESULTS:
        results = (load_report(entry.content) or {}).get(RESULTS[kind]) or ()
        if not any((result["start"], result["end"]) == (start, end) for result in results):
            raise InputError(f"there is no {kind} from {start} to {end}. Give one in the report.")
    elif kind == Kind.SPAN:
        length = len(load_document(entry.content).text)
        if start is None or end is None or not 0 <= start < end <= length:
            raise InputError(f"a span needs a start before its end, both from 0 to {length}.")
    elif (start, end) != (None, None):
        raise InputError(f"a {kind} is for the whole document. Leave out start and end.")


def describe(annotation: Annotation, text: str) -> dict[str, Any]:
    start, end = annotation.start, annotation.end
    return {
        "number": annotation.pk,
        "kind": annotation.kind,
        "value": annotation.value,
        "start": start,
        "end": end,
        "text": None if start is None else text[start:end],
        "author": annotation.author.username,
        "time": annotation.time.isoformat(timespec="seconds"),
    }
