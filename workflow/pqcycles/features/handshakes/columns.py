"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

COLUMNS = Columns.of(
    {
        "balance": "machine scheme variant compiler keygen_plus_decaps_over_encaps decaps_over_encaps "
        "keygen_plus_decaps_over_encaps_ci_low keygen_plus_decaps_over_encaps_ci_high "
        "decaps_over_encaps_ci_low decaps_over_encaps_ci_high unit statistic quality varies standing "
        "mathematics upper_bound decaps_operation",
        "handshakes": "machine scheme variant compiler protocol hybrid_with note unit statistic "
        "client_cost client_ci_low client_ci_high server_cost server_ci_low server_ci_high "
        "client_sends_bytes server_sends_bytes client_per_second server_per_second fastest quality "
        "varies level standing mathematics client_upper_bound server_upper_bound upper_bound "
        "decaps_operation group defined_by hybrid_variant protocol_status",
    },
    name="decaps_operation hybrid_with hybrid_variant",
    text="protocol note fastest group defined_by protocol_status",
    number="client_sends_bytes server_sends_bytes",
    cost="client_cost server_cost",
    ratio="keygen_plus_decaps_over_encaps decaps_over_encaps client_per_second server_per_second",
    flags={
        f"{side}_{name}": f"{side}_upper_bound"
        for side in ("client", "server")
        for name in ("cost", "per_second")
    },
)
table = COLUMNS.table
