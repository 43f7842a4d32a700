"""The API's routes for collections."""

from typing import Any, Literal

from django.http import HttpRequest, JsonResponse, StreamingHttpResponse
from ninja import File, Form, Query, Router, Schema, Status
from ninja.files import UploadedFile
from pydantic import Field

from evenhand.formats.options import InputFormat, ReadOptions
from evenhand.workbench.accounts.access import user_of
from evenhand.workbench.api.bodies import Body
from evenhand.workbench.collections import annotating, export, keeping, listing
from evenhand.workbench.collections.models import Annotation
from evenhand.workbench.collections.status import CollectionStatus, status_of
from evenhand.workbench.collections.stored import load_document

router = Router(tags=["collections"])

_ONE = "/collections/{int:collection}"
_DOCUMENT = _ONE + "/documents/{int:document}"


class NewCollection(Body):
    name: str


class FileOptions(Body):
    text_column: str | None = None
    lines: bool = False
    encoding: str | None = None
    sheet: str | None = None
    input_format: InputFormat | None = None


class Sharing(Body):
    names: list[str] = Field(max_length=1_000)


class NewAnnotation(Body):
    kind: Annotation.Kind
    value: str = Field(description="accepted or rejected; or the label, leaning or comment.")
    start: int | None = None
    end: int | None = None


class SavedAnnotation(Schema):
    number: int
    kind: Annotation.Kind
    value: str
    start: int | None
    end: int | None
    text: str | None
    author: str
    time: str


class ListedDocument(Schema):
    number: int = Field(validation_alias="pk")
    id: str = Field(validation_alias="name")
    opening: str
    state: str
    words: int
    findings: int
    stereotypes: int
    rate: float
    slant: str
    annotations: int = Field(validation_alias="annotation_count")


class DocumentPage(Schema):
    documents: list[ListedDocument] = Field(validation_alias="entries")
    total: int = Field(validation_alias="paginator.count")
    pages: int = Field(validation_alias="paginator.num_pages")


class ListedNotice(Schema):
    message: str
    rejected: bool


@router.get("/collections", response=list[CollectionStatus])
def list_collections(request: HttpRequest) -> list[CollectionStatus]:
    """Yours, and those shared with you, newest first."""
    return [status_of(collection) for collection in keeping.visible_to(user_of(request))]


@router.post("/collections", response={201: CollectionStatus})
def create_collection(request: HttpRequest, body: NewCollection) -> Status[CollectionStatus]:
    return Status(201, status_of(keeping.create(user_of(request), body.name)))


@router.get(_ONE, response=CollectionStatus)
def get_collection(request: HttpRequest, collection: int) -> CollectionStatus:
    """Ask until `state` is `done`."""
    return status_of(keeping.readable(user_of(request), collection))


@router.delete(_ONE, response={204: None})
def delete_collection(request: HttpRequest, collection: int) -> Status[None]:
    keeping.delete(keeping.owned(user_of(request), collection))
    return Status(204, None)


@router.post(_ONE + "/files", response={202: CollectionStatus})
def add_files(
    request: HttpRequest,
    collection: int,
    files: File[list[UploadedFile]],
    options: Form[FileOptions],
) -> Status[CollectionStatus]:
    """Any files that `evenhand check` reads. A background job reads and checks them."""
    found = keeping.owned(user_of(request), collection)
    keeping.add_files(found, files, ReadOptions(**options.model_dump()))
    return Status(202, status_of(found))


@router.post(_ONE + "/cancel", response=CollectionStatus)
def cancel_job(request: HttpRequest, collection: int) -> CollectionStatus:
    keeping.stop_job(found := keeping.owned(user_of(request), collection))
    return status_of(found)


@router.post(_ONE + "/resume", response=CollectionStatus)
def resume_job(request: HttpRequest, collection: int) -> CollectionStatus:
    keeping.start_job(found := keeping.owned(user_of(request), collection))
    return status_of(found)


@router.put(_ONE + "/sharing", response=CollectionStatus)
def share_collection(request: HttpRequest, collection: int, body: Sharing) -> CollectionStatus:
    """These accounts, and no others, can then read, annotate and download it."""
    keeping.share(found := keeping.owned(user_of(request), collection), body.names)
    return status_of(found)


@router.get(_ONE + "/notices", response=list[ListedNotice])
def list_notices(request: HttpRequest, collection: int) -> Any:
    """Rows and files that could not be read, and choices that were made in reading."""
    return keeping.readable(user_of(request), collection).notices.order_by("pk")


@router.get(_ONE + "/documents", response=DocumentPage)
def list_documents(
    request: HttpRequest, collection: int, query: Query[listing.Query]
) -> listing.Listing:
    return listing.list_entries(keeping.readable(user_of(request), collection), query)


@router.get(_DOCUMENT, response=dict[str, Any])
def get_document(request: HttpRequest, collection: int, document: int) -> JsonResponse:
    """A report as `/check` gives it, with `number`, `state` and `annotations`."""
    entry = keeping.readable_entry(user_of(request), collection, document)
    return JsonResponse(export.record_of(entry))


@router.post(_DOCUMENT + "/annotations", response=SavedAnnotation)
def add_annotation(
    request: HttpRequest, collection: int, document: int, body: NewAnnotation
) -> dict[str, Any]:
    """A verdict names its result by `start` and `end`. It is safe to send one again."""
    entry = keeping.readable_entry(user := user_of(request), collection, document)
    saved = annotating.annotate(entry, user, **body.model_dump())
    return annotating.describe(saved, load_document(entry.content).text)


@router.delete(_DOCUMENT + "/annotations/{int:annotation}", response={204: None})
def delete_annotation(
    request: HttpRequest, collection: int, document: int, annotation: int
) -> Status[None]:
    """Only its author can."""
    user = user_of(request)
    annotating.remove(keeping.readable_entry(user, collection, document), user, annotation)
    return Status(204, None)


_FILES = {media: {"schema": {"type": "string"}} for media in export.MEDIA_TYPES.values()}


@router.get(_ONE + "/export", openapi_extra={"responses": {200: {"content": _FILES}}})
def export_collection(
    request: HttpRequest, collection: int, format: Literal["jsonl", "csv"] = "jsonl"
) -> StreamingHttpResponse:
    """Every report, annotation and comment."""
    return export.download(keeping.readable(user_of(request), collection), format)
