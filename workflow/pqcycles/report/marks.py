"""Dots, bars, lines and cells, which seaborn draws, and the intervals and caveats that we add.

`in_series` gives rows their looks, and `in_rows` their places. A noisy value is hollow. One that
rests on an upper bound has its own marker or hatching, and no interval.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from pqcycles.analysis.quality import are_bounds
from pqcycles.analysis.rows import each_row
from pqcycles.report import caveats, style
from pqcycles.report.axes import linear_axis, shortened
from pqcycles.report.frames import finite, unique
from pqcycles.report.prose import prose_of
from pqcycles.stats.arrays import Floats
from pqcycles.util import numbers
from pqcycles.wording.labels import label

Entry = tuple[Artist, str]  # of a legend

_WORDS = prose_of(__file__)
_HATCH = "//////"
_NOISY = "hollow: noisy"
_LONGEST_WHISKER = 1.5  # as a factor of its value
_DOT, _BOUND_DOT = 13, 22  # areas, in square points
_BAR_FILLED = 0.85
# As paths, because seaborn refuses to mix filled markers with those made of strokes.
_STROKES = {
    "asterisk": Path.unit_regular_asterisk(6),
    "down": Path([(0, -1), (0, 0), (0.8, 0.5), (0, 0), (-0.8, 0.5), (0, 0)]),
}


class Bound(NamedTuple):
    """How a dot that rests on an upper bound is drawn and explained."""

    marker: str
    meaning: str

    @property
    def key(self) -> Entry:
        return marker_key(self.marker, hollow=True, size=_BOUND_DOT), self.meaning


COST_BOUND = Bound("<", "upper bound")  # points to where the cost lies
RATIO_BOUND = Bound("asterisk", "rests on an upper bound: no estimate")  # too high or too low


def one_series(rows: pd.DataFrame, look: int = 0) -> pd.DataFrame:
    """For a figure with nothing to tell apart."""
    return in_series(rows.assign(series=""), "series", looks=[look])


def in_series(
    rows: pd.DataFrame,
    column: str,
    order: Sequence[str] = (),
    *,
    legend: Callable[[str], str] = label,
    spread: float = 0.8,
    looks: Sequence[int] = (),
) -> pd.DataFrame:
    """Gives each value of `column` a look, and its own part of `spread`, which is a share of a row.

    `looks` are positions in the palette, for series that do not take them in turn.
    """
    names = list(order) or unique(rows[column])
    number = pd.Index(names).get_indexer(pd.Index(rows[column]))
    chosen = [looks[n] if looks else n for n in map(int, number)]
    thickness = spread / max(1, len(names))
    return rows.assign(
        series=number,
        legend=list(map(legend, rows[column])),
        colour=list(map(style.colour, chosen)),
        marker=list(map(style.marker, chosen)),
        offset=(number - (len(names) - 1) / 2) * thickness,
        thickness=thickness,
    )


def in_rows(rows: pd.DataFrame, column: str, order: Sequence[str]) -> pd.DataFrame:
    """Gives each row its `place` along an axis that lists `order`, and drops those that have none."""
    number = pd.Index(order).get_indexer(pd.Index(rows[column]))
    return rows.assign(place=number + rows.get("offset", 0))[number >= 0]


def _are_hollow(rows: pd.DataFrame) -> "pd.Series[bool]":
    """A figure that gives hollow marks another meaning has the column `hollow`."""
    return are_bounds(rows) | rows.get("hollow", rows.get("quality") == "noisy")


def _plotted(rows: pd.DataFrame, x: str, y: str, colours: "pd.Series[str]") -> dict[str, Any]:
    """Arguments for seaborn. They have no names, which it would write beside the axes."""
    return {
        "x": rows[x].to_numpy(float),
        "y": rows[y].to_numpy(float),
        "hue": colours.to_numpy(),
        "palette": {colour: colour for colour in colours},
        "legend": False,
    }


def dots(
    axes: Axes,
    rows: pd.DataFrame,
    x: str = "speedup",
    y: str = "place",
    bound: Bound = RATIO_BOUND,
    size: float = _DOT,
) -> None:
    if (rows := finite(finite(rows, x), y).sort_values("series", kind="stable")).empty:
        return
    markers = rows["marker"].mask(are_bounds(rows), bound.marker)
    hollow = "white" if rows["thickness"].any() else "none"  # series in one place show through
    sns.scatterplot(
        **_plotted(rows, x, y, rows["colour"].mask(_are_hollow(rows), hollow)),
        style=markers.to_numpy(),
        markers={name: _STROKES.get(name, name) for name in markers},
        s=np.where(are_bounds(rows), _BOUND_DOT, size),
        edgecolor=list(rows["colour"]),
        linewidth=0.6,
        zorder=3,
        ax=axes,
    )


def lines(axes: Axes, rows: pd.DataFrame, x: str, y: str, **options: Any) -> None:
    """Joins the values of each series. The options are those of `sns.lineplot`."""
    if not finite(rows, y).empty:
        sns.lineplot(**_plotted(rows, x, y, rows["colour"]), estimator=None, ax=axes, **options)


def bars(axes: Axes, rows: pd.DataFrame, value: str) -> None:
    """Each runs to `value` from the column `start`, or else from zero. The axis must still be linear."""
    rows = rows.assign(start=rows.get("start", 0.0))
    rows = finite(rows.assign(length=rows[value] - rows["start"]), "length").sort_values("place")
    if rows.empty:
        return
    nearest = min(np.diff(rows["place"]), default=1)  # seaborn's unit of width
    sns.barplot(
        x=rows["length"].to_numpy(float),
        y=rows["place"].to_numpy(float),
        left=rows["start"].to_numpy(float),
        width=_BAR_FILLED * rows["thickness"].max() / nearest,
        orient="y",
        native_scale=True,
        errorbar=None,
        color=style.INK,
        ax=axes,
    )
    looks = zip(rows["colour"], _are_hollow(rows), are_bounds(rows), strict=True)
    for bar, (colour, hollow, bound) in zip(axes.containers[-1], looks, strict=True):
        bar.set(fc="white" if hollow else colour, ec=colour, hatch=_HATCH if bound else "")


def cells(axes: Axes, rows: pd.DataFrame, shape: tuple[int, int], **options: Any) -> None:
    """A heat map of `shade`, with `text` in the colour `ink`, at the places `y` and `x`.

    The options are those of `sns.heatmap`.
    """
    rows = rows.sort_values(["y", "x"])
    shades, texts = np.full(shape, np.nan), np.full(shape, "", object)
    shades[rows["y"], rows["x"]], texts[rows["y"], rows["x"]] = rows["shade"], rows["text"]
    font = {"size": style.small_font_size(), "va": "center_baseline", "in_layout": False}
    options |= {"xticklabels": False, "yticklabels": False}
    axes.figure.set_visible(False)  # or seaborn draws all of it, to see whether its ticks overlap
    sns.heatmap(shades, annot=texts, fmt="", annot_kws=font, ax=axes, **options)
    axes.figure.set_visible(True)
    axes.tick_params(length=0)
    for text, ink in zip(axes.texts, rows["ink"], strict=True):
        text.set_color(ink)  # seaborn's own choice is white on shades too pale for it


def _whisker_ends(
    rows: pd.DataFrame, value: str, longest: float = _LONGEST_WHISKER
) -> tuple[Floats, Floats]:
    """A very wide interval is cut, or it would squeeze every other value into a corner."""
    low, high = (rows[end].mask(are_bounds(rows)).to_numpy(float) for end in ("ci_low", "ci_high"))
    centre = rows[value].to_numpy(float)
    return np.maximum(low, centre / longest), np.minimum(high, centre * longest)


def whiskers(
    axes: Axes,
    rows: pd.DataFrame,
    value: str = "speedup",
    *,
    upright: bool = False,
    longest: float = _LONGEST_WHISKER,
) -> None:
    """The intervals that the rows bring with them. An end that was cut has an arrowhead."""

    def draw(along: Floats, across: Floats, marker: str, **look: Any) -> None:
        points = (across, along) if upright else (along, across)
        axes.plot(*points, color=style.INK, marker=marker, ms=2.2, mew=0.4, zorder=4, **look)

    places = rows["place"].to_numpy(float)
    low, high = _whisker_ends(rows, value, longest)
    line = np.column_stack([low, high, np.full(len(rows), np.nan)]).ravel()
    draw(line, np.repeat(places, 3), "_" if upright else "|", linewidth=0.5)
    for ends, key, heads in ((low, "ci_low", "<v"), (high, "ci_high", ">^")):
        if (cut := np.isfinite(ends) & (ends != rows[key].to_numpy(float))).any():
            draw(ends[cut], places[cut], heads[upright], linestyle="")


def reach(rows: pd.DataFrame, value: str = "speedup") -> Floats:
    """Every value and end of a whisker."""
    values = np.concatenate([rows[value].to_numpy(float), *_whisker_ends(rows, value)])
    return np.asarray(values[np.isfinite(values)])


def no_change(axes: Axes, *, upright: bool = False) -> None:
    line = axes.axhline if upright else axes.axvline
    line(1, color=style.GREY, linewidth=0.6, linestyle=(0, (3, 2)), zorder=2)


def valued_bars(axes: Axes, rows: pd.DataFrame, value: str, room: float) -> None:
    """Bars with their intervals and values. The axis is `room` times as long as the longest."""
    bars(axes, rows, value)
    whiskers(axes, rows, value)
    ends = np.fmax(rows[value].to_numpy(float), _whisker_ends(rows, value)[1])
    for row, end in zip(each_row(rows), ends, strict=True):
        is_ratio = value == "speedup"
        axes.annotate(
            caveats.bare_ratio(row) + numbers.TIMES if is_ratio else caveats.bare_cost(row, value),
            (end, row["place"]),
            xytext=(2.5, 0),
            textcoords="offset points",
            va="center_baseline",
            fontsize=style.small_font_size(),
        )
    axes.set_xlim(0, room * max([1, *reach(rows, value)]))
    linear_axis(axes)


def marker_key(
    marker: str, colour: str = style.INK, *, hollow: bool = False, size: float = _DOT
) -> Line2D:
    face, shape = "white" if hollow else colour, _STROKES.get(marker, marker)
    return Line2D([], [], ls="", marker=shape, color=colour, mfc=face, ms=size**0.5, mew=0.6)


def series_keys(rows: pd.DataFrame, *, as_bars: bool = False) -> list[Entry]:
    return [
        (
            Patch(color=row["colour"]) if as_bars else marker_key(row["marker"], row["colour"]),
            shortened(row["legend"], 90),
        )
        for row in each_row(rows.drop_duplicates("series").sort_values("series"))
        if row["legend"]
    ]


def caveat_keys(rows: pd.DataFrame, bound: Bound = RATIO_BOUND) -> list[Entry]:
    keys: list[Entry] = [(marker_key("o", hollow=True), _NOISY)] if caveats.any_noisy(rows) else []
    return [*keys, bound.key] if caveats.any_bound(rows) else keys


def dot_keys(rows: pd.DataFrame, bound: Bound = RATIO_BOUND) -> list[Entry]:
    return series_keys(rows) + caveat_keys(rows, bound)


def bar_keys(rows: pd.DataFrame) -> list[Entry]:
    keys = series_keys(rows, as_bars=True)
    if caveats.any_noisy(rows):
        keys.append((Patch(fc="white", ec=style.INK), _NOISY))
    if caveats.any_bound(rows):
        keys.append((Patch(fc="white", ec=style.INK, hatch=_HATCH), RATIO_BOUND.meaning))
    return keys


def about_intervals(rows: pd.DataFrame, longest: float = _LONGEST_WHISKER) -> str:
    """Sentences for a caption."""
    cut = np.zeros(len(rows), bool)
    for value in {"speedup", "cost"}.intersection(rows.columns):
        low, high = _whisker_ends(rows, value, longest)
        cut |= (low > rows["ci_low"].to_numpy(float)) | (high < rows["ci_high"].to_numpy(float))
    return _WORDS.intervals(rows, any_cut=cut.any())
