"""The columns of the tables that every run has. Users' scripts rely on them, so never rename one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pandas as pd


class Columns(dict[str, str]):
    """The names of each table's columns, separated by spaces."""

    def table(
        self, name: str, rows: pd.DataFrame | Iterable[Mapping[Any, Any] | Sequence[Any]]
    ) -> pd.DataFrame:
        """Has exactly that table's columns: others are dropped, and missing ones are empty."""
        columns = self[name].split()
        if not isinstance(rows, pd.DataFrame):
            return pd.DataFrame(list(rows), columns=columns)
        if rows.empty:
            return pd.DataFrame(columns=columns)
        return rows.reindex(columns=columns).reset_index(drop=True).infer_objects()


COLUMNS = Columns(
    {
        "builds": "machine scheme variant compiler flags implementation symmetric status reason "
        "compiler_version compiler_origin checks sha256 architecture emulated outside_answer",
        "summary": "machine scheme operation variant compiler unit samples q1 median q3 mean ci_low "
        "ci_high quality cause mean_ci_low mean_ci_high varies median_ns replicates samples_taken "
        "cut_short min_of_means upper_bound p90 p99 stq2 layout_spread statistic cost "
        "cost_ci_low cost_ci_high code_placement",
        "speedups": "machine scheme operation compiler baseline variant speedup ci_low ci_high "
        "p_value cliffs_delta verdict p_holm quality upper_bound statistic",
        "factors": "machine scheme operation compiler factor baseline variant speedup ci_low ci_high "
        "share verdict quality upper_bound statistic",
        "sizes": "scheme variant compiler public_key_bytes secret_key_bytes ciphertext_bytes "
        "signature_bytes code_bytes stack_bytes heap_bytes static_bytes wire_bytes kind libraries "
        "problem",
        "imports": "file tool results options meaning sha256 lines_used lines_left_out left_out",
        "memory": "scheme variant compiler operation stack_bytes heap_bytes",
        "jobs": "job machine scheme number slurm_job_id cpu cpu_model clock seconds ended_by "
        "quiet_share used reason pass_name turn cpus",
        "notices": "level topic text",
    }
)
table = COLUMNS.table
