"""Nested circles: the sentence's sentiment, then the group, then the type of bias."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import circlify
from matplotlib import patches
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure

from evenhand.coverage.records import Circle, Comparison
from evenhand.language.sentiment import SENTIMENTS
from evenhand.render.comparison.behind import Behind
from evenhand.render.comparison.drawing import RULE, WIDTH, caption, colours, short

_CODES = {
    **{"factive": "F", "assertive": "A", "hedge": "H", "implicative": "I", "entailment": "E"},
    **{"report-verb": "RV", "strong-subjective": "SS", "weak-subjective": "WS"},
    **{"negative": "N", "positive": "P", "regular": "R"},
}
_PADDING = 1.05
_TALLEST = 5.0
# In points: the least radius that holds a type's name, and its code.
_HOLDS_NAME, _HOLDS_CODE = 19, 5


@dataclass(frozen=True)
class _Disc:
    radius: float
    name: str
    # Each with its centre, measured from this one's.
    inside: Sequence[tuple[float, float, "_Disc"]] = ()
    circle: Circle | None = None


def _around(name: str, discs: Sequence[_Disc]) -> _Disc:
    """Packed from the inside out, so that the innermost areas share one scale everywhere."""
    discs = sorted(discs, key=lambda disc: -disc.radius)
    if len(discs) == 1:
        return _Disc(discs[0].radius * _PADDING**2, name, [(0, 0, discs[0])])
    data = [
        {"id": at, "datum": (disc.radius / discs[0].radius) ** 2} for at, disc in enumerate(discs)
    ]
    packed = {one.ex["id"]: one for one in circlify.circlify(data)}
    scale = discs[0].radius * 1.02 / packed[0].r
    inside = [(packed[at].x * scale, packed[at].y * scale, disc) for at, disc in enumerate(discs)]
    return _Disc(scale * _PADDING, name, inside)


def _sentiment(name: str, circles: Sequence[Circle]) -> _Disc | None:
    groups: dict[str, list[_Disc]] = {}
    for circle in circles:
        if circle.sentiment == name and circle.per_100_words:
            leaf = _Disc(math.sqrt(circle.per_100_words), circle.type, circle=circle)
            groups.setdefault(circle.group, []).append(leaf)
    return _around(name, [_around(*group) for group in groups.items()]) if groups else None


def circles_chart(result: Comparison, behind: Behind) -> Figure | None:
    palette = colours(result)
    circles = [circle for circle in result.circles if circle.group in palette]
    if not (discs := [disc for name in SENTIMENTS if (disc := _sentiment(name, circles))]):
        return None
    largest = max(disc.radius for disc in discs)
    # A small circle still needs room for its heading.
    slots = [2 * max(disc.radius, 0.3 * largest) + 0.1 * largest for disc in discs]
    inches = min((WIDTH - 0.3) / sum(slots), _TALLEST / (2.25 * largest))
    figure = Figure(figsize=(WIDTH, 2.25 * largest * inches + 1.15), layout="constrained")
    axes = figure.add_subplot(aspect="equal", xlim=(0, sum(slots)))
    axes.set_ylim(-1.03 * largest, 1.22 * largest)
    axes.set_axis_off()
    for at, disc in enumerate(discs):
        x = sum(slots[:at]) + slots[at] / 2
        axes.add_patch(patches.Circle((x, 0), disc.radius, facecolor="#f2f5f8", edgecolor=RULE))
        heading = f"{disc.name.capitalize()} sentences"
        axes.text(x, disc.radius + 0.04 * largest, heading, ha="center", va="bottom", weight="bold")
        for dx, dy, group in disc.inside:
            _draw_group(axes, (x + dx, dy), group, palette[group.name], 72 * inches, behind)

    handles = [patches.Patch(facecolor=to_rgba(c, 0.5), edgecolor=c) for c in palette.values()]
    names = [short(name) for name in palette]
    figure.legend(handles, names, loc="outside upper center", ncols=min(len(names), 4), fontsize=10)
    types = {circle.type for circle in circles}
    key = ", ".join(f"{code}\u00a0{name}" for name, code in _CODES.items() if name in types)
    area = "Only the filled circles are to scale: an area is findings per 100 of the group's words"
    caption(figure, result, f"{area}, and a finding counts under each of its types. {key}.")
    return figure


def _draw_group(
    axes: Axes,
    centre: tuple[float, float],
    group: _Disc,
    colour: str,
    points: float,
    behind: Behind,
) -> None:
    ring = patches.Circle(centre, group.radius, facecolor="white", edgecolor=colour, linewidth=1.2)
    axes.add_patch(ring)
    for dx, dy, leaf in group.inside:
        x, y, size = centre[0] + dx, centre[1] + dy, leaf.radius * points
        url = behind.circle(leaf.circle) if leaf.circle else None
        fill = to_rgba(colour, 0.4)
        axes.add_patch(patches.Circle((x, y), leaf.radius, facecolor=fill, linewidth=0, url=url))
        if size >= _HOLDS_NAME:
            label, font = leaf.name.replace("-", "\n"), min(9, size / 3.1)
        elif size >= _HOLDS_CODE:
            label, font = _CODES.get(leaf.name, ""), min(7.5, size)
        else:
            continue
        axes.text(x, y, label, ha="center", va="center", size=font, url=url)
