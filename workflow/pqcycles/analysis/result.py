"""The result of analysing a run."""

from dataclasses import dataclass

import pandas as pd

from pqcycles.model.runfolder.records import BuildRecord, JobRecord, RunRecord


@dataclass(frozen=True, eq=False)
class Analysis:
    """Everything that the report needs. Rows come in the study's order."""

    run: RunRecord
    builds: dict[str, BuildRecord]
    machines: dict[str, list[JobRecord]]
    tables: dict[str, pd.DataFrame]
    distributions: pd.DataFrame  # excerpts.distributions, with machine and scheme
    timeline: pd.DataFrame  # excerpts.timeline, with machine, scheme and job
