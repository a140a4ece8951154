"""The speedup of -O3 over -O2, with one row per scheme."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.breadth import MOST_COMPILERS
from pqcycles.features.survey.report.groups import ComparisonGroup, comparison_groups
from pqcycles.report import marks
from pqcycles.report.frames import first, pages, unique, where
from pqcycles.report.panels import LEAST_ROWS, MOST_ROWS, draw_speedups, panel_per, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import View
from pqcycles.wording.labels import phrase

_WORDS = prose_of(__file__)
_PAIR = ["compiler", "baseline", "variant"]
_VERDICTS = {"faster": 0, "slower": 4, "same": 2, "unclear": 7}  # positions in the palette


def flag_pairs(group: ComparisonGroup) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """For each pair of builds: the name of its files, words to tell it from any others, and its rows."""
    rows = group.main_rows("optimisation")
    several = rows["compiler"].nunique() > 1
    if rows["compiler"].nunique() > MOST_COMPILERS:  # optimisation.csv has the others
        rows = where(rows, compiler=first(rows, "compiler"))
    pairs = rows.groupby(_PAIR, sort=False)
    for number, (_, own) in enumerate(pairs, start=1):
        name = group.name("optimisation") + (f".{number}" if pairs.ngroups > 1 else "")
        compiler, baseline, variant = (phrase(first(own, key)) for key in _PAIR)
        words = f" ({baseline} and {variant}, {compiler})" if several or pairs.ngroups > 1 else ""
        yield name, words, own


def flag_plots(view: View) -> Iterator[Plot]:
    for group in comparison_groups(view):
        for stem, pair, rows in flag_pairs(group):
            if rows["scheme"].nunique() < LEAST_ROWS:
                continue
            caption, setting = _WORDS.caption(group, pair, rows), view.where(rows)
            verdicts, looks = list(_VERDICTS), list(_VERDICTS.values())
            dots = marks.in_series(rows, "verdict", verdicts, legend=str, spread=0, looks=looks)
            parts = panel_per(dots, "operation")
            for name, page in pages(stem, rows, scheme=MOST_ROWS):
                figure, panels = row_panels(parts, "scheme", unique(page["scheme"]))
                draw_speedups(panels, marks.reach(rows), most_ticks=6)
                below = "cost at -O2 over cost at -O3: above 1, -O3 is faster"
                explain(figure, marks.dot_keys(dots), below, setting)
                yield Plot(name, caption, figure)
