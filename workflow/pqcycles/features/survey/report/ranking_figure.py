"""Every build's cost, a row for each scheme, fastest first."""

from collections.abc import Iterator, Sequence

from matplotlib.axes import Axes

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import estimates
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.survey.report.groups import surveyed
from pqcycles.report import marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import label_below, legend_above, log_axis
from pqcycles.report.panels import (
    LEAST_ROWS,
    MOST_ROWS,
    caveat_keys,
    dot_key,
    marked_dots,
    scheme_panels,
)
from pqcycles.report.plot import Plot
from pqcycles.report.rows import pages


def ranking_plots(analysis: Analysis) -> Iterator[Plot]:
    for field in surveyed(analysis, LEAST_ROWS):
        operations, statistic = field.operations, field.statistic
        timed = [
            r for r in field.rows("rankings") if r["operation"] in operations and r[statistic] > 0
        ]
        rows = [
            min(compilers, key=lambda row: row[statistic])
            for compilers in grouped_rows(timed, "scheme", "operation", "variant").values()
        ]
        present = {row["variant"] for row in rows}
        variants = [name for name in analysis.run.study.variants if name in present]
        labels = {row["scheme"]: wording.with_caveat(row) for row in rows}
        for page, schemes in pages(field.schemes, MOST_ROWS):
            figure, panels = scheme_panels([labels[name] for name in schemes], operations)
            for panel, operation in zip(panels, operations, strict=True):
                own = [row for row in rows if row["operation"] == operation]
                ends = [row[q] for row in own for q in ("q1", statistic, "q3")]
                log_axis(panel, "x", ends, most_ticks=4)
                _draw(panel, own, schemes, variants, statistic)
                _write_ranks(panel, field.ranking(operation), schemes)
            keys = [(dot_key(series), name) for series, name in enumerate(variants)]
            keys += caveat_keys(rows, marks.cost_bound_key())
            legend_above(figure, keys)
            label_below(figure, f"{statistic} {field.unit} per call, lower is better")
            best = " by its best compiler" * (len(analysis.run.study.compilers) > 1)
            bar = ", and a bar through it spans the quartiles" * any(row["q1"] > 0 for row in rows)
            caption = (
                f"Cost of the {field.title}, in order of the geometric mean. A mark is the "
                f"{statistic} of one variant{best}{bar}. Right of each panel is the rank of the "
                f"scheme's fastest build. {wording.ranks(rows)}"
            )
            yield Plot(field.name("ranking", *page), caption, figure)


def _draw(
    panel: Axes, rows: list[Row], schemes: Sequence[str], variants: list[str], statistic: str
) -> None:
    at = {scheme: y for y, scheme in enumerate(schemes)}
    shown = [row for row in rows if row["scheme"] in at]
    known = estimates(shown)
    low, high = ([row[q] for row in known] for q in ("q1", "q3"))
    panel.hlines([at[row["scheme"]] for row in known], low, high, color=style.INK, linewidth=0.7)
    for (variant,), alike in grouped_rows(shown, "variant").items():
        points = [(row, (row[statistic], at[row["scheme"]])) for row in alike]
        marked_dots(panel, points, variants.index(variant), marks.COST_BOUND)


def _write_ranks(panel: Axes, ranking: list[Row], schemes: Sequence[str]) -> None:
    ranks = {row["scheme"]: wording.rank(row) for row in ranking}
    for y, scheme in enumerate(schemes):
        panel.text(
            1.02,
            y,
            ranks.get(scheme, ""),
            transform=panel.get_yaxis_transform(),
            va="center_baseline",
            fontsize=style.SMALL_FONT_SIZE,
        )
