"""Each scheme's ratio, a panel for each operation, with the geometric mean below."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.analysis.summary_rows import records
from pqcycles.exchange.compare.report.tables import ratio_of
from pqcycles.exchange.compare.result import Compared
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import marks, style
from pqcycles.report.axes import fitted, label_below, legend_above, name_rows, panel_inches
from pqcycles.report.plot import Plot, new_figure
from pqcycles.report.view import MOST_CASES, by, pages, unique

_MEAN = "geometric mean"
_MOST_SCHEMES = 30
_MOST_PANELS = 3


def _with_series(rows: pd.DataFrame, differing: list[str]) -> pd.DataFrame:
    return rows.assign(series=[", ".join(key) for key in rows[differing].to_numpy().tolist()])


def ratio_plots(result: Compared) -> Iterator[Plot]:
    ratios = result.tables["ratios"].rename(columns={"ratio": "speedup"})
    means = result.tables["comparison"].rename(columns={"geometric_mean_ratio": "speedup"})
    differing = [key for key in ("baseline", "other", "variant") if ratios[key].nunique() > 1]
    ratios = _with_series(ratios, differing)
    means = _with_series(means[means["schemes"] > 1].assign(scheme=_MEAN), differing)
    whole = ratios["operation"].isin(END_TO_END)
    kinds = by(ratios, "kind")
    for kind, own in kinds:
        stem = "comparison" + f".{kind or 'other'}" * (len(kinds) > 1)
        own_whole = whole[own.index]
        parts = {
            stem: own[own_whole],
            f"{stem}.inner" if own_whole.any() else stem: own[~own_whole],
        }
        for name, part in parts.items():
            for sheet, some in pages(name, part, "series", MOST_CASES):
                for across, panels in pages(sheet, some, "operation", _MOST_PANELS):
                    for page, rows in pages(across, panels, "scheme", _MOST_SCHEMES):
                        shown = rows[["kind", "series", "operation"]].drop_duplicates()
                        yield _draw(page, rows, means.merge(shown))


def _draw(name: str, ratios: pd.DataFrame, means: pd.DataFrame) -> Plot:
    rows = pd.concat([ratios, means] if len(means) else [ratios], ignore_index=True)
    schemes, operations = unique(rows["scheme"]), unique(rows["operation"])
    series = marks.series_of(unique(rows["series"]))
    figure = new_figure(style.PAGE, 0.5 + len(schemes) * max(0.14, 0.055 * len(series) + 0.03))
    panels = figure.subplots(1, len(operations), squeeze=False)[0]
    for axes, operation in zip(panels, operations, strict=True):
        for label, own in by(rows[rows["operation"] == operation], "series"):
            marks.dots(axes, own, series[label].heights(own["scheme"], schemes), series[label])
        marks.speedup_axis(axes, marks.reach(rows), most_ticks=5)
        name_rows(axes, schemes, named=axes is panels[0])
        if len(means):
            axes.axhline(len(schemes) - 1.5, color=style.INK, linewidth=0.4)
        axes.set_title(fitted(operation, panel_inches(figure, schemes, len(panels))))
    legend_above(figure, marks.dot_keys(series if any(series) else {}, rows))
    what = ratio_of(records(ratios))
    label_below(figure, f"Ratio of {what}; above 1, the latter costs less")
    caption = f"Ratio of {what}, on a log axis."
    caption += " A scheme's whiskers are its 95% interval." * bool(ratios["ci_low"].notna().any())
    caption += " Those of the geometric mean are a 95% interval over schemes." * bool(len(means))
    return Plot(name, caption, figure)
