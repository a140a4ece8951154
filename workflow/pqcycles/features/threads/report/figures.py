"""Slowdown and throughput against the number of threads."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from pqcycles.features.threads.report.groups import loaded, thread_groups
from pqcycles.features.threads.report.published import (
    OURS,
    THEIRS,
    latencies_beside,
    publication,
    slowdowns_beside,
)
from pqcycles.features.threads.stored import ALL, SINGLE
from pqcycles.report import marks, style
from pqcycles.report.axes import Numbers, log_axis
from pqcycles.report.frames import first, pages, unique, where
from pqcycles.report.plot import Plot, explain, new_figure
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.wording.labels import label, phrase

_WORDS = prose_of(__file__)
_MOST_BUILDS = 6
_MOST_TICKS = 7
_PANEL_INCHES = 1.55
_SHADES = {"siblings": "#e3edf5", "oversubscribed": "#f0f0f0"}
_APART = 0.018  # neighbouring builds' marks, as a share of the axis
_DOT = 9
_DASHES = {OURS: (1, 0), THEIRS: (3.7, 1.6)}


def _pages(view: View) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each build is a series, and has its marks a little beside those of the others."""
    for group, rows in thread_groups(view):
        if not loaded(rows).empty:
            for suffix, page in pages(group, rows, build=_MOST_BUILDS):
                spread = _APART * page["build"].nunique()
                own = marks.in_series(page, "build", legend=str, spread=spread)
                place = own["threads"] * own["threads"].max() ** own["offset"]
                yield suffix, own.assign(place=place)


def _count_axis(panel: Axes, counts: Iterable[float]) -> None:
    ticks = sorted(set(counts))
    room = max(ticks[-1] / ticks[0], 2) ** 0.1
    panel.set(xscale="log", xlim=(ticks[0] / room, ticks[-1] * room))
    shown = ticks[:1]
    for tick in ticks:
        if tick / shown[-1] > (ticks[-1] / ticks[0]) ** (1 / (_MOST_TICKS + 1)):
            shown.append(tick)
    panel.set_xticks(shown)
    panel.xaxis.set_major_formatter(Numbers("{:.4g}".format))
    panel.xaxis.set_minor_locator(NullLocator())


def _thread_axis(panel: Axes, rows: pd.DataFrame) -> None:
    """The shade of each placement starts half way to its first count."""
    placements = dict(sorted(zip(rows["threads"], rows["placement"], strict=True)))
    counts = list(placements)
    _count_axis(panel, counts)
    edges = [*(math.sqrt(a * b) for a, b in pairwise(counts)), panel.get_xlim()[1]]
    for count, (left, right) in zip(counts[1:], pairwise(edges), strict=True):
        if shade := _SHADES.get(placements[count]):
            panel.axvspan(left, right, color=shade, linewidth=0, zorder=0)


def _curves(panel: Axes, rows: pd.DataFrame, column: str, prefix: str | None) -> list[float]:
    """Draws one line per build, with the interval in the columns that start with `prefix`.
    Returns the values that the axis must include."""
    marks.lines(panel, rows, "place", column)
    marks.dots(panel, rows, "place", column, size=_DOT)
    if prefix is None:
        return list(rows[column])
    ends = rows.assign(ci_low=rows[f"{prefix}ci_low"], ci_high=rows[f"{prefix}ci_high"])
    marks.whiskers(panel, ends, column, upright=True)
    return list(marks.reach(ends, column))


def _legend(page: pd.DataFrame) -> list[marks.Entry]:
    placements = set(page["placement"])
    shades = [(Patch(color=shade), name) for name, shade in _SHADES.items() if name in placements]
    return [*marks.series_keys(page), *shades, *marks.caveat_keys(page)]


def slowdown_plots(view: View) -> Iterator[Plot]:
    for suffix, page in _pages(view):
        operations = unique(page["operation"])
        figure = new_figure(2 * _PANEL_INCHES, wide=len(operations) > 1)
        grid = figure.subplots(2, len(operations), squeeze=False)
        shown = []
        for panels, experiment in zip(grid, (ALL, SINGLE), strict=True):
            panels[0].set_ylabel("slowdown of a thread")
            for panel, operation in zip(panels, operations, strict=True):
                panel.set_title(f"{label(operation)}, experiment {experiment}")
                _thread_axis(panel, page)
                rows = where(page, experiment=experiment, operation=operation)
                shares = sorted(set(zip(rows["threads"], rows["threads_per_core"], strict=True)))
                panel.plot(*zip(*shares, strict=True), "--", color=style.GREY)
                slowest, colours = rows["max_slowdown"], list(rows["colour"])
                panel.scatter(rows["place"], slowest, 16, colours, marker="_", linewidth=1)
                shown += _curves(panel, rows, "mean_slowdown", "")
                shown += [*slowest, *rows["threads_per_core"]]
        for panel in grid.flat:
            log_axis(panel, "y", shown)
        share = Line2D([], [], color=style.GREY, linestyle="--")
        keys = [*_legend(page), (share, "threads per core")]
        explain(figure, keys, first(page, "workers"), view.where(page))
        yield Plot(f"threads-slowdown{suffix}", _WORDS.slowdown(), figure)


def throughput_plots(view: View) -> Iterator[Plot]:
    for suffix, page in _pages(view):
        operations = unique(page["operation"])
        figure = new_figure(1.25 * _PANEL_INCHES)
        *rates, latency = panels = figure.subplots(1, len(operations) + 1)
        for panel in panels:
            _thread_axis(panel, page)
        shown = []
        for panel, operation in zip(rates, operations, strict=True):
            panel.set_title(f"{label(operation)} per second")
            rows = where(page, experiment=SINGLE, operation=operation)
            shown += _curves(panel, rows, "operations_per_second", None)
        for panel in rates:
            log_axis(panel, "y", shown)
        latency.set_title("normalised latency")
        latency.axhline(1, color=style.INK, linewidth=0.5)
        rows = where(page, experiment=ALL, operation=operations[0])
        shown = _curves(latency, rows, "normalised_latency", "latency_")
        log_axis(latency, "y", [0.9, 1.1, *shown], margin=0.15)
        explain(figure, _legend(page), first(page, "workers"), view.where(page))
        yield Plot(f"threads-throughput{suffix}", _WORDS.throughput(), figure)


def published_plots(view: View) -> Iterator[Plot]:
    for group in thread_groups(view):
        if (slowdowns := where(slowdowns_beside(group.rows), experiment=ALL)).empty:
            continue
        slowdowns = where(slowdowns, operation=slowdowns["operation"].iloc[-1])
        latencies = latencies_beside(group.rows)
        for name, page in pages(f"threads-published{group.suffix}", latencies, build=_MOST_BUILDS):
            figure = _beside_published(page, slowdowns, view.where(group.rows))
            yield Plot(name, _WORDS.published(page, publication()), figure)


def _beside_published(latencies: pd.DataFrame, slowdowns: pd.DataFrame, setting: str) -> Figure:
    builds = unique(latencies["build"])
    figure = new_figure(1.6 * _PANEL_INCHES, wide=len(builds) > 2)
    grid = figure.subplots(2, len(builds), squeeze=False)
    lines = (
        (latencies, "normalised_latency", "normalised latency"),
        (slowdowns, "mean_slowdown", f"slowdown of\n{phrase(first(slowdowns, 'operation'))}"),
    )
    for panels, (rows, column, quantity) in zip(grid, lines, strict=True):
        panels[0].set_ylabel(quantity)
        shown = [1.0, *rows[column][rows["build"].isin(builds)]]
        for panel, build in zip(panels, builds, strict=True):
            _count_axis(panel, latencies["threads_per_core"])
            own = marks.in_series(where(rows, build=build), "source", list(_DASHES))
            sources = own["source"].to_numpy()
            marks.lines(panel, own, "threads_per_core", column, style=sources, dashes=_DASHES)
            marks.dots(panel, own, "threads_per_core", column, size=_DOT)
            log_axis(panel, "y", shown, most_ticks=5, margin=0.12)
    for panel, build in zip(grid[0], builds, strict=True):
        panel.set_title(build)
    ours, theirs = (
        Line2D([], [], color=style.colour(n), marker=style.marker(n), dashes=dashes)
        for n, dashes in enumerate(_DASHES.values())
    )
    keys = [(ours, OURS), (theirs, publication().author)]
    explain(figure, keys, "threads per physical core", setting)
    return figure
