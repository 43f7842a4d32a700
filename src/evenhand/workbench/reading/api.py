"""What the pages' own scripts ask for. These routes are not part of the public API."""

from dataclasses import replace
from itertools import islice
from typing import Any, Literal

from django.http import HttpRequest, JsonResponse
from ninja import File, Form, Router
from ninja.files import UploadedFile
from pydantic import Field

from evenhand.errors import InputError
from evenhand.settings.style import Sensitivity
from evenhand.text.document import Document
from evenhand.text.records import to_plain
from evenhand.workbench import checking, limits, uploads
from evenhand.workbench.accounts.access import user_of
from evenhand.workbench.accounts.models import User
from evenhand.workbench.api.bodies import Body
from evenhand.workbench.api.tables import AgreeForm, AuditForm
from evenhand.workbench.reading.models import LONGEST_PHRASE, AllowedPhrase

router = Router()

# Of a file's documents, how many are offered to choose from.
_MOST_OFFERED = 100


class _Text(Body):
    text: str
    markdown: bool = False

    def document(self) -> Document:
        from evenhand.formats.markdown import with_prose

        document = checking.document_of(self.text)
        return with_prose(document) if self.markdown else document


class _Draft(_Text):
    # Tells one browser's draft from another's.
    id: str = Field(max_length=64)
    caret: int = 0
    sensitivity: Sensitivity | None = None


class _Article(_Text):
    descriptors: list[str] = Field([], max_length=limits.DESCRIPTORS)


class _Message(Body):
    text: str
    # The moderator's corrections, as `evenhand.counter` takes them.
    parts: dict[str, Any] | None = None
    insist: bool = False


class _Allowing(Body):
    phrase: str = Field(max_length=LONGEST_PHRASE, pattern=r"^[^\x00]+$")
    allowed: bool


class _Ratings(AgreeForm, AuditForm):
    download: Literal["html", "csv", "json"] | None = None


def allowed_phrases(user: User) -> list[str]:
    return sorted(AllowedPhrase.objects.filter(user=user).values_list("phrase", flat=True))


@router.post("/pages/draft", include_in_schema=False)
def recheck_draft(request: HttpRequest, body: _Draft) -> JsonResponse:
    from evenhand.workbench.reading.notes import notes_of
    from evenhand.workbench.reading.rechecking import memory_of

    document = body.document()
    options = checking.options_for(only=["wording", "stereotypes"], sensitivity=body.sensitivity)
    memory = memory_of((user_of(request).pk, body.id, options))
    done = memory.recheck(checking.checker_for(options), document, near=body.caret)
    return JsonResponse(
        {
            "notes": notes_of(done.report),
            "warnings": [] if done.pending else done.report.warnings,
            "sentences": len(done.report.sentences) + done.pending,
            "read": done.read,
            "pending": done.pending,
        }
    )


@router.post("/pages/allowed", include_in_schema=False)
def allow_phrase(request: HttpRequest, body: _Allowing) -> list[str]:
    user = user_of(request)
    if body.allowed:
        AllowedPhrase.objects.get_or_create(user=user, phrase=body.phrase)
    else:
        AllowedPhrase.objects.filter(user=user, phrase=body.phrase).delete()
    return allowed_phrases(user)


@router.post("/pages/file", include_in_schema=False)
def open_file(
    request: HttpRequest, file: File[UploadedFile], text_column: Form[str] = ""
) -> dict[str, Any]:
    """The first documents of a file, and what the reader has to say of it."""
    from evenhand.formats.detection import format_of_name
    from evenhand.formats.documents import InputFormat, ReadOptions, read_documents

    notes: list[str] = []
    with uploads.saved(file) as upload:
        options = ReadOptions(text_column=text_column or None)
        stream = read_documents([upload.path], options, on_note=notes.append)
        entries = list(islice(stream, _MOST_OFFERED + 1))
        # It holds the file open, and the file is about to be deleted.
        del stream
        documents, problems = [], []
        for entry in entries[:_MOST_OFFERED]:
            if not isinstance(entry, Document):
                problems.append(entry.message)
            elif len(entry.text) > limits.TEXT_CHARACTERS:
                problems.append(
                    f"{upload.name}: a text of {len(entry.text):,} characters is too long for "
                    f"this page, which takes {limits.TEXT_CHARACTERS:,}. Upload it to a collection."
                )
            elif entry.text.strip():
                documents.append(replace(entry, id=upload.plain(entry.id)))
                notes += entry.warnings
        if not documents:
            raise InputError(problems[0] if problems else f"{upload.name}: holds no text.")
    return {
        "documents": [{"id": document.id, "text": document.text} for document in documents],
        "more": len(entries) > _MOST_OFFERED,
        "markdown": format_of_name(upload.name) == InputFormat.MARKDOWN,
        "notes": [upload.plain(note) for note in dict.fromkeys([*notes, *problems])],
    }


@router.post("/pages/slant", include_in_schema=False)
def read_slant(request: HttpRequest, body: _Article) -> JsonResponse:
    from evenhand.render.slant import deletion_check, track_record

    options = checking.options_for(only=["slant"], descriptors=body.descriptors)
    report = checking.checker_for(options).check(body.document())
    assert report.slant is not None
    return JsonResponse(
        {
            **to_plain(report.slant),
            "track_record": track_record(report.slant),
            "deletion_check": deletion_check(report.slant),
            "warnings": report.warnings,
        }
    )


@router.post("/pages/reply", include_in_schema=False)
def draft_replies(request: HttpRequest, body: _Message) -> JsonResponse:
    from evenhand.api_counter import counter

    text = checking.document_of(body.text).text
    return JsonResponse(counter(text, parts=body.parts, insist=body.insist, chat_url="").to_dict())


@router.post("/pages/ratings", include_in_schema=False)
def read_ratings(
    request: HttpRequest, file: File[UploadedFile], options: Form[_Ratings]
) -> dict[str, str]:
    from evenhand.workbench.reading import ratings

    chosen = options.model_dump(include={"level", "scale", "positive"})
    results = ratings.measure(options.table(file), columns=options.columns(), **chosen)
    return {"content": ratings.written(results, options.download)}


@router.post("/pages/ratings/example", include_in_schema=False)
def example_ratings(request: HttpRequest) -> dict[str, str]:
    from evenhand.workbench.reading import ratings

    return {"content": ratings.example()}
