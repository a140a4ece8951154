"""The columns of every table. Users script against them: add, and never rename."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

_RANKED = (
    "machine kind operation rank worst_rank scheme variant compiler unit q1 median q3 mean ci_low "
    "ci_high relative mean_rank mean_worst_rank quality varies family level standing mathematics "
    "symmetric"
)
_EVENTS = (
    "cycles instructions l1d_misses l1i_misses llc_misses branches branch_misses task_clock_ns "
    "page_faults instructions_per_cycle"
)
COLUMNS = {
    "builds": "machine scheme variant compiler flags implementation symmetric status reason "
    "compiler_version compiler_origin checks sha256 architecture emulated",
    "summary": "machine scheme operation variant compiler unit samples q1 median q3 mean ci_low "
    "ci_high quality cause mean_ci_low mean_ci_high varies median_ns replicates samples_taken "
    "cut_short min_of_means upper_bound p90 p99 stq2",
    "speedups": "machine scheme operation compiler baseline variant speedup ci_low ci_high "
    "p_value cliffs_delta verdict p_holm quality upper_bound",
    "factors": "machine scheme operation compiler factor baseline variant speedup ci_low ci_high "
    "share verdict quality upper_bound",
    "balance": "machine scheme variant compiler keygen_plus_decaps_over_encaps decaps_over_encaps "
    "keygen_plus_decaps_over_encaps_ci_low keygen_plus_decaps_over_encaps_ci_high "
    "decaps_over_encaps_ci_low decaps_over_encaps_ci_high unit statistic quality varies standing "
    "mathematics upper_bound",
    "handshakes": "machine scheme variant compiler protocol hybrid_with note unit statistic "
    "client_cost client_ci_low client_ci_high server_cost server_ci_low server_ci_high "
    "client_sends_bytes server_sends_bytes client_per_second server_per_second fastest quality "
    "varies level standing mathematics client_upper_bound server_upper_bound upper_bound",
    "counters": "machine scheme operation variant compiler "
    + "".join(f"{name} {name}_ci_low {name}_ci_high " for name in _EVENTS.split())
    + "replicates multiplexed_windows reason",
    "energy": "machine scheme operation variant compiler package_uj package_ci_low package_ci_high "
    "dram_uj dram_ci_low dram_ci_high package_idle_watts dram_idle_watts replicates window_seconds "
    "quality reason",
    "gap": "machine scheme operation compiler baseline through variant gap by_flags remaining "
    "share_of_saving ci_low ci_high share_of_logarithm verdict quality upper_bound",
    "compilers": "machine scheme operation variant baseline_compiler compiler speedup ci_low "
    "ci_high p_value cliffs_delta verdict p_holm quality upper_bound",
    "rankings": f"{_RANKED} upper_bound",
    "fastest": f"{_RANKED} tied_with upper_bound",
    "optimisation": "machine kind scheme operation compiler baseline variant unit median_o2 "
    "median_o3 mean_o2 mean_o3 speedup ci_low ci_high verdict quality o2_upper_bound "
    "o3_upper_bound upper_bound",
    "anomalies": "machine scheme operation variant compiler problem ratio by_design detail",
    "sizes": "scheme variant compiler public_key_bytes secret_key_bytes ciphertext_bytes "
    "signature_bytes code_bytes stack_bytes heap_bytes static_bytes wire_bytes kind libraries "
    "problem",
    "pareto": "machine kind levels scheme variant compiler unit wire_bytes cost ci_low ci_high "
    "eligible on_front quality family level standing mathematics upper_bound",
    "comparison": "baseline other operation schemes geometric_mean_ratio t_raw p_raw t_log p_log "
    "ci_low ci_high kind variant statistic unit lower_in_other quality left_out",
    "ratios": "baseline other kind scheme operation variant statistic unit baseline_cost "
    "other_cost ratio ci_low ci_high verdict quality check baseline_upper_bound other_upper_bound "
    "upper_bound",
    "imports": "file tool results options meaning sha256",
    "memory": "scheme variant compiler operation stack_bytes heap_bytes",
    "threads": "machine scheme operation variant compiler experiment threads placement unit "
    "mean_slowdown max_slowdown normalised_latency status reason workers threads_per_core "
    "small_cores min_of_means median ci_low ci_high median_slowdown median_ci_low median_ci_high "
    "sustained_slowdown operations_per_second throughput_gain throughput_ci_low "
    "throughput_ci_high latency_ci_low latency_ci_high rounds means calls cut_short quality",
    "smt": "machine scheme operation variant compiler workers throughput_gain throughput_ci_low "
    "throughput_ci_high two_core_gain latency_cost latency_ci_low latency_ci_high quality",
    "instructions": "machine scheme operation variant compiler architecture emulated vector_bits "
    "instructions ci_low ci_high mean least most inputs vector_instructions vector_share "
    "outside_share cycles ipc ipc_ci_low ipc_ci_high quality counter problem upper_bound",
    "speedup_split": "machine scheme operation compiler baseline variant speedup ci_low ci_high "
    "instruction_ratio instruction_ratio_ci_low instruction_ratio_ci_high ipc_ratio "
    "ipc_ratio_ci_low ipc_ratio_ci_high baseline_instructions variant_instructions baseline_ipc "
    "variant_ipc baseline_vector_share variant_vector_share verdict quality upper_bound",
    "breakdown": "machine scheme operation variant compiler emulated part less calls instructions "
    "instruction_share unit cost ci_low ci_high share quality upper_bound",
    "hot_functions": "machine scheme operation variant compiler emulated function instructions "
    "share vector_share",
    "hot_loops": "machine scheme operation variant compiler emulated function offset file line "
    "instructions share vector_share remarks",
    "jobs": "job machine scheme number slurm_job_id cpu cpu_model clock seconds ended_by "
    "quiet_share used reason pass_name part cpus",
    "notices": "level topic text",
    "claims": "claim statement verdict reason published quantity low high cases holds fails "
    "unclear lowest highest ci_low ci_high",
    "claim_cases": "claim machine scheme operation variant compiler experiment threads value "
    "ci_low ci_high quality verdict reason upper_bound",
}


def table(name: str, rows: Iterable[Mapping[Any, Any]]) -> pd.DataFrame:
    return pd.DataFrame(list(rows), columns=COLUMNS[name].split())
