"""Figures in the Audit page, written as the commands write them."""

from django import template

from evenhand.render import audit, figures
from evenhand.render.forest import Axis

register = template.Library()
register.filter("figure", figures.figure)
register.filter("with_interval", figures.with_interval)
register.filter("tally", audit.tally)
register.filter("versus", audit.versus)


@register.filter
def place(value: float, axis: Axis) -> str:
    return f"{axis.place(value)}%"


@register.filter
def band(reach: float | None, axis: Axis) -> dict[str, str]:
    """From minus to plus `reach`, or the whole axis if no shift could have been found."""
    left = 0 if reach is None else axis.place(-reach)
    return {"x": f"{left}%", "width": f"{100 - 2 * left:.2f}%"}


@register.filter
def entries(votes: dict[str, int]) -> list[tuple[str, int]]:
    """`votes.items` would find a label that is called "items"."""
    return list(votes.items())
