"""What the charts share: their look, and turning a figure into a file."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from evenhand.coverage.records import Comparison
from evenhand.render.comparison.behind import Behind
from evenhand.render.escape import for_terminal

Chart = Callable[[Comparison, Behind], Figure | None]

INK, SOFT, RULE = "#1f2328", "#59636e", "#d5d9de"
# Okabe and Ito's, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
MARKERS = ("o", "s", "^", "D", "v", "P")
WIDTH = 10.0
_LONGEST_NAME = 28
_DOTS_AN_INCH = 300
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "text.color": INK,
    "text.parse_math": False,
    "axes.edgecolor": SOFT,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.labelcolor": SOFT,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    "legend.frameon": False,
    "svg.fonttype": "none",
}
# Matplotlib's settings are global, and a server draws in several threads.
_drawing = Lock()


def short(name: str) -> str:
    name = re.sub("[\ufffe\uffff]", "", for_terminal(name))
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def colours(result: Comparison) -> dict[str, str]:
    """For the largest groups, as many as can be told apart."""
    largest = sorted(result.groups, key=lambda group: -group.documents)[: len(COLOURS)]
    names = [group.name for group in result.groups if group in largest]
    return dict(zip(names, COLOURS, strict=False))


def caption(figure: Figure, result: Comparison, text: str) -> None:
    status = "A model's reading" if result.validated else "Unvalidated: a model's reading"
    figure.supxlabel(f"{text} {status}.", x=0.01, ha="left", fontsize=8, color=SOFT, wrap=True)


@dataclass(frozen=True)
class Picture:
    # In which each mark links to its sentences.
    linked_svg: str
    png: bytes | None

    @property
    def svg(self) -> bytes:
        """For a file of its own, where the links would lead nowhere."""
        return re.sub(r"<a xlink:href=[^>]*>|</a>", "", self.linked_svg).encode()

    @property
    def element(self) -> str:
        """For a page."""
        svg = self.linked_svg[self.linked_svg.index("<svg") :]
        svg = re.sub(r"<metadata>.*?</metadata>", "", svg, count=1, flags=re.DOTALL)
        svg = re.sub(r'<a xlink:href="(#s\d+)"[^>]*>', r'<a href="\1" tabindex="-1">', svg)
        return re.sub(r'<g id="[\w.]+">', "<g>", svg)


def picture(chart: Chart, result: Comparison, behind: Behind, *, with_png: bool) -> Picture | None:
    """None if there is nothing to draw."""
    style = {**_STYLE, "svg.hashsalt": chart.__name__}
    with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        if (figure := chart(result, behind)) is None:
            return None
        svg, png = io.StringIO(), io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
        if with_png:
            # Laying out takes as long as drawing, and is done.
            figure.set_layout_engine(None)
            figure.savefig(png, format="png", dpi=_DOTS_AN_INCH)
        return Picture(svg.getvalue(), png.getvalue() or None)
