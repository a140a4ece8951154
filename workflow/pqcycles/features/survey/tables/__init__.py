"""The tables that set schemes side by side."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from pqcycles.analysis.context import AnalysisContext, AnalysisResult
from pqcycles.analysis.summary_rows import summary_rows
from pqcycles.features.survey.tables.anomalies import anomaly_table
from pqcycles.features.survey.tables.optimisation import optimisation_table
from pqcycles.features.survey.tables.pareto import pareto_table
from pqcycles.features.survey.tables.rankings import fastest_table, ranking_table
from pqcycles.stats.modes import Modes


def survey_tables(
    tables: Mapping[str, pd.DataFrame],
    schemes: Iterable[Mapping[str, Any]] = (),
    modes: Mapping[tuple[str, ...], Modes] | None = None,
) -> dict[str, pd.DataFrame]:
    """Of `tables` it needs only `summary`; `builds`, `speedups` and `sizes` let it say more."""
    rows = summary_rows(tables["summary"], tables.get("builds"), schemes)
    optimisation = optimisation_table(rows, tables.get("speedups"))
    return {
        "rankings": ranking_table(rows),
        "fastest": fastest_table(rows),
        "pareto": pareto_table(rows, tables.get("sizes")),
        "optimisation": optimisation,
        "anomalies": anomaly_table(rows, optimisation, modes),
    }


def _derive(context: AnalysisContext) -> AnalysisResult:
    return AnalysisResult(
        survey_tables(context.tables, map(dict, context.run.schemes), context.modes)
    )


TABLES = [_derive]
