"""Which build is named as the fastest with no leak found."""

from dataclasses import replace

import pandas as pd
import pytest

from pqcycles.analysis.leaks import VERDICT, with_fastest_none_found
from pqcycles.features.constant_time.columns import table
from pqcycles.features.constant_time.report import REPORT
from pqcycles.results.analyse import analyse
from support.reports import made
from support.simulated import simulated_run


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


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    truth = {"K": {"decaps": {"ref": 30_000, "avx2": 10_000}}}
    return analyse(simulated_run(tmp_path_factory.mktemp("leaks"), truth, jobs=1))


@pytest.mark.parametrize(
    ("ref", "avx2", "answer", "finding"),
    [
        ("none-found", "leak", "none found takes 3.0", "takes 3.0"),
        ("leak", "none-found", "No scheme's fastest build is among", "leak in 1 and nothing in 1"),
        ("suspected", "leak", "in 1 of 2 checked builds, of K", "is free of findings"),
        ("suspected", "unchecked", "1 checked build, though some are", "Another 1 could not"),
        ("unchecked", "unchecked", "gave no verdict", "No build could be checked"),
    ],
)
def test_the_paper_says_what_avoiding_a_leak_costs(timed, ref, avx2, answer, finding):
    builds = timed.tables["builds"]
    verdicts = builds["variant"].map({"ref": ref, "avx2": avx2})
    place = {"operation": "decaps", "kind": "branch", "function": "f", "file": "k.c", "line": 1}
    tables = {
        VERDICT: table(VERDICT, builds.assign(verdict=verdicts, **place)),
        "constant_time_exceptions": table("constant_time_exceptions", []),
    }
    section, _ = made(REPORT.sections, replace(timed, tables={**timed.tables, **tables}))
    assert answer in section.answer[0] and finding in section.blocks[1]
