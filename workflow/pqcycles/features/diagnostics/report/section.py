"""The section on noise and the control."""

from collections.abc import Iterator

import pandas as pd

from pqcycles.report.document import Figures, Section
from pqcycles.report.findings import (
    arm_name,
    each_setting,
    extremes,
    noise_note,
    of_estimates,
    verdict_tally,
)
from pqcycles.report.page import NOISE
from pqcycles.report.view import View
from pqcycles.util.numbers import percent


def control_finding(rows: pd.DataFrame) -> str:
    return of_estimates(rows, "comparison", _control, "The control's difference")


def _control(rows: pd.DataFrame) -> str:
    _, worst = extremes(rows.assign(off=(rows["speedup"] - 1).abs()), "off")
    return (
        f"Against the build that it copies, the control is {verdict_tally(rows)}. The largest "
        f"difference is {percent(worst['off'])} ({arm_name(worst)}).{noise_note(rows)}"
    )


def _quiet_shares(view: View) -> Iterator[str]:
    jobs = view.analysis.tables["jobs"]
    if view.analysis.run.method.protocol != "paired":
        return
    for machine, own in jobs[jobs["used"].astype(bool)].groupby("machine", sort=False):
        if not (shares := own["quiet_share"].dropna()).empty:
            span = " to ".join(dict.fromkeys([percent(shares.min()), percent(shares.max())]))
            yield f"On {machine}, the core was quiet for {span} of a scheme's turn."


def trust(view: View) -> Iterator[Section]:
    yield Section(
        NOISE,
        [
            *each_setting(view.control, control_finding),
            " ".join(_quiet_shares(view)),
            Figures("diagnostics"),
        ],
    )
