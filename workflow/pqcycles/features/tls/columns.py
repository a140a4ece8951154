"""Users' scripts rely on these columns, so never rename one."""

from pqcycles.analysis.columns import Columns

_KEYS = "machine library group certificate mode side compiler"

COLUMNS = Columns.of(
    {
        "tls": f"{_KEYS} unit statistic cost ci_low ci_high sends_bytes first_flight_bytes "
        "per_second rank quality upper_bound scheme",
        "tls_extra": f"{_KEYS} unit relative ci_low ci_high extra_cost extra_ci_low extra_ci_high "
        "key_exchange_cost signature_cost extra_bytes key_exchange_bytes signature_bytes quality "
        "upper_bound",
        "tls_sums": f"{_KEYS} unit cost sum_of_parts share key_exchange_cost "
        "key_exchange_by_parts quality upper_bound",
    },
    keys=_KEYS,
    name="library",
    text="group certificate mode side",
    number="sends_bytes first_flight_bytes rank extra_bytes key_exchange_bytes signature_bytes",
    cost="sum_of_parts",
    ratio="per_second relative share extra_cost key_exchange_cost signature_cost "
    "key_exchange_by_parts",
)
table = COLUMNS.table
