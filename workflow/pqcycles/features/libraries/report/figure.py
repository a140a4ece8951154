"""Each library's cost from bytes and with a loaded key: a row of panels per parameter set."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from pqcycles.features.libraries.report.groups import FamilyGroup, family_groups
from pqcycles.model.manifest import WITH_LOADED_KEY
from pqcycles.report import marks
from pqcycles.report.axes import fitted, label_below, legend_above, name_rows, panel_inches
from pqcycles.report.frames import by, pages, where
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import View
from pqcycles.util import numbers

_MOST_SCHEMES = 3
_ROW_INCHES = 0.23
_ROOM_FOR_LABELS = 1.38
_SERIES = ("from bytes", "with a loaded key")


def library_plots(view: View) -> Iterator[Plot]:
    for group in family_groups(view, "libraries"):
        caption = (
            f"{group.costs} per call of {group.family} on {view.where(group.rows)}, in order "
            f"of the sum of the costs from bytes. {marks.about_intervals(group.rows)}"
        )
        for name, rows in pages(f"libraries{group.suffix}", group.rows, scheme=_MOST_SCHEMES):
            yield Plot(name, caption, _draw(group, rows))


def _draw(group: FamilyGroup, rows: pd.DataFrame) -> Figure:
    operations = group.from_bytes
    totals = rows[rows["operation"].isin(operations)].groupby("variant", sort=False)["cost"].mean()
    variants, schemes = list(totals.sort_values(kind="stable").index), by(rows, "scheme")
    loaded = {WITH_LOADED_KEY[name][1] for name in operations if name in WITH_LOADED_KEY}
    series = marks.series_of(_SERIES[: 1 + bool(loaded & set(rows["operation"]))])
    figure = new_figure(len(schemes) * (0.4 + _ROW_INCHES * len(variants)))
    grid = figure.subplots(len(schemes), len(operations), squeeze=False)
    room = panel_inches(figure, variants, len(operations))
    for panels, (scheme, own) in zip(grid, schemes, strict=True):
        for panel, operation in zip(panels, operations, strict=True):
            name_rows(panel, variants, named=panel is panels[0])
            panel.set_title(fitted(f"{scheme} {operation}", room))
            names = [operation, *WITH_LOADED_KEY.get(operation, ())[1:]]
            _bars(panel, [where(own, operation=name) for name in names], series, variants)
    legend_above(figure, marks.bar_keys(series, rows))
    label_below(figure, f"{group.unit} per call, lower is better")
    return figure


def _bars(
    panel: Axes, parts: list[pd.DataFrame], series: dict[str, marks.Series], variants: list[str]
) -> None:
    for rows, look in zip(parts, series.values(), strict=False):
        rows = rows[rows["variant"].isin(variants)]
        marks.bars(panel, rows, "cost", look.heights(rows["variant"], variants), look)
    reach = np.concatenate([marks.reach(rows, "cost") for rows in parts])
    panel.set_xlim(0, _ROOM_FOR_LABELS * max(reach, default=1))
    panel.xaxis.set_major_locator(MaxNLocator(4))
    panel.xaxis.set_major_formatter(FuncFormatter(lambda value, _: numbers.compact(value)))
    panel.xaxis.grid(True)
