"""The rows of summary.csv, joined with their scheme and build, and ready to be compared."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from pqcycles.analysis.columns import table
from pqcycles.analysis.frames import left_join
from pqcycles.analysis.quality import are_bounds
from pqcycles.analysis.rows import Row
from pqcycles.model.manifest import OPERATIONS
from pqcycles.model.variant import CONTROL
from pqcycles.stats.intervals import Estimate

Statistic = Literal["median", "mean"]

BUILD = ("machine", "scheme", "variant", "compiler")
# A disturbance can move a median by 20%, and an interval of disturbed samples does not show that.
NOISY_MARGIN = 0.25
MARGIN_WITHOUT_INTERVAL = 0.05

_PREFIXES = {"median": "", "mean": "mean_"}  # of the columns of each statistic's interval
_NUMBERS = ("median", "mean", "ci_low", "ci_high", "mean_ci_low", "mean_ci_high", "median_ns")
_OF_SCHEME = ("family", "kind", "mathematics", "standing", "security")
_OF_BUILD = ("flags", "implementation", "symmetric")
_KINDS = {operation: kind for kind, names in OPERATIONS.items() for operation in names[1:]}


def summary_rows(
    summary: pd.DataFrame,
    builds: pd.DataFrame | None = None,
    schemes: Iterable[Mapping[str, Any]] = (),
) -> pd.DataFrame:
    """Without the control. `schemes` holds the fields of each SchemeRecord.

    `statistic` names what the row's machine is compared by. `cost` is its value, and `low` and
    `high` are the ends of its plausible range.
    """
    rows = _filled(table("summary", summary), *BUILD, "unit", "quality")
    rows = rows.assign(**{name: pd.to_numeric(rows[name]) for name in _NUMBERS})
    rows = rows.assign(upper_bound=are_bounds(rows), varies=_varies_by_design(rows))
    rows = rows[rows["variant"] != CONTROL]

    of_builds = table("builds", [] if builds is None else builds)[[*BUILD, *_OF_BUILD]]
    of_schemes = pd.DataFrame(list(schemes), columns=["name", "level", *_OF_SCHEME], dtype=object)
    rows = left_join(rows, of_builds, BUILD)
    rows = left_join(rows, of_schemes.rename(columns={"name": "scheme"}), ["scheme"])
    implied_kind = rows["operation"].map(_KINDS).groupby(rows["scheme"]).transform("last")
    rows["kind"] = rows["kind"].where(rows["kind"].notna(), implied_kind)
    return _with_ranges(_filled(rows, *_OF_SCHEME, *_OF_BUILD))


def _filled(rows: pd.DataFrame, *texts: str) -> pd.DataFrame:
    return rows.assign(**{name: rows[name].astype(object).fillna("").astype(str) for name in texts})


def _varies_by_design(rows: pd.DataFrame) -> "pd.Series[bool]":
    """A cost that varies by design does so in every build. Otherwise the machine is the cause."""
    varies = rows["varies"].isin([True])
    steady = rows.assign(steady=~varies & (rows["quality"] != "noisy"))
    return varies & ~steady.groupby(["machine", "scheme", "operation"])["steady"].transform("any")


def _with_ranges(rows: pd.DataFrame) -> pd.DataFrame:
    """A plausible range is the 95% interval, with a margin if that is missing or too narrow."""
    # The published protocols keep disturbed samples, and are those that give the mean no interval.
    rows["understates_noise"] = (rows["quality"] == "noisy") & rows["mean_ci_low"].isna()
    for name, prefix in _PREFIXES.items():
        value, low, high = rows[name], rows[f"{prefix}ci_low"], rows[f"{prefix}ci_high"]
        margins = [NOISY_MARGIN, MARGIN_WITHOUT_INTERVAL]
        factor = 1 + np.select([rows["understates_noise"], low.isna()], margins, 0)
        rows[f"{name}_low"] = np.where(rows["upper_bound"], 0, np.fmin(low, value / factor))
        rows[f"{name}_high"] = np.where(rows["upper_bound"], value, np.fmax(high, value * factor))
    rows["statistic"] = rows["machine"].map(machine_statistics(rows))
    for name, end in (("cost", ""), ("low", "_low"), ("high", "_high")):
        rows[name] = rows[f"mean{end}"].where(rows["statistic"] == "mean", rows[f"median{end}"])
    return rows


def machine_statistics(summary: pd.DataFrame) -> dict[str, Statistic]:
    """What each machine's rows are compared by: the mean if any lacks a median, as imports may."""
    lacking = set(summary["machine"][summary["median"].isna()])
    return {name: "mean" if name in lacking else "median" for name in summary["machine"].unique()}


def plausible(row: Row, statistic: str) -> Estimate:
    """A statistic of one of `summary_rows`, with its plausible range."""
    return Estimate(row[statistic], row[f"{statistic}_low"], row[f"{statistic}_high"])


def has_interval(row: Row, statistic: str) -> bool:
    return bool(row[f"{_PREFIXES[statistic]}ci_low"] > 0 and not row["upper_bound"])
