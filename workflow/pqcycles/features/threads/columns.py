"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "threads": "machine scheme operation variant compiler experiment threads placement unit "
        "mean_slowdown max_slowdown normalised_latency status reason workers threads_per_core "
        "small_cores min_of_means median ci_low ci_high median_slowdown median_ci_low median_ci_high "
        "sustained_slowdown operations_per_second throughput_gain throughput_ci_low "
        "throughput_ci_high latency_ci_low latency_ci_high rounds means calls cut_short quality",
        "smt": "machine scheme operation variant compiler workers throughput_gain throughput_ci_low "
        "throughput_ci_high two_core_gain latency_cost latency_ci_low latency_ci_high quality",
    },
    keys="machine scheme operation compiler variant experiment placement threads",
    text="experiment placement workers",
    number="threads mean_slowdown max_slowdown normalised_latency threads_per_core small_cores "
    "min_of_means median_slowdown sustained_slowdown operations_per_second throughput_gain "
    "rounds means calls two_core_gain latency_cost",
)
table = COLUMNS.table
