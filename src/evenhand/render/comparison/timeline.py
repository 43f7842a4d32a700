"""Each group's loaded words and sentiment over time."""

from datetime import date

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from evenhand.coverage.measures import Measure
from evenhand.coverage.records import Comparison, Period
from evenhand.coverage.trend import TREND_MEASURES
from evenhand.render.comparison.behind import Behind
from evenhand.render.comparison.drawing import MARKERS, RULE, WIDTH, caption, colours, short

_MOST_LABELS = 10
# An interval from fewer documents than this is so wide that it would flatten the chart.
_FEWEST_FOR_INTERVAL = 5


def _middle(period: Period) -> float:
    return sum(date.fromisoformat(day).toordinal() for day in (period.start, period.end)) / 2


def trend_chart(result: Comparison, behind: Behind) -> Figure | None:
    palette = colours(result)
    periods = [period for period in result.trend or () if period.group in palette]
    measures = [m for m in TREND_MEASURES if any(m.name in period.rates for period in periods)]
    if not measures:
        return None
    figure = Figure(figsize=(WIDTH, 2.2 * len(measures) + 1), layout="constrained")
    panels = figure.subplots(len(measures), 1, sharex=True, squeeze=False)[:, 0]
    length = 2 * (_middle(periods[0]) - date.fromisoformat(periods[0].start).toordinal())
    looks = dict(zip(palette, zip(palette.values(), MARKERS, strict=False), strict=True))
    for axes, measure in zip(panels, measures, strict=True):
        axes.set_title(measure.label, loc="left", weight="bold")
        axes.set_ylabel(measure.unit)
        axes.grid(axis="y", color=RULE, linewidth=0.4)
        for number, (group, look) in enumerate(looks.items()):
            shift = 0.3 * length * (number - (len(looks) - 1) / 2) / len(looks)
            some = [p for p in periods if p.group == group and measure.name in p.rates]
            _draw(axes, measure, some, shift, *look, behind)
        if not measure.least:
            axes.set_ylim(bottom=0)

    names = {_middle(period): period.name.removeprefix("Week of ") for period in periods}
    ticks: list[float] = []
    for place in names:
        if not ticks or place - ticks[-1] >= (max(names) - min(names)) / _MOST_LABELS:
            ticks.append(place)
    panels[-1].set_xticks(ticks, [names[place] for place in ticks])
    keys = [Line2D([], [], color=colour, marker=marker, ms=5) for colour, marker in looks.values()]
    labels = [short(name) for name in looks]
    figure.legend(keys, labels, loc="outside upper center", ncols=min(len(keys), 4), fontsize=10)
    few = f"An open mark has under {_FEWEST_FOR_INTERVAL} documents, and no bar."
    caption(figure, result, f"Bars are 95% intervals. {few} No change over time is tested.")
    return figure


def _draw(
    axes: Axes,
    measure: Measure,
    periods: list[Period],
    shift: float,
    colour: str,
    marker: str,
    behind: Behind,
) -> None:
    places = [_middle(period) + shift for period in periods]
    rates = [period.rates[measure.name] for period in periods]
    axes.plot(places, [rate.value for rate in rates], color=colour, linewidth=1.3)
    for x, rate, period in zip(places, rates, periods, strict=True):
        is_enough = period.documents >= _FEWEST_FOR_INTERVAL
        if is_enough and rate.low is not None and rate.high is not None:
            axes.plot([x, x], [rate.low, rate.high], color=colour, linewidth=1, alpha=0.45)
        url = behind.period(period, measure.name)
        fill = colour if is_enough else "white"
        axes.plot(
            x,
            rate.value,
            marker=marker,
            ls="none",
            ms=4.8,
            color=colour,
            mfc=fill,
            url=url,
            clip_on=False,
        )
