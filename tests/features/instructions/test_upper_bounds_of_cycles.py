"""Cycles that are only an upper bound give no IPC and no share."""

import math

import pandas as pd
import pytest

from pqcycles.analysis.cost import with_cost
from pqcycles.features.instructions.report.breakdown_figure import timed_parts
from pqcycles.features.instructions.stored import Counted
from pqcycles.features.instructions.tables.breakdown import breakdown_rows
from pqcycles.features.instructions.tables.builds import Build, Operation
from pqcycles.features.instructions.tables.totals import instruction_rows, split_rows

INPUTS = 8
PLACE = {"machine": "n1", "scheme": "toy", "compiler": "gcc"}


def operation(own):
    """With `own` instructions of its own, and one call of a function that has 1,000."""
    calls = [
        {"node": 0, "parent": -1, "offset": 0, "calls": INPUTS, "instructions": own * INPUTS},
        {"node": 1, "parent": 0, "offset": 64, "calls": INPUTS, "instructions": 1000 * INPUTS},
    ]
    functions = pd.DataFrame(columns=["function", "instructions", "vector", "undecoded"])
    return Operation([own + 1000] * INPUTS, functions, pd.DataFrame(calls), pd.DataFrame())


def build(variant, bound=""):
    timed = {
        name: {"median": cost, "ci_low": 0 if name == bound else cost, "ci_high": cost}
        | {"quality": "noisy" if name == bound else "ok", "upper_bound": name == bound}
        | {"unit": "cycles", "varies": False}
        for name, cost in (("ntt", 500.0), ("encaps", 2000.0))
    }
    timed = {name: with_cost(row, "median") for name, row in timed.items()}
    operations = {"ntt": operation(10), "encaps": operation(3000)}
    counted = Counted.model_construct(emulated=False, problem="")
    return Build(PLACE | {"variant": variant}, counted, list(timed), timed, operations)


def test_the_counts_stay_and_the_ipc_goes():
    totals = [*instruction_rows(build("ref", bound="ntt")), *instruction_rows(build("avx2"))]
    ntt, encaps = totals[:2]
    assert (ntt["upper_bound"], ntt["instructions"], "ipc" in ntt) == (True, 1010, False)
    assert encaps["ipc"] == pytest.approx(2)

    step = {"operation": "ntt", "baseline": "ref", "variant": "avx2", "upper_bound": True}
    (split,) = split_rows(pd.DataFrame([PLACE | step | {"speedup": 1.5}]), pd.DataFrame(totals))
    assert split["instruction_ratio"] == 1 and "ipc_ratio" not in split


@pytest.mark.parametrize("bound", ["ntt", "encaps"])
def test_a_breakdown_needs_estimates_of_the_whole_and_of_its_parts(bound):
    def parts(of):
        return [row | {"case": "toy"} for row in breakdown_rows(of)]

    assert list(timed_parts(pd.DataFrame(parts(build("ref"))))["share"]) == [0.25, 0.75]
    rows = parts(build("ref", bound))
    assert len(rows) == 2 and all(row["upper_bound"] and math.isnan(row["share"]) for row in rows)
    assert timed_parts(pd.DataFrame(rows)).empty


def test_a_speedup_of_means_is_split_by_the_mean_count():
    """The two builds have the same median count, and one has a slow input."""
    rows = []
    for variant, slowest, mean in (("ref", 36_000, 4000.0), ("avx2", 4000, 1000.0)):
        own = build(variant)
        own.timed["encaps"] |= {"statistic": "mean", "cost": mean}
        own.operations["encaps"].inputs[-1] = slowest
        rows += instruction_rows(own)
    pair = PLACE | {"operation": "encaps", "baseline": "ref", "variant": "avx2"}
    speedup = {"speedup": 4.0, "ci_low": 3.9, "ci_high": 4.1}
    [split] = split_rows(pd.DataFrame([pair | speedup]), pd.DataFrame(rows))
    assert (split["instruction_ratio"], split["ipc_ratio"]) == (2, 2)
    assert (split["baseline_ipc"], split["variant_ipc"]) == (2, 4)
