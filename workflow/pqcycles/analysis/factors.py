"""Splits each operation's total gain into the steps from one variant to the next."""

from itertools import pairwise

import numpy as np
import pandas as pd

from pqcycles.analysis.columns import table
from pqcycles.analysis.quality import is_bound
from pqcycles.model.runfolder.records import RunRecord
from pqcycles.model.variant import CONTROL

TOTAL = "total"


def factor_table(run: RunRecord, speedups: pd.DataFrame) -> pd.DataFrame:
    """The factors of an operation multiply to its total. `share` is of the total's logarithm."""
    rows = []
    compared = speedups[speedups["variant"] != CONTROL]
    for _, group in compared.groupby(["machine", "scheme", "operation", "compiler"], sort=False):
        pairs = {(row["baseline"], row["variant"]): row for row in group.to_dict("records")}
        chain = [name for name in run.study.variants if any(name in pair for pair in pairs)]
        if any(pair not in pairs for pair in (*pairwise(chain), (chain[0], chain[-1]))):
            continue  # imported ratios need not form a chain
        total = pairs[chain[0], chain[-1]]
        # Shares of a gain that is not there would be noise over nothing.
        whole = np.log(total["speedup"]) if total["verdict"] in ("faster", "slower") else np.nan
        for baseline, variant in pairwise(chain):
            step = pairs[baseline, variant]
            name = run.variants[variant].gain_over.get(baseline, f"{baseline} to {variant}")
            share = np.nan if is_bound(step) else np.log(step["speedup"]) / whole
            rows.append(step | {"factor": name, "share": share})
        rows.append(total | {"factor": TOTAL, "share": whole / whole})
    return table("factors", rows)
