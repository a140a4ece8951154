"""Every build's cost, with one row per scheme, fastest first."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.analysis.leaks import LEAK, VERDICT
from pqcycles.analysis.quality import estimated
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.rows import each_row
from pqcycles.features.survey.report.groups import ComparisonGroup, surveyed
from pqcycles.report import marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import label_below, legend_above, log_axis
from pqcycles.report.cost_wording import cost_name
from pqcycles.report.frames import any_positive, by, in_order, pages, where
from pqcycles.report.panels import (
    LEAST_ROWS,
    MOST_ROWS,
    caveat_keys,
    dot_key,
    marked_dots,
    placed,
    scheme_panels,
)
from pqcycles.report.plot import Plot


def ranking_plots(analysis: Analysis) -> Iterator[Plot]:
    for group in surveyed(analysis, LEAST_ROWS):
        rows = group.main_rows("rankings")
        builds = rows[rows["cost"] > 0].groupby(["scheme", "operation", "variant"], sort=False)
        rows = rows.loc[builds["cost"].idxmin()]
        best = " by its best compiler" * (len(analysis.run.study.compilers) > 1)
        bar = ", and a bar spans the quartiles" * any_positive(rows, "q1")
        caption = (
            f"Cost of the {group.title}, in order of the geometric mean. A mark is the "
            f"{cost_name(each_row(rows))} of one variant{best}{bar}. Right of each panel is the rank of the "
            f"scheme's fastest build. {wording.ranks(rows)}"
        )
        caption += wording.leak_legend(fastest := group.main_rows("fastest"))
        leaking_first = in_order(fastest, VERDICT, [LEAK])
        schemes = in_order(leaking_first.drop_duplicates("scheme"), "scheme", group.schemes)
        schemes = schemes[schemes["scheme"].isin(rows["scheme"])]
        for name, page in pages(group.name("ranking"), schemes, scheme=MOST_ROWS):
            yield Plot(name, caption, _draw(group, rows, page))


def _draw(group: ComparisonGroup, rows: pd.DataFrame, page: pd.DataFrame) -> Figure:
    schemes = list(page["scheme"])
    variants = [name for name in group.analysis.run.study.variants if name in set(rows["variant"])]
    labels = [wording.with_caveat(row) for row in each_row(page)]
    figure, panels = scheme_panels(labels, group.operations)
    for panel, operation in zip(panels, group.operations, strict=True):
        own = where(rows, operation=operation)
        log_axis(panel, "x", own[["q1", "cost", "q3"]].to_numpy(float).ravel(), most_ticks=4)
        known = estimated(shown := placed(own, schemes))
        panel.hlines(known["y"], known["q1"], known["q3"], color=style.INK, linewidth=0.7)
        for variant, alike in by(shown, "variant"):
            marked_dots(panel, alike, "cost", variants.index(variant), marks.COST_BOUND)
        for row in each_row(placed(group.ranking(operation), schemes)):
            panel.text(
                1.02,
                row["y"],
                wording.rank(row),
                transform=panel.get_yaxis_transform(),
                va="center_baseline",
                fontsize=style.current().small_font_size,
            )
    keys = [(dot_key(series), name) for series, name in enumerate(variants)]
    legend_above(figure, [*keys, *caveat_keys(rows, marks.cost_bound_key())])
    label_below(figure, f"{group.costs(rows)} per call, lower is better")
    return figure
