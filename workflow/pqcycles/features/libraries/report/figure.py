"""Each library's cost from bytes and with a loaded key: a row of panels per parameter set."""

from collections.abc import Iterator
from itertools import product

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.features.libraries.report.groups import FamilyGroup, family_groups
from pqcycles.model.manifest import WITH_LOADED_KEY
from pqcycles.report import marks
from pqcycles.report.frames import pages, unique, where
from pqcycles.report.panels import row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.view import View
from pqcycles.wording.labels import labels

_MOST_SCHEMES = 3
_ROW_INCHES = 0.23
_ROOM_FOR_LABELS = 1.38
_FROM_BYTES, _LOADED = "from bytes", "with a loaded key"


def library_plots(view: View) -> Iterator[Plot]:
    for group in family_groups(view, "libraries"):
        caption = (
            f"{group.costs} per call of {group.family}, in order of the sum "
            f"of the costs from bytes. {marks.about_intervals(group.rows)}"
        )
        for name, rows in pages(f"libraries{group.suffix}", group.rows, scheme=_MOST_SCHEMES):
            yield Plot(name, caption, _draw(group, rows))


def _draw(group: FamilyGroup, rows: pd.DataFrame) -> Figure:
    operations = group.from_bytes
    totals = rows[rows["operation"].isin(operations)].groupby("variant", sort=False)["cost"].mean()
    variants, schemes = list(totals.sort_values(kind="stable").index), unique(rows["scheme"])
    # An operation with a loaded key shares the panel of the one from bytes.
    panels = {
        own: name for name in operations for own in (name, *WITH_LOADED_KEY.get(name, ())[1:])
    }
    shown = rows.assign(panel=rows["operation"].map(panels)).dropna(subset="panel")
    shown["key"] = [_FROM_BYTES if name in operations else _LOADED for name in shown["operation"]]
    shown = marks.in_series(shown, "key", sorted(set(shown["key"])), legend=str)
    parts = [
        (labels(scheme, operation), where(shown, scheme=scheme, panel=operation))
        for scheme, operation in product(schemes, operations)
    ]
    height = 0.05 + len(schemes) * (0.4 + _ROW_INCHES * len(variants))
    figure, placed = row_panels(parts, "variant", variants, height, across=len(operations))
    for axes, own in placed:
        marks.valued_bars(axes, own, "cost", _ROOM_FOR_LABELS)
        axes.xaxis.grid(True)
    below = f"{group.unit} per call, lower is better"
    explain(figure, marks.bar_keys(shown), below, group.view.where(rows))
    return figure
