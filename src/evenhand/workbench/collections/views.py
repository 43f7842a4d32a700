"""The pages for collections."""

from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from evenhand.errors import EvenhandError
from evenhand.settings.style import BIAS_TYPES
from evenhand.workbench import limits
from evenhand.workbench.accounts.access import user_of
from evenhand.workbench.collections import keeping, listing
from evenhand.workbench.collections.annotating import LEANINGS
from evenhand.workbench.collections.export import record_of
from evenhand.workbench.collections.models import Collection
from evenhand.workbench.collections.status import status_of
from evenhand.workbench.reading_options import ReadingForm, for_page

EXAMPLE = Path(__file__).with_name("example.jsonl")

_COLLECTIONS_A_PAGE = 20
_NOTICES_SHOWN = 50
# A column's heading, and the order that a first click on it gives.
_COLUMNS = (
    ("Document", "id"),
    ("Words", "-words"),
    ("Findings", "-findings"),
    ("In 100 words", "-rate"),
    ("Stereotypes", "-stereotypes"),
    ("Slant", "slant"),
)
_SHOWN = {
    "findings": "With findings",
    "stereotypes": "With stereotypes",
    "nothing": "Nothing found",
    "annotated": "Annotated",
    "unannotated": "Not annotated",
    "unchecked": "Not checked",
}


def _query(request: HttpRequest) -> listing.Query:
    try:
        return listing.Query.model_validate(request.GET.dict())
    except ValidationError:
        messages.warning(request, "That search or filter cannot be used, so everything is shown.")
        return listing.Query.model_validate({})


def list_collections(request: HttpRequest) -> HttpResponse:
    pages = Paginator(keeping.visible_to(user_of(request)), _COLLECTIONS_A_PAGE)
    page = pages.get_page(request.GET.get("page"))
    context = {"page": page, "statuses": list(map(status_of, page)), "form": ReadingForm()}
    return render(request, "collections/list.html", context)


@require_POST
def create(request: HttpRequest) -> HttpResponse:
    name, files = request.POST.get("name", "").strip(), request.FILES.getlist("files")
    if "example" in request.POST:
        name = "Example: six invented articles"
        files = [SimpleUploadedFile(EXAMPLE.name, EXAMPLE.read_bytes())]
    try:
        keeping.check_upload(files, options := ReadingForm(request.POST).options())
        name = name or PurePath(files[0].name or "").stem[: limits.NAME_CHARACTERS]
        keeping.add_files(collection := keeping.create(user_of(request), name), files, options)
    except EvenhandError as error:
        messages.error(request, for_page(str(error)))
        return redirect("collections:list")
    return redirect("collections:collection", collection.pk)


def _columns(sort: str) -> list[dict[str, Any]]:
    columns = []
    for heading, order in _COLUMNS:
        direction = None
        if sort.lstrip("-") == order.lstrip("-"):
            direction = "descending" if sort.startswith("-") else "ascending"
            order = sort[1:] if sort.startswith("-") else f"-{sort}"
        number = heading not in ("Document", "Slant")
        columns.append({"heading": heading, "order": order, "sorted": direction, "number": number})
    return columns


def show_collection(request: HttpRequest, number: int) -> HttpResponse:
    collection = keeping.readable(user := user_of(request), number)
    found = listing.list_entries(collection, query := _query(request))
    notices = collection.notices.order_by("-rejected", "pk")[:_NOTICES_SHOWN]
    context = {
        "status": status_of(collection),
        "is_owner": collection.owner_id == user.pk,
        "notices": [for_page(notice.message) for notice in notices],
        "notice_count": collection.notices.count(),
        "query": query,
        "entries": found.entries,
        "page": found.paginator.get_page(query.page),
        "columns": _columns(query.sort),
        "choices": {"show": _SHOWN, "type": BIAS_TYPES, "slant": LEANINGS},
        "form": ReadingForm(),
    }
    return render(request, "collections/collection.html", context)


def show_document(request: HttpRequest, number: int, document: int) -> HttpResponse:
    entry = keeping.readable_entry(user := user_of(request), number, document)
    # Its neighbours are those of the list from which it was opened.
    order = listing.matching(entry.collection, _query(request), keep=entry)
    at, record = order.index(entry.pk), record_of(entry)
    context = {
        "entry": entry,
        "data": {"record": record, "me": user.username},
        # In a template, a column named "items" would hide the method.
        "metadata": record["metadata"].items(),
        "leanings": LEANINGS,
        "place": at + 1,
        "count": len(order),
        "previous": order[at - 1] if at else None,
        "next": order[at + 1] if at + 1 < len(order) else None,
    }
    return render(request, "collections/document.html", context)


def _owners_action(act: Callable[[HttpRequest, Collection], None]) -> Callable[..., HttpResponse]:
    @require_POST
    def view(request: HttpRequest, number: int) -> HttpResponse:
        collection = keeping.owned(user_of(request), number)
        try:
            act(request, collection)
        except EvenhandError as error:
            messages.error(request, for_page(str(error)))
        return redirect("collections:collection", number)

    return view


@_owners_action
def add_files(request: HttpRequest, collection: Collection) -> None:
    keeping.add_files(
        collection, request.FILES.getlist("files"), ReadingForm(request.POST).options()
    )


@_owners_action
def cancel(request: HttpRequest, collection: Collection) -> None:
    keeping.stop_job(collection)


@_owners_action
def resume(request: HttpRequest, collection: Collection) -> None:
    keeping.start_job(collection)


@_owners_action
def share(request: HttpRequest, collection: Collection) -> None:
    names = request.POST.get("names", "").replace(",", " ").split()
    keeping.share(collection, names)
    messages.success(request, f"Shared with {', '.join(names) or 'nobody'}.")


@require_POST
def delete(request: HttpRequest, number: int) -> HttpResponse:
    keeping.delete(collection := keeping.owned(user_of(request), number))
    messages.success(request, f"Deleted “{collection.name}”.")
    return redirect("collections:list")
