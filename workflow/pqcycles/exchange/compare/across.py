"""comparison.csv: what each operation's ratios say over all schemes."""

import numpy as np
import pandas as pd
from scipy import special

from pqcycles.analysis.cost import combined_statistic
from pqcycles.analysis.quality import UPPER_BOUND, worst_quality
from pqcycles.exchange.compare.columns import table
from pqcycles.stats.intervals import t_quantile

# A KEM's keygen is not pooled with a signature's, and no scheme is counted once per variant.
_ALIKE = ["baseline", "other", "kind", "variant", "unit", "operation"]
_LEAST_SPREAD = 1e-12  # relative; a smaller one is rounding error, and allows no test


def across_schemes(ratios: pd.DataFrame) -> pd.DataFrame:
    """Paired t-tests on the costs and on their logarithms. Upper bounds are left out."""
    if ratios.empty:
        return table("comparison", [])
    bound = ratios[UPPER_BOUND]
    above, below = (ratios[f"{side}_cost"].mask(bound) for side in ("baseline", "other"))
    groups = ratios.assign(
        raw=above - below,
        log=np.log(above / below),
        lower=below < above,
        quality=ratios["quality"].mask(bound, "ok"),
    ).groupby(_ALIKE, sort=False)
    count = groups["log"].count()
    rows = pd.DataFrame({"schemes": count, "left_out": groups.size() - count})
    rows["lower_in_other"] = groups["lower"].sum().where(count > 0)
    rows["quality"] = groups["quality"].agg(worst_quality).where(count > 0, "noisy")
    rows["statistic"] = groups["statistic"].agg(combined_statistic)
    for scale in ("raw", "log"):
        differences = groups[scale]
        largest = np.maximum(np.maximum(differences.max(), -differences.min()), 1)
        spread = differences.std()
        rows[f"error_{scale}"] = spread.where(spread > _LEAST_SPREAD * largest) / np.sqrt(count)
        rows[f"t_{scale}"] = differences.mean() / rows[f"error_{scale}"]
        rows[f"p_{scale}"] = 2 * special.stdtr(count - 1, -rows[f"t_{scale}"].abs())
    centre, reach = groups["log"].mean(), (count - 1).map(t_quantile) * rows["error_log"]
    rows["geometric_mean_ratio"] = np.exp(centre)
    rows["ci_low"], rows["ci_high"] = np.exp(centre - reach), np.exp(centre + reach)
    return table("comparison", rows.reset_index())
