"""The speedup of -O3 over -O2, with one row per scheme."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.analysis.breadth import MOST_COMPILERS
from pqcycles.analysis.result import Analysis
from pqcycles.features.survey.report.groups import ComparisonGroup, comparison_groups
from pqcycles.report import marks, style
from pqcycles.report import scheme_wording as wording
from pqcycles.report.axes import label_below, legend_above, log_axis
from pqcycles.report.frames import by, first, pages, unique, where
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

_VERDICTS = {"faster": 0, "slower": 4, "same": 2, "unclear": 7}  # positions in the palette


def flag_pairs(group: ComparisonGroup) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """For each pair of builds: the name of its files, words to tell it from any others, and its rows."""
    rows = group.main_rows("optimisation")
    several = rows["compiler"].nunique() > 1
    if rows["compiler"].nunique() > MOST_COMPILERS:  # optimisation.csv has the others
        rows = where(rows, compiler=first(rows, "compiler"))
    pairs = rows.groupby(["compiler", "baseline", "variant"], sort=False)
    for number, ((compiler, baseline, variant), own) in enumerate(pairs, start=1):
        name = group.name("optimisation") + f".{number}" * (pairs.ngroups > 1)
        yield name, f" ({baseline} and {variant}, {compiler})" * (several or pairs.ngroups > 1), own


def flag_plots(analysis: Analysis) -> Iterator[Plot]:
    for group in comparison_groups(analysis):
        for stem, pair, rows in flag_pairs(group):
            if rows["scheme"].nunique() < LEAST_ROWS:
                continue
            caption = f"The speedup of -O3 over -O2 for the {group.title}{pair}, in {group.costs(rows)}, with its "
            imported = wording.are_imported(rows)
            caption += (
                f"verdict. {wording.NO_INTERVALS}" if imported else "95% interval and verdict."
            )
            for name, page in pages(stem, rows, scheme=MOST_ROWS):
                yield Plot(name, caption, _draw(rows, unique(page["scheme"])))


def _draw(rows: pd.DataFrame, schemes: list[str]) -> Figure:
    operations = unique(rows["operation"])
    figure, panels = scheme_panels(schemes, operations)
    for panel, operation in zip(panels, operations, strict=True):
        own = placed(where(rows, operation=operation), schemes)
        log_axis(panel, "x", [1, *marks.reach(rows)], most_ticks=6)
        panel.axvline(1, color=style.INK, linewidth=0.5)
        marks.whiskers(panel, own, own["y"].to_numpy(float))
        for verdict, alike in by(own, "verdict"):
            marked_dots(panel, alike, "speedup", _VERDICTS[verdict], marks.RATIO_BOUND)
    keys = [(dot_key(n), name) for name, n in _VERDICTS.items() if name in set(rows["verdict"])]
    legend_above(figure, [*keys, *caveat_keys(rows, marks.ratio_bound_key())])
    label_below(figure, "cost at -O2 over cost at -O3: above 1, -O3 is faster")
    return figure
