"""Each scheme's ratio, in one panel per operation, with the geometric mean below."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.exchange.compare.report.tables import ratio_of
from pqcycles.exchange.compare.result import Compared
from pqcycles.model.manifest import END_TO_END
from pqcycles.report import marks, style
from pqcycles.report.frames import by, pages, unique
from pqcycles.report.panels import draw_speedups, panel_per, row_inches, row_panels
from pqcycles.report.plot import Plot, explain
from pqcycles.report.prose import prose_of
from pqcycles.report.view import MOST_CASES
from pqcycles.wording.labels import label

_WORDS = prose_of(__file__)
_MEAN = "geometric mean"
_LIMITS = {"pair": MOST_CASES, "operation": 3, "scheme": 30}  # of one figure


def ratio_plots(result: Compared) -> Iterator[Plot]:
    ratios = result.tables["ratios"].rename(columns={"ratio": "speedup"})
    means = result.tables["comparison"].rename(columns={"geometric_mean_ratio": "speedup"})
    differing = [key for key in ("baseline", "other", "variant") if ratios[key].nunique() > 1]
    ratios, means = (own.assign(pair=_pairs(own, differing)) for own in (ratios, means))
    means = means.assign(scheme=_MEAN)[means["schemes"] > 1]
    kinds = by(ratios, "kind")
    for kind, own in kinds:
        stem = f"comparison.{kind or 'other'}" if len(kinds) > 1 else "comparison"
        outer = own["operation"].isin(END_TO_END)
        parts = {stem: own[outer], f"{stem}.inner" if outer.any() else stem: own[~outer]}
        for name, part in parts.items():
            for page, rows in pages(name, part, **_LIMITS):
                shown = rows[["kind", "pair", "operation"]].drop_duplicates()
                yield _draw(page, rows, means.merge(shown))


def _pairs(rows: pd.DataFrame, columns: list[str]) -> list[str]:
    """What tells the pairs of builds apart."""
    return [", ".join(map(label, names)) for names in rows[columns].to_numpy()]


def _draw(name: str, ratios: pd.DataFrame, means: pd.DataFrame) -> Plot:
    rows = pd.concat([ratios, means] if len(means) else [ratios], ignore_index=True)
    schemes, rows = unique(rows["scheme"]), marks.in_series(rows, "pair", legend=str)
    height = 0.5 + len(schemes) * row_inches(rows["pair"].nunique(), 0.14)
    figure, panels = row_panels(panel_per(rows, "operation"), "scheme", schemes, height)
    draw_speedups(panels, most_ticks=5)
    if len(means):
        for axes, _ in panels:
            axes.axhline(len(schemes) - 1.5, color=style.INK, linewidth=0.4)
    what = ratio_of(ratios)
    explain(figure, marks.dot_keys(rows), f"Ratio of {what}; above 1, the latter costs less")
    return Plot(name, _WORDS.caption(what, ratios, means), figure)
