"""Slowdown and throughput against the number of threads."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.threads.report.groups import FigureGroup, sheets
from pqcycles.features.threads.report.published import (
    latencies_beside,
    publication,
    slowdowns_beside,
)
from pqcycles.features.threads.stored import ALL, SINGLE
from pqcycles.report import style
from pqcycles.report.axes import fitted, label_below, legend_above, log_axis, shortened
from pqcycles.report.plot import Plot, new_figure

_MOST_BUILDS = 6
_MOST_TICKS = 7
_PANEL_INCHES = 1.55
_SHADES = {"siblings": "#e3edf5", "oversubscribed": "#f0f0f0"}
_APART = 0.018  # neighbouring builds' marks, as a share of the axis

Legend = list[tuple[Artist, str]]


def _pages(analysis: Analysis) -> Iterator[FigureGroup]:
    for sheet in sheets(analysis):
        if any(row["threads"] > 1 for row in sheet.rows):
            yield from sheet.pages(_MOST_BUILDS)


def _look(series: int) -> dict[str, Any]:
    return {"color": style.PALETTE[series], "marker": style.MARKERS[series], "markeredgewidth": 0.6}


def _count_axis(panel: Axes, counts: Iterable[float]) -> None:
    ticks = sorted(set(counts))
    room = max(ticks[-1] / ticks[0], 2) ** 0.1
    panel.set(xscale="log", xlim=(ticks[0] / room, ticks[-1] * room))
    shown = ticks[:1]
    for tick in ticks:
        if tick / shown[-1] > (ticks[-1] / ticks[0]) ** (1 / (_MOST_TICKS + 1)):
            shown.append(tick)
    panel.set_xticks(shown, [f"{tick:.4g}" for tick in shown])
    panel.xaxis.set_minor_locator(NullLocator())


def _thread_axis(panel: Axes, sheet: FigureGroup) -> None:
    """Shaded from half way to the first count of each placement."""
    placements = dict(sorted((row["threads"], row["placement"]) for row in sheet.rows))
    counts = list(placements)
    _count_axis(panel, counts)
    edges = [*(math.sqrt(a * b) for a, b in pairwise(counts)), panel.get_xlim()[1]]
    for count, (left, right) in zip(counts[1:], pairwise(edges), strict=True):
        if shade := _SHADES.get(placements[count]):
            panel.axvspan(left, right, color=shade, linewidth=0, zorder=0)


def _curves(
    panel: Axes,
    sheet: FigureGroup,
    rows: list[Row],
    figure: str,
    interval: str | None,
    top: str = "",
) -> list[float]:
    """A line for each build. Gives the values that the axis must hold."""
    builds, shown = sheet.builds, []
    step = max(row["threads"] for row in sheet.rows) ** _APART
    for (build,), own in grouped_rows(rows, "build").items():
        series = builds.index(build)
        look = _look(series)
        x = [row["threads"] * step ** (series - (len(builds) - 1) / 2) for row in own]
        y = [row[figure] for row in own]
        noisy = [n for n, row in enumerate(own) if row["quality"] == "noisy"]
        panel.plot(x, y, **look)
        if noisy:
            panel.plot(x, y, **look, markevery=noisy, linestyle="", markerfacecolor="white")
        if interval is not None:
            low, high = ([row[f"{interval}ci_{end}"] for row in own] for end in ("low", "high"))
            panel.vlines(x, low, high, color=look["color"], linewidth=0.5)
        if top:
            panel.plot(x, [row[top] for row in own], "_", color=look["color"], markersize=4)
        shown += y + [row[top] for row in own if top]
    return shown


def _legend(sheet: FigureGroup) -> Legend:
    entries: Legend = [
        (Line2D([], [], **_look(n)), shortened(build)) for n, build in enumerate(sheet.builds)
    ]
    entries += [
        (Patch(color=shade), name) for name, shade in _SHADES.items() if sheet.where(placement=name)
    ]
    if sheet.where(quality="noisy"):
        hollow = Line2D([], [], color=style.GREY, marker="o", markerfacecolor="white", linestyle="")
        entries.append((hollow, "noisy"))
    return entries


def slowdown_plots(analysis: Analysis) -> Iterator[Plot]:
    for sheet in _pages(analysis):
        operations = sheet.operations
        figure = new_figure(style.PAGE if len(operations) > 1 else style.COLUMN, 2 * _PANEL_INCHES)
        grid = figure.subplots(2, len(operations), squeeze=False)
        shown = []
        for panels, experiment in zip(grid, (ALL, SINGLE), strict=True):
            panels[0].set_ylabel("slowdown of a thread")
            for panel, operation in zip(panels, operations, strict=True):
                panel.set_title(f"{operation}, experiment {experiment}")
                _thread_axis(panel, sheet)
                rows = sheet.where(experiment=experiment, operation=operation)
                shares = sorted({(row["threads"], row["threads_per_core"]) for row in rows})
                panel.plot(*zip(*shares, strict=True), "--", color=style.GREY)
                shown += _curves(panel, sheet, rows, "mean_slowdown", "", top="max_slowdown")
                shown += [share for _, share in shares]
        for panel in grid.flat:
            log_axis(panel, "y", shown)
        share = Line2D([], [], color=style.GREY, linestyle="--")
        legend_above(figure, [*_legend(sheet), (share, "threads per core")])
        label_below(figure, sheet.workers)
        caption = (
            f"A thread's least mean over that of one thread alone, on {sheet.machine}: the mean of "
            "the threads with its 95% interval, and the slowest as a dash. Lower is better."
        )
        yield Plot(f"threads-slowdown{sheet.suffix}", caption, figure)


def throughput_plots(analysis: Analysis) -> Iterator[Plot]:
    for sheet in _pages(analysis):
        operations = sheet.operations
        figure = new_figure(style.PAGE, 1.25 * _PANEL_INCHES)
        *rates, latency = panels = figure.subplots(1, len(operations) + 1)
        for panel in panels:
            _thread_axis(panel, sheet)
        shown = []
        for panel, operation in zip(rates, operations, strict=True):
            panel.set_title(f"{operation} a second")
            rows = sheet.where(experiment=SINGLE, operation=operation)
            shown += _curves(panel, sheet, rows, "operations_per_second", None)
        for panel in rates:
            log_axis(panel, "y", shown)
        latency.set_title("normalised latency")
        latency.axhline(1, color=style.INK, linewidth=0.5)
        rows = sheet.where(experiment=ALL, operation=operations[0])
        shown = _curves(latency, sheet, rows, "normalised_latency", "latency_")
        log_axis(latency, "y", [0.9, 1.1, *shown], margin=0.15)
        legend_above(figure, _legend(sheet))
        label_below(figure, sheet.workers)
        caption = (
            f"Calls a second of all threads together on {sheet.machine}, in the experiment single; "
            "and the normalised latency with its 95% interval. That is 1 where each core does as "
            "much as under one thread, and below 1 where it does more."
        )
        yield Plot(f"threads-throughput{sheet.suffix}", caption, figure)


def _both(panel: Axes, rows: Sequence[Row], figure: str) -> list[float]:
    x = [row["threads_per_core"] for row in rows]
    ours, theirs = [row[figure] for row in rows], [row["theirs"][figure] for row in rows]
    panel.plot(x, ours, **_look(0))
    panel.plot(x, theirs, **_look(1), linestyle="--")
    if noisy := [n for n, row in enumerate(rows) if row["quality"] == "noisy"]:
        panel.plot(x, ours, **_look(0), markevery=noisy, linestyle="", markerfacecolor="white")
    return ours + theirs


def published_plots(analysis: Analysis) -> Iterator[Plot]:
    for whole in sheets(analysis):
        matched = FigureGroup(whole.suffix, whole.machine, latencies_beside(whole))
        slowdowns = [row for row in slowdowns_beside(whole) if row["experiment"] == ALL]
        operation = slowdowns[-1]["operation"] if slowdowns else ""
        slowed = FigureGroup("", "", [row for row in slowdowns if row["operation"] == operation])
        for sheet in matched.pages(_MOST_BUILDS) if slowdowns else ():
            builds = sheet.builds
            width = style.PAGE if len(builds) > 2 else style.COLUMN
            figure = new_figure(width, 1.6 * _PANEL_INCHES)
            grid = figure.subplots(2, len(builds), squeeze=False)
            lines = (
                (sheet, "normalised_latency", "normalised latency"),
                (slowed, "mean_slowdown", f"slowdown of {operation}"),
            )
            for panels, (source, column, label) in zip(grid, lines, strict=True):
                panels[0].set_ylabel(label)
                shown = [1.0]
                for panel, build in zip(panels, builds, strict=True):
                    _count_axis(panel, (row["threads_per_core"] for row in sheet.rows))
                    shown += _both(panel, source.where(build=build), column)
                for panel in panels:
                    log_axis(panel, "y", shown, most_ticks=5, margin=0.12)
            for panel, build in zip(grid[0], builds, strict=True):
                panel.set_title(fitted(build, width / len(builds) - 0.1))
            ours, theirs = Line2D([], [], **_look(0)), Line2D([], [], **_look(1), linestyle="--")
            legend_above(figure, [(ours, "this run"), (theirs, publication().author)])
            label_below(figure, "threads per physical core")
            hollow = " A hollow mark is noisy." * bool(sheet.where(quality="noisy"))
            caption = (
                f"This run on {sheet.machine} beside {publication().author}, in the experiment "
                f"all.{hollow} {publication().caveat}"
            )
            yield Plot(f"threads-published{sheet.suffix}", caption, figure)
