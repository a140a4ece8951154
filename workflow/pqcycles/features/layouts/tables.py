"""layouts.csv: each speedup beside the one that placement alone could produce."""

import numpy as np

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.quality import estimated
from pqcycles.features.layouts.columns import COLUMNS
from pqcycles.stats.intervals import Z

_PLACE = ["machine", "scheme", "operation", "compiler"]


def layout_table(context: AnalysisContext) -> AnalysisResult:
    """The control's rows stay, as they give the spread of a study that has one variant."""
    layouts = context.run.method.layouts
    if layouts < 2:
        return AnalysisResult()
    rows = estimated(context.tables["speedups"])
    for side in ("baseline", "variant"):
        spreads = context.tables["summary"][[*_PLACE, "variant", "layout_spread"]]
        names = {"variant": side, "layout_spread": f"{side}_spread"}
        rows = rows.merge(spreads.rename(columns=names).dropna(), on=[*_PLACE, side])
    # Two builds that are each linked once differ by less than this in 95% of cases.
    one, other, speedup = (
        rows[name].to_numpy(float) for name in ("baseline_spread", "variant_spread", "speedup")
    )
    reach = Z * np.hypot(one, other)
    share = reach / np.maximum(np.abs(np.log(speedup)), np.maximum(reach, 1e-12))
    rows = rows.assign(layouts=layouts, placement=np.exp(reach), placement_share=share)
    return AnalysisResult({"layouts": COLUMNS.table("layouts", rows)})


TABLES = [layout_table]
