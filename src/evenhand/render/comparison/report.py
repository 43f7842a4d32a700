"""A comparison as one HTML file, in which every figure leads to its sentences."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from evenhand.coverage.measures import BY_NAME
from evenhand.coverage.records import Comparison
from evenhand.render import figures
from evenhand.render.comparison import wording
from evenhand.render.comparison.behind import Behind, pieces, remarks
from evenhand.render.comparison.circles import circles_chart
from evenhand.render.comparison.drawing import Chart, inline, picture
from evenhand.render.comparison.intervals import differences_chart
from evenhand.render.comparison.timeline import trend_chart
from evenhand.render.page import fill

CHARTS: Mapping[str, Chart] = {
    "differences": differences_chart,
    "circles": circles_chart,
    "trend": trend_chart,
}
_MOST_PAIRS, _MOST_LOGGED = 300, 200


def comparison_page(result: Comparison) -> Iterator[str]:
    behind = Behind(result)
    drawn = {name: picture(chart, result, "svg", behind) for name, chart in CHARTS.items()}
    return fill(
        "compare.html",
        result=result,
        # Matplotlib has escaped every text in them.
        charts={name: svg and Markup(inline(svg)) for name, svg in drawn.items()},
        rates={group.name: group.rates for group in result.groups},
        measures=BY_NAME,
        behind=behind,
        pieces=pieces,
        remarks=remarks,
        wording=wording,
        figure=figures.figure,
        most_pairs=_MOST_PAIRS,
        most_logged=_MOST_LOGGED,
    )
