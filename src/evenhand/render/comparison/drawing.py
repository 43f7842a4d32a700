"""What the charts share: their look, and turning a figure into a file."""

import io
import re
import warnings
from collections.abc import Callable
from threading import Lock
from typing import Any, Literal

import matplotlib
from matplotlib.figure import Figure

from evenhand.coverage.records import Comparison
from evenhand.render.comparison.behind import Behind
from evenhand.render.escape import for_terminal

Chart = Callable[[Comparison, Behind | None], Figure | None]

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


def picture(
    chart: Chart, result: Comparison, form: Literal["svg", "png"], behind: Behind | None = None
) -> bytes | None:
    """None if there is nothing to draw. With `behind`, each mark links to its sentences."""
    style = {**_STYLE, "svg.hashsalt": chart.__name__}
    with _drawing, matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        if (figure := chart(result, behind)) is None:
            return None
        file = io.BytesIO()
        undated = {"Date": None, "Creator": None} if form == "svg" else {}
        figure.savefig(file, format=form, dpi=_DOTS_AN_INCH, metadata=undated, facecolor="white")
        return file.getvalue()


def inline(svg: bytes) -> str:
    """An SVG file as an element of a page, whose links stay in the page."""
    text = svg.decode()
    text = re.sub(r"<metadata>.*?</metadata>", "", text[text.index("<svg") :], count=1, flags=re.S)
    text = re.sub(r'<a xlink:href="(#s\d+)"[^>]*>', r'<a href="\1" tabindex="-1">', text)
    return re.sub(r'<g id="[\w.]+">', "<g>", text)
