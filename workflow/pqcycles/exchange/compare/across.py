"""One row of comparison.csv: what an operation's ratios say over all schemes."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import special

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.quality import estimates, inherited
from pqcycles.analysis.summary_rows import grouped_rows
from pqcycles.stats.arrays import Floats
from pqcycles.stats.intervals import t_quantile

# A KEM's keygen is not pooled with a signature's, nor one scheme counted once for each variant.
ALIKE = ("baseline", "other", "kind", "variant", "statistic", "unit", "operation")
_STATISTICS = ("geometric_mean_ratio", "ci_low", "ci_high", "t_raw", "p_raw", "t_log", "p_log")


def across_schemes(ratios: Sequence[Row]) -> list[Row]:
    return [_summed_up(rows) for rows in grouped_rows(ratios, *ALIKE).values()]


def _error(differences: Floats) -> float:
    """Of their mean. NaN where there is no spread to test against."""
    spread = float(differences.std(ddof=1)) if len(differences) > 1 else 0
    visible = spread > 1e-12 * max(1, float(np.abs(differences).max()))
    return spread / math.sqrt(len(differences)) if visible else math.nan


def _paired_t(differences: Floats) -> tuple[float, float]:
    """With its two-sided p-value."""
    t = float(differences.mean()) / _error(differences)
    return t, 2 * float(special.stdtr(len(differences) - 1, -abs(t)))


def _summed_up(ratios: Sequence[Row]) -> Row:
    rows = estimates(ratios)
    about = {key: ratios[0][key] for key in ALIKE}
    about |= {"schemes": len(rows), "left_out": len(ratios) - len(rows)}
    if not rows:
        return about | dict.fromkeys(_STATISTICS, math.nan) | {"quality": "noisy"}
    above, below = (
        np.array([r[key] for r in rows], float) for key in ("baseline_cost", "other_cost")
    )
    logs = np.log(above / below)
    centre, reach = float(logs.mean()), t_quantile(len(rows) - 1) * _error(logs)
    return (
        about
        | dict(zip(("t_raw", "p_raw"), _paired_t(above - below), strict=True))
        | dict(zip(("t_log", "p_log"), _paired_t(logs), strict=True))
        | {
            "geometric_mean_ratio": math.exp(centre),
            "ci_low": float(np.exp(centre - reach)),
            "ci_high": float(np.exp(centre + reach)),
            "lower_in_other": int((below < above).sum()),
            "quality": inherited(rows)["quality"],
        }
    )
