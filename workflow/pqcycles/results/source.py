"""The tables that a run starts with, whether it was measured or imported."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from pqcycles.analysis.comparison import Row
from pqcycles.analysis.context import AnalysisContext, Notice
from pqcycles.model.runfolder.records import JobRecord

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True)
class Source:
    context: AnalysisContext  # with builds, summary, speedups, sizes and memory
    distributions: pd.DataFrame
    # From all other tables and the features' notices, the tables about the run itself.
    about: Callable[[Tables, Sequence[Notice]], Tables]
    machines: dict[str, list[JobRecord]] = field(default_factory=dict)
    timeline: pd.DataFrame = field(default_factory=pd.DataFrame)
    given: Mapping[str, Sequence[Row]] = field(default_factory=dict)  # rows of features' tables
