"""Which build is named as the fastest with no leak found."""

import pandas as pd

from pqcycles.analysis.leaks import VERDICT, with_fastest_none_found


def test_it_is_the_cheapest_estimate_without_a_finding():
    builds = pd.DataFrame(
        [
            ("leaking", 100, "leak", False),
            ("doubtful", 110, "suspected", False),
            ("disturbed", 120, "none-found", True),
            ("clean", 130, "none-found", False),
            ("slow", 140, "none-found", False),
        ],
        columns=["variant", "cost", VERDICT, "upper_bound"],
    ).assign(scheme="K", compiler="gcc")
    (row,) = with_fastest_none_found(builds[:1], builds, ["scheme"]).itertuples()
    assert (row.variant, row.none_found_variant, row.none_found_cost) == ("leaking", "clean", 130)
