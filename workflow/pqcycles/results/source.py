"""What the analysis of a run starts from, whether the run was measured or imported."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from pqcycles.analysis.context import AnalysisContext
from pqcycles.model.runfolder.records import JobRecord
from pqcycles.wording.notices import Notice


@dataclass(frozen=True)
class Source:
    context: AnalysisContext  # with the tables builds, summary, speedups, sizes and memory
    appended: Mapping[str, pd.DataFrame]  # rows that are added once the features have run
    notices: Callable[[Sequence[Notice]], list[Notice]]  # all of them, given those of the features
    distributions: pd.DataFrame
    machines: dict[str, list[JobRecord]] = field(default_factory=dict)
    timeline: pd.DataFrame = field(default_factory=pd.DataFrame)
