"""Fills the templates of self-contained HTML reports. Each extends `page.html`."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


@cache
def _environment() -> Environment:
    return Environment(
        loader=PackageLoader("evenhand.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def fill(template: str, **values: Any) -> Iterator[str]:
    """The page in pieces, so that a long report streams."""
    return _environment().get_template(template).generate(**values)
