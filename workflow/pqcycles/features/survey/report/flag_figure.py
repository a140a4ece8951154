"""The speedup of -O3 over -O2, a row for each scheme."""

from collections.abc import Iterator

from matplotlib.axes import Axes

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.result import Analysis
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.features.survey.report.groups import ComparisonGroup, all_fields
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

_VERDICTS = {"faster": 0, "slower": 4, "same": 2, "unclear": 7}  # places in the palette


def flag_pairs(field: ComparisonGroup) -> Iterator[tuple[list[int], str, list[Row]]]:
    """For each pair of builds: its number if there are several, its name, and its rows."""
    operations = field.operations
    rows = [row for row in field.rows("optimisation") if row["operation"] in operations]
    pairs = grouped_rows(rows, "compiler", "baseline", "variant")
    for number, ((compiler, baseline, variant), own) in enumerate(pairs.items(), start=1):
        yield [number] * (len(pairs) > 1), f"{baseline} and {variant}, {compiler}", own


def flag_plots(analysis: Analysis) -> Iterator[Plot]:
    for field in all_fields(analysis):
        for number, pair, rows in flag_pairs(field):
            names = list(dict.fromkeys(row["scheme"] for row in rows))
            operations = list(dict.fromkeys(row["operation"] for row in rows))
            ends = [1, *(row[key] for row in rows for key in ("speedup", "ci_low", "ci_high"))]
            for page, schemes in pages(names if len(names) >= LEAST_ROWS else [], MOST_ROWS):
                figure, panels = scheme_panels(schemes, operations)
                at = {scheme: y for y, scheme in enumerate(schemes)}
                for panel, operation in zip(panels, operations, strict=True):
                    log_axis(panel, "x", ends, most_ticks=6)
                    own = [r for r in rows if r["operation"] == operation and r["scheme"] in at]
                    _draw(panel, own, at)
                seen = {row["verdict"] for row in rows}
                keys = [(dot_key(n), v) for v, n in _VERDICTS.items() if v in seen]
                legend_above(figure, keys + caveat_keys(rows, marks.ratio_bound_key()))
                label_below(figure, "cost at -O2 over cost at -O3: above 1, -O3 is faster")
                caption = (
                    f"The speedup of -O3 over -O2 for the {field.title} ({pair}), with its "
                ) + (
                    f"verdict. {wording.NO_INTERVALS}"
                    if wording.are_imported(rows)
                    else "95% interval and verdict."
                )
                yield Plot(field.name("optimisation", *number, *page), caption, figure)


def _draw(panel: Axes, rows: list[Row], at: dict[str, int]) -> None:
    panel.axvline(1, color=style.INK, linewidth=0.5)
    low, high = ([row[key] for row in rows] for key in ("ci_low", "ci_high"))
    panel.hlines([at[row["scheme"]] for row in rows], low, high, color=style.INK, linewidth=0.7)
    for (verdict,), alike in grouped_rows(rows, "verdict").items():
        points = [(row, (row["speedup"], at[row["scheme"]])) for row in alike]
        marked_dots(panel, points, _VERDICTS[verdict], marks.RATIO_BOUND)
