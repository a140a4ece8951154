"""The speedup of -O3 over -O2, with one row per scheme."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from pqcycles.analysis.breadth import MOST_COMPILERS
from pqcycles.analysis.result import Analysis
from pqcycles.features.survey.report.groups import ComparisonGroup, comparison_groups
from pqcycles.report import marks
from pqcycles.report.axes import label_below, legend_above
from pqcycles.report.frames import first, pages, unique, where
from pqcycles.report.panels import LEAST_ROWS, MOST_ROWS, scheme_panels
from pqcycles.report.plot import Plot
from pqcycles.report.prose import prose_of
from pqcycles.report.view import view_of
from pqcycles.wording.labels import label, phrase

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


def flag_plots(analysis: Analysis) -> Iterator[Plot]:
    for group in comparison_groups(analysis):
        for stem, pair, rows in flag_pairs(group):
            if rows["scheme"].nunique() < LEAST_ROWS:
                continue
            caption, setting = _WORDS.caption(group, pair, rows), view_of(analysis).where(rows)
            for name, page in pages(stem, rows, scheme=MOST_ROWS):
                yield Plot(name, caption, _draw(rows, unique(page["scheme"]), setting))


def _draw(rows: pd.DataFrame, schemes: list[str], setting: str) -> Figure:
    operations = unique(rows["operation"])
    verdicts, looks = list(_VERDICTS), list(_VERDICTS.values())
    rows = marks.in_series(rows, "verdict", verdicts, legend=str, spread=0, looks=looks)
    figure, panels = scheme_panels(schemes, list(map(label, operations)))
    for panel, operation in zip(panels, operations, strict=True):
        own = marks.in_rows(where(rows, operation=operation), "scheme", schemes)
        marks.speedups(panel, own, marks.reach(rows), most_ticks=6)
    legend_above(figure, marks.dot_keys(rows))
    label_below(figure, "cost at -O2 over cost at -O3: above 1, -O3 is faster", setting)
    return figure
