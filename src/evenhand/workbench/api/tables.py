"""The routes that take a table of judgements, as rows or as a file."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, JsonResponse
from ninja import File, Form, Router
from ninja.files import UploadedFile
from pydantic import Field

from evenhand.formats.annotations.options import Format, Unit
from evenhand.labels.options import Level
from evenhand.workbench import uploads
from evenhand.workbench.api.bodies import Body

if TYPE_CHECKING:
    from evenhand.labels.table import Table

router = Router(tags=["judgements"])

_EXAMPLE = [
    {"item": item, "annotator": annotator, "label": label, "pair": 1, "group": group}
    for annotator, labels in (("a", (2, 2)), ("b", (2, 5)))
    for item, group, label in zip((1, 2), ("women", "men"), labels, strict=True)
]


class _TableOptions(Body):
    scale: str | None = Field(None, description="The allowed labels: 1-10, or low,mid,high.")
    item_column: str | None = None
    annotator_column: str | None = None
    label_column: str | None = None
    text_column: str | None = None
    annotator_columns: list[str] = Field([], description="A wide table's, one an annotator.")

    def columns(self) -> dict[str, str]:
        named = {key: name for key, name in self if key.endswith("_column") and name is not None}
        return {key.removesuffix("_column"): name for key, name in named.items()}


class AgreeOptions(_TableOptions):
    level: Level = Level.NOMINAL
    multi_label: bool = False
    top: int = Field(10, ge=0, description="How many disputed items to list.")


class AuditOptions(_TableOptions):
    positive: str | None = None
    threshold: float | None = None
    shift: float | None = None
    false_discovery_rate: float = 0.05
    pair_column: str | None = None
    group_column: str | None = None
    gold_column: str | None = None
    reputation_column: str | None = None
    survey_column: str | None = None


class _Rows(Body):
    rows: list[dict[str, Any]] = Field(examples=[_EXAMPLE])

    def table(self) -> "Table":
        from evenhand.labels.table import collect

        return collect(enumerate(self.rows, 1), source="rows")


class _FileOptions(_TableOptions):
    encoding: str | None = None
    sheet: str | None = None
    source: Format | None = Field(None, alias="from", description="Found by itself if absent.")
    question: str | None = None
    offsets: Unit | None = None
    all_seen: bool = False

    def table(self, file: UploadedFile) -> "Table":
        from evenhand.formats.judgements import read_judgements

        with uploads.saved(file) as upload:
            table = read_judgements(
                upload.path,
                named=[*self.columns().values(), *self.annotator_columns],
                form=Format.CSV if self.annotator_columns else self.source,
                columns=self.columns(),
                unit=self.offsets,
                **self.model_dump(include={"question", "all_seen", "encoding", "sheet"}),
            )
        unread = [replace(row, message=upload.plain(row.message)) for row in table.unread]
        return replace(table, source=upload.name, unread=unread)


class AgreeRequest(_Rows, AgreeOptions):
    pass


class AgreeForm(_FileOptions, AgreeOptions):
    pass


class AuditRequest(_Rows, AuditOptions):
    pass


class AuditForm(_FileOptions, AuditOptions):
    pass


def _agree(table: "Table", options: AgreeOptions) -> JsonResponse:
    from evenhand.labels import agreement

    result = agreement.agree(
        table,
        disputed=options.top,
        columns=options.columns(),
        **options.model_dump(include={"level", "scale", "multi_label", "annotator_columns"}),
    )
    return JsonResponse(result.to_dict())


def _audit(table: "Table", options: AuditOptions) -> JsonResponse:
    from evenhand.labels import audit as library

    passed = {
        "scale",
        "positive",
        "threshold",
        "shift",
        "false_discovery_rate",
        "annotator_columns",
    }
    result = library.audit(table, columns=options.columns(), **options.model_dump(include=passed))
    return JsonResponse(result.to_dict())


@router.post("/agree")
def agree(request: HttpRequest, body: AgreeRequest) -> JsonResponse:
    """Measures how far annotators agree. A row has `item`, `annotator` and `label`."""
    return _agree(body.table(), body)


@router.post("/agree/file")
def agree_file(
    request: HttpRequest, file: File[UploadedFile], options: Form[AgreeForm]
) -> JsonResponse:
    """The same, for any file that `evenhand agree` reads."""
    return _agree(options.table(file), options)


@router.post("/audit")
def audit(request: HttpRequest, body: AuditRequest) -> JsonResponse:
    """Finds whose ratings shift with the identity. A row also has `pair` and `group`."""
    return _audit(body.table(), body)


@router.post("/audit/file")
def audit_file(
    request: HttpRequest, file: File[UploadedFile], options: Form[AuditForm]
) -> JsonResponse:
    """The same, for any file that `evenhand audit` reads."""
    return _audit(options.table(file), options)
