"""Differences with their intervals: a column for each two groups, and an axis for each unit."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from evenhand.coverage.measures import MEASURES, Measure
from evenhand.coverage.records import Comparison, Difference
from evenhand.render.comparison.behind import Behind
from evenhand.render.comparison.drawing import INK, RULE, SOFT, WIDTH, caption, short
from evenhand.render.comparison.wording import by_contrast

_MOST_COLUMNS = 3
_INCHES_A_ROW, _INCHES_AN_AXIS = 0.2, 0.55
_MAIN = ("loaded-words", "sentiment", "injustices")
# Their own colours, since the groups' would suggest a group.
_SERIES = {
    "All documents": (INK, "o"),
    "Within topics": ("#7b3294", "s"),
    "Corrected by people's coding": ("#8c6d1f", "D"),
}

# A place on the chart, for a difference: its axes and its row.
_Rows = dict[tuple[str, tuple[str, str]], tuple[Axes, int]]


def differences_chart(result: Comparison, behind: Behind) -> Figure | None:
    corrected = result.validation.differences if result.validation else ()
    families = (result.differences, result.within_topics, corrected)
    series = {name: some for name, some in zip(_SERIES, families, strict=True) if some}
    contrasts = list(by_contrast(result.differences))
    compared = {difference.measure for difference in result.differences}
    found = {name for g in result.groups for name, rate in g.rates.items() if rate.count}
    measures = [
        m for m in MEASURES if m.name in compared and (m.name in found or ":" not in m.name)
    ]
    if not measures:
        return None
    row_inches = _INCHES_A_ROW * (1 + 0.3 * (len(series) - 1))
    lay_out = _by_unit if len(contrasts) <= _MOST_COLUMNS else _by_measure
    figure, rows = lay_out(measures, contrasts, row_inches)

    reach: dict[str, float] = {}
    for number, (name, differences) in enumerate(series.items()):
        shift = 0.27 * (number - (len(series) - 1) / 2)
        for one in differences:
            if place := rows.get((one.measure, one.between)):
                axes, row = place
                _mark(axes, row + shift, one, *_SERIES[name], behind)
                ends = (abs(end or 0) for end in (one.estimate, one.low, one.high))
                reach[axes.get_xlabel()] = max(reach.get(axes.get_xlabel(), 0.01), *ends)
    for axes in figure.axes:
        edge = 1.08 * reach.get(axes.get_xlabel(), 1)
        axes.set_xlim(-edge, edge)
    if len(series) > 1:
        keys = [
            Line2D([], [], color=_SERIES[n][0], marker=_SERIES[n][1], ms=5, mfc="white")
            for n in series
        ]
        figure.legend(keys, list(series), loc="outside upper center", ncols=len(series))
    caption(
        figure, result, "Lines are 95% intervals. A filled mark is significant after correction."
    )
    return figure


def _by_unit(
    measures: Sequence[Measure], contrasts: Sequence[tuple[str, str]], row_inches: float
) -> tuple[Figure, _Rows]:
    units: dict[str, list[Measure]] = {}
    for measure in measures:
        units.setdefault(measure.unit, []).append(measure)
    height = row_inches * len(measures) + _INCHES_AN_AXIS * len(units) + 1
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    heights = [len(some) + 0.2 for some in units.values()]
    grid = figure.subplots(len(units), len(contrasts), squeeze=False, height_ratios=heights)
    rows: _Rows = {}
    for column, (first, second) in enumerate(contrasts):
        top = grid[0, column]
        if len(contrasts) == 1:
            top.set_title(f"← higher for {short(second)}", loc="left")
            top.set_title(f"higher for {short(first)} →", loc="right")
        else:
            top.set_title(f"{short(first)} minus {short(second)}", wrap=True)
        for axes, (unit, some) in zip(grid[:, column], units.items(), strict=True):
            _frame(axes, ["" if column else m.label for m in some], unit)
            rows |= {(m.name, (first, second)): (axes, row) for row, m in enumerate(some)}
    return figure, rows


def _by_measure(
    measures: Sequence[Measure], contrasts: Sequence[tuple[str, str]], row_inches: float
) -> tuple[Figure, _Rows]:
    """For many groups: a row each, and only the main measures."""
    main = [measure for measure in measures if measure.name in _MAIN] or measures[:1]
    figure = Figure(figsize=(WIDTH, row_inches * len(contrasts) + 1.6), layout="constrained")
    labels = [f"{short(first)} minus {short(second)}" for first, second in contrasts]
    rows: _Rows = {}
    for column, measure in enumerate(main):
        axes = figure.add_subplot(1, len(main), column + 1, title=measure.label)
        _frame(axes, ["" if column else label for label in labels], measure.unit)
        rows |= {(measure.name, between): (axes, row) for row, between in enumerate(contrasts)}
    return figure, rows


def _frame(axes: Axes, labels: Sequence[str], unit: str) -> None:
    axes.set_yticks(range(len(labels)), labels, color=INK)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.set_xlabel(f"Difference ({unit})", fontsize=8, labelpad=2)
    axes.xaxis.set_major_locator(MaxNLocator(6, symmetric=True, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="x", labelsize=8, length=2)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y", color=RULE, linewidth=0.4)
    axes.axvline(0, color=SOFT, linewidth=0.8)


def _mark(axes: Axes, y: float, one: Difference, colour: str, marker: str, behind: Behind) -> None:
    if one.low is not None and one.high is not None:
        axes.plot([one.low, one.high], [y, y], color=colour, linewidth=1.1, solid_capstyle="butt")
    url = behind.measure(one.measure, *one.between)
    fill = colour if one.significant else "white"
    axes.plot(one.estimate, y, marker=marker, ls="none", ms=4.8, color=colour, mfc=fill, url=url)
