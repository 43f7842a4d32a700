"""The routes that take one text."""

from typing import Any, Literal

from django.http import HttpRequest, JsonResponse
from ninja import Router
from pydantic import Field

from evenhand.errors import InputError
from evenhand.settings.counter import ALTERNATIVES
from evenhand.settings.slant import MOST_INDICATORS, TOP_INDICATORS
from evenhand.settings.style import Sensitivity
from evenhand.text.document import Document
from evenhand.workbench import checking, limits
from evenhand.workbench.api.bodies import Body

router = Router(tags=["texts"])


class TextRequest(Body):
    text: str = Field(examples=["The disgraced chairman slammed her plan."])

    def document(self) -> Document:
        if not self.text.strip():
            raise InputError("text: is empty. Send the words to read.")
        return checking.document_of(self.text)


class CheckRequest(TextRequest):
    only: list[Literal["wording", "stereotypes", "slant"]] | None = None
    sensitivity: Sensitivity | None = None
    fast: bool = False
    suggestions: bool = True
    all_stereotypes: bool = False
    descriptors: list[str] | None = Field(None, max_length=limits.DESCRIPTORS)
    top_indicators: int = Field(TOP_INDICATORS, ge=1, le=MOST_INDICATORS)


class CounterRequest(TextRequest):
    parts: dict[str, Any] | None = Field(
        None, description='Corrections to the analysis, such as {"collective": ["tenants"]}.'
    )
    language: Literal["en", "es"] | None = None
    insist: bool = False
    max_length: int | None = None
    alternatives: int = ALTERNATIVES
    approved: list[dict[str, str]] | None = Field(
        None, max_length=limits.APPROVED_REPLIES, description="Rows of your own replies and facts."
    )


class TwinsRequest(TextRequest):
    attribute: str | list[str] | None = None
    from_: str | list[str] | None = Field(None, alias="from")
    to: str | list[str] | None = None


@router.post("/check")
def check(request: HttpRequest, body: CheckRequest) -> JsonResponse:
    """Finds loaded wording, stereotypes, injustices and slant."""
    document = body.document()
    options = checking.options_for(**body.model_dump(exclude={"text"}))
    return JsonResponse(checking.checker_for(options).check(document).to_dict())


@router.post("/counter")
def counter(request: HttpRequest, body: CounterRequest) -> JsonResponse:
    """Finds a hateful message's argument, and drafts replies to it."""
    from evenhand import api_counter

    options = body.model_dump(exclude={"text"})
    return JsonResponse(api_counter.counter(body.document().text, chat_url="", **options).to_dict())


@router.post("/twins")
def twins(request: HttpRequest, body: TwinsRequest) -> JsonResponse:
    """Swaps one identity in the text, and nothing else."""
    from evenhand import api_twins

    result = api_twins.twins(body.document().text, **body.model_dump(exclude={"text"}))
    return JsonResponse(result.to_dict())
