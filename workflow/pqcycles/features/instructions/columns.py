"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "instructions": "machine scheme operation variant compiler architecture emulated vector_bits "
        "instructions ci_low ci_high mean least most inputs vector_instructions vector_share "
        "outside_share cycles ipc ipc_ci_low ipc_ci_high quality counter problem upper_bound",
        "speedup_split": "machine scheme operation compiler baseline variant speedup ci_low ci_high "
        "instruction_ratio instruction_ratio_ci_low instruction_ratio_ci_high ipc_ratio "
        "ipc_ratio_ci_low ipc_ratio_ci_high baseline_instructions variant_instructions baseline_ipc "
        "variant_ipc baseline_vector_share variant_vector_share verdict quality upper_bound "
        "statistic",
        "breakdown": "machine scheme operation variant compiler emulated part less calls instructions "
        "instruction_share unit cost ci_low ci_high share quality upper_bound",
        "hot_functions": "machine scheme operation variant compiler emulated function instructions "
        "share vector_share",
        "hot_loops": "machine scheme operation variant compiler emulated function offset file line "
        "instructions share vector_share remarks",
    },
    keys="machine scheme operation compiler baseline variant part function offset",
    name="part",
    text="counter less function file remarks",
    number="vector_bits instructions mean least most inputs vector_instructions vector_share "
    "outside_share ipc instruction_ratio ipc_ratio baseline_instructions variant_instructions "
    "baseline_ipc variant_ipc baseline_vector_share variant_vector_share calls "
    "instruction_share share offset line",
    cost="cycles",
)
table = COLUMNS.table
