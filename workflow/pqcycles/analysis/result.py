"""The result of analysing a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from pqcycles.analysis.columns import Columns
from pqcycles.model.runfolder.records import BuildRecord, JobRecord, RunRecord
from pqcycles.wording.notices import Notice


@dataclass(frozen=True, eq=False)
class Analysis:
    """Everything that the report needs. Rows come in the study's order."""

    run: RunRecord
    builds: dict[str, BuildRecord]
    machines: dict[str, list[JobRecord]]
    tables: Mapping[str, pd.DataFrame]
    distributions: pd.DataFrame  # excerpts.distributions, with machine and scheme
    timeline: pd.DataFrame  # excerpts.timeline, with machine, scheme and job
    columns: Columns
    notices: Sequence[Notice]
