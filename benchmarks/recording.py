"""The estimator on a stored run from a busy host, against the plain medians of its quiet samples."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import pqcycles
from benchmarks.findings import Effort, Finding
from benchmarks.rig import Rig


def recorded_errors(folder: Path) -> pd.DataFrame:
    """The rows of its summary that quiet-costs.csv has, with their `error`, and whether each is
    `misleading`: over 10% off, with neither its interval nor `upper_bound` saying so."""
    summary = pqcycles.open_run(folder / "skylake-busy").table("summary")
    rows = pd.read_csv(folder / "quiet-costs.csv").merge(summary, how="left")
    error = (rows["median"] / rows["cycles"] - 1).abs()
    said = rows["upper_bound"] | rows["cycles"].between(rows["ci_low"], rows["ci_high"])
    return rows.assign(error=error, misleading=(error > 0.1) & ~said)


def recording(_: Rig, effort: Effort) -> Iterator[Finding]:
    if effort.recording:
        rows = recorded_errors(effort.recording)
        close, misleading = (rows["error"] <= 0.03).sum(), rows["misleading"].sum()
        yield Finding(
            "`report` on a recording from a busy Skylake-SP host",
            f"{close} of {len(rows)} costs within 3%; {misleading} over 10% off without saying so",
            "131; none",
            bool(close >= 131 and not misleading),
        )
