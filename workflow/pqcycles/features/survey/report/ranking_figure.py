"""Every build's cost, with one row per scheme, fastest first."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.analysis.leaks import LEAK, VERDICT
from pqcycles.analysis.quality import estimated
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report.groups import ComparisonGroup, surveyed
from pqcycles.report import marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import log_axis
from pqcycles.report.frames import in_order, pages, where
from pqcycles.report.panels import LEAST_ROWS, MOST_ROWS, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)


def ranking_plots(view: View) -> Iterator[Plot]:
    for group in surveyed(view, LEAST_ROWS):
        rows = group.main_rows("rankings")
        builds = rows[rows["cost"] > 0].groupby(["scheme", "operation", "variant"], sort=False)
        rows = rows.loc[builds["cost"].idxmin()]
        fastest = group.main_rows("fastest")
        caption = _WORDS.caption(group, rows, fastest, view.run.study.compilers)
        leaking_first = in_order(fastest, VERDICT, [LEAK])
        schemes = in_order(leaking_first.drop_duplicates("scheme"), "scheme", group.schemes)
        schemes = schemes[schemes["scheme"].isin(rows["scheme"])]
        for name, page in pages(group.name("ranking"), schemes, scheme=MOST_ROWS):
            yield Plot(name, caption, _draw(group, rows, page))


def _draw(group: ComparisonGroup, rows: pd.DataFrame, page: pd.DataFrame) -> Figure:
    schemes = list(page["scheme"])
    variants = [name for name in group.view.run.study.variants if name in set(rows["variant"])]
    rows = marks.in_series(rows, "variant", variants, spread=0)
    names = [wording.with_caveat(row) for row in each_row(page)]
    parts = [(label(name), where(rows, operation=name)) for name in group.operations]
    figure, panels = row_panels(parts, "scheme", schemes, names=names)
    for (panel, shown), operation in zip(panels, group.operations, strict=True):
        costs = where(rows, operation=operation)[["q1", "cost", "q3"]]
        log_axis(panel, "x", costs.to_numpy(float).ravel(), most_ticks=4)
        known = estimated(shown)
        panel.hlines(known["place"], known["q1"], known["q3"], color=style.INK, linewidth=0.7)
        marks.dots(panel, shown, "cost", bound=marks.COST_BOUND)
        for row in each_row(marks.in_rows(group.ranking(operation), "scheme", schemes)):
            panel.text(
                1.02,
                row["place"],
                wording.rank(row),
                transform=panel.get_yaxis_transform(),
                va="center_baseline",
                fontsize=style.small_font_size(),
            )
    setting = group.view.where(rows)
    below = f"{group.costs(rows)} per call, lower is better"
    explain(figure, marks.dot_keys(rows, marks.COST_BOUND), below, setting)
    return figure
