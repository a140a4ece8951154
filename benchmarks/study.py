"""Whole studies: variation between runs, honesty of the intervals, and time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.findings import Effort, Finding
from benchmarks.neighbour import CONDITIONS
from benchmarks.rig import Rig, measuring_seconds
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.places import ROOT

_ARM = ["scheme", "operation", "variant"]
_SAME_IN_EVERY_SET = ["ntt", "invntt", "basemul", "frommsg"]
_CALM_QUIET_SHARE, _SECONDS_IF_CALM, _SECONDS_IF_BUSY = 0.7, 25, 60
_PM = "\N{PLUS-MINUS SIGN}"


def _variation(condition: str, rows: pd.DataFrame, quiet: float) -> Finding:
    medians = rows.groupby(_ARM)["median"]
    spread = medians.std() / medians.mean()
    close, near = (spread <= 0.005).mean(), (spread <= 0.02).mean()
    return Finding(
        f"Variation of {len(spread)} costs over {rows['run'].nunique()} default studies, {condition}",
        f"{close:.1%} within 0.5%, {near:.1%} within 2%; median {spread.median():.2%}, worst "
        f"{spread.max():.2%}; {(rows['quality'] == 'noisy').mean():.1%} noisy",
        "90% and 99%",
        bool(close >= 0.9 and near >= 0.99),
        f"{close:.0%} of the default study's {len(spread)} costs repeat to within 0.5%, and "
        f"{near:.0%} to within 2%, with the core quiet {quiet:.0%} of the time ({condition}).",
    )


def _coverage(condition: str, rows: pd.DataFrame) -> Finding:
    medians = rows.groupby(_ARM)["median"]
    others = medians.transform(lambda arm: [np.median(arm.drop(label)) for label in arm.index])
    held = float(((rows["ci_low"] <= others) & (others <= rows["ci_high"])).mean())
    widths = (rows["ci_high"] - rows["ci_low"]) / 2 / rows["median"]
    narrow = float((widths < 0.0075).mean())
    return Finding(
        f"Intervals that hold the other runs' median, {condition}",
        f"{held:.1%} of {len(rows):,}; {narrow:.1%} are narrower than {_PM}0.75%, and the "
        f"median one is {_PM}{widths.median():.2%}",
        "93%; 90%",
        held >= 0.93 and narrow >= 0.9,
    )


def _same_code(condition: str, rows: pd.DataFrame) -> Finding:
    shared = rows[rows["operation"].isin(_SAME_IN_EVERY_SET)]
    costs = shared.groupby(["run", "operation", "variant"])["median"]
    spread = costs.max() / costs.min() - 1
    return Finding(
        f"Range of the same code over the parameter sets, {condition}",
        f"{(spread <= 0.01).mean():.1%} of {len(spread)} within 1%; median {spread.median():.2%}, "
        f"worst {spread.max():.2%}",
        "1%",
        bool(spread.max() <= 0.01),
    )


def default_study(rig: Rig, effort: Effort) -> Iterator[Finding]:
    """Every row counts, noisy ones too."""
    for number, (condition, surroundings) in enumerate(CONDITIONS.items()):
        with surroundings():
            runs = [rig.run(schemes=list(effort.study_schemes)) for _ in range(effort.study_runs)]
        summaries = (run.tables["summary"].assign(run=n) for n, run in enumerate(runs))
        rows = pd.concat(summaries, ignore_index=True)
        rows.to_csv(rig.home / f"study-{number}.csv", index=False)
        quiet = pd.concat(run.tables["jobs"] for run in runs)["quiet_share"].median()
        yield _variation(condition, rows, quiet)
        yield _coverage(condition, rows)
        yield _same_code(condition, rows)
        seconds = [measuring_seconds(run) for run in runs]
        allowed = _SECONDS_IF_CALM if quiet >= _CALM_QUIET_SHARE else _SECONDS_IF_BUSY
        yield Finding(
            f"Measuring time, {condition}",
            f"median {np.median(seconds):.0f} s ({min(seconds):.0f} to {max(seconds):.0f}); "
            f"the core was quiet {quiet:.0%} of the time",
            f"{allowed} s",
            bool(np.median(seconds) <= allowed),
        )


def survey(rig: Rig, _: Effort) -> Iterator[Finding]:
    run = rig.run(**read_mapping(ROOT / "config" / "studies" / "survey.yaml"))
    rows = run.tables["summary"]
    noisy = (rows["quality"] == "noisy").mean()
    yield Finding(
        "Rows of `survey` that are noisy or upper bounds",
        f"{noisy:.1%} of {len(rows)}, {rows['upper_bound'].sum()} of them bounds, in "
        f"{measuring_seconds(run):.0f} s",
        "5%",
        bool(noisy <= 0.05),
    )
