"""A comparison as one HTML file, in which every figure leads to its sentences."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from evenhand.coverage.measures import BY_NAME
from evenhand.coverage.records import Comparison
from evenhand.render import figures
from evenhand.render.comparison import wording
from evenhand.render.comparison.behind import Behind, pieces, remarks
from evenhand.render.comparison.circles import circles_chart
from evenhand.render.comparison.drawing import Chart, picture
from evenhand.render.comparison.intervals import differences_chart
from evenhand.render.comparison.timeline import trend_chart
from evenhand.render.page import fill

CHARTS: Mapping[str, Chart] = {
    "differences": differences_chart,
    "circles": circles_chart,
    "trend": trend_chart,
}
_MOST_PAIRS, _MOST_LOGGED = 300, 200


class Page:
    def __init__(self, result: Comparison, *, with_png: bool = False) -> None:
        self._result = result
        self._behind = Behind(result)
        self.pictures = {
            name: picture(chart, result, self._behind, with_png=with_png)
            for name, chart in CHARTS.items()
        }

    def pieces(self) -> Iterator[str]:
        return fill(
            "compare.html",
            result=self._result,
            # Matplotlib has escaped every text in them.
            charts={name: one and Markup(one.element) for name, one in self.pictures.items()},
            rates={group.name: group.rates for group in self._result.groups},
            measures=BY_NAME,
            behind=self._behind,
            pieces=pieces,
            remarks=remarks,
            wording=wording,
            figure=figures.figure,
            most_pairs=_MOST_PAIRS,
            most_logged=_MOST_LOGGED,
        )
