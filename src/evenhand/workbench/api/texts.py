"""The routes that take one text."""

from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema

from evenhand.workbench import checking

router = Router()


class CheckRequest(Schema):
    text: str
    only: list[str] | None = None
    sensitivity: str | None = None
    suggestions: bool = True
    all_stereotypes: bool = False
    descriptors: list[str] | None = None


@router.post("/check")
def check(request: HttpRequest, body: CheckRequest) -> dict[str, Any]:
    options = checking.options_for(**body.model_dump(exclude={"text"}))
    return checking.checker_for(options).check(checking.document_of(body.text)).to_dict()
