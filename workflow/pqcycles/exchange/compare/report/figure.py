"""Each scheme's ratio, in one panel per operation, with the geometric mean below."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.exchange.compare.report.tables import ratio_of
from pqcycles.exchange.compare.result import Compared
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import marks, style
from pqcycles.report.axes import label_below, legend_above, named_panels
from pqcycles.report.frames import by, joined, pages, unique, where
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES

_MEAN = "geometric mean"
_LIMITS = {"series": MOST_CASES, "operation": 3, "scheme": 30}  # of one figure


def ratio_plots(result: Compared) -> Iterator[Plot]:
    ratios = result.tables["ratios"].rename(columns={"ratio": "speedup"})
    means = result.tables["comparison"].rename(columns={"geometric_mean_ratio": "speedup"})
    differing = [key for key in ("baseline", "other", "variant") if ratios[key].nunique() > 1]
    ratios = ratios.assign(series=joined(ratios, differing))
    means = means.assign(scheme=_MEAN, series=joined(means, differing))[means["schemes"] > 1]
    kinds = by(ratios, "kind")
    for kind, own in kinds:
        stem = "comparison" + f".{kind or 'other'}" * (len(kinds) > 1)
        outer = own["operation"].isin(END_TO_END)
        parts = {stem: own[outer], f"{stem}.inner" if outer.any() else stem: own[~outer]}
        for name, part in parts.items():
            for page, rows in pages(name, part, **_LIMITS):
                shown = rows[["kind", "series", "operation"]].drop_duplicates()
                yield _draw(page, rows, means.merge(shown))


def _draw(name: str, ratios: pd.DataFrame, means: pd.DataFrame) -> Plot:
    rows = pd.concat([ratios, means] if len(means) else [ratios], ignore_index=True)
    schemes, operations = unique(rows["scheme"]), unique(rows["operation"])
    series = marks.series_of(unique(rows["series"]))
    figure = new_figure(0.5 + len(schemes) * marks.row_inches(len(series), 0.14))
    for axes, operation in zip(named_panels(figure, schemes, operations), operations, strict=True):
        own = where(rows, operation=operation)
        marks.series_dots(axes, own, ("series", series), ("scheme", schemes))
        marks.speedup_axis(axes, marks.reach(rows), most_ticks=5)
        if len(means):
            axes.axhline(len(schemes) - 1.5, color=style.INK, linewidth=0.4)
    legend_above(figure, marks.dot_keys(series if any(series) else {}, rows))
    what = ratio_of(ratios)
    label_below(figure, f"Ratio of {what}; above 1, the latter costs less")
    caption = f"Ratio of {what}, on a log axis."
    caption += " A scheme's whiskers are its 95% interval." * bool(ratios["ci_low"].notna().any())
    caption += " Those of the geometric mean are a 95% interval over schemes." * bool(len(means))
    return Plot(name, caption, figure)
