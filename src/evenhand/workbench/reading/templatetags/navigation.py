"""The sections in the masthead."""

from dataclasses import dataclass

from django import template

register = template.Library()

_STUDIES = ("Studies", "/studies/")
_SECTIONS = (
    ("Editor", "/"),
    ("Slant", "/slant/"),
    ("Reply", "/reply/"),
    ("Collections", "/collections/"),
    ("Compare", "/compare/"),
    _STUDIES,
    ("Audit", "/audit/"),
)


@dataclass(frozen=True, slots=True)
class Link:
    name: str
    path: str
    current: bool


@register.simple_tag(takes_context=True)
def sections(context: template.RequestContext) -> list[Link]:
    here = context.request.path
    shown = [_STUDIES] if context["user"].restricted else _SECTIONS
    return [
        Link(name, path, here == path if path == "/" else here.startswith(path))
        for name, path in shown
    ]
