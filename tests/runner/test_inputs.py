"""Real runs of code whose cost depends on its input, or on the calls before."""

import json
import shutil
from pathlib import Path

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.alone]


def bench(project, behaviour, *operations):
    shutil.copy(Path(__file__).parent / "inputs" / "kem.c", project.path / "toy")
    project.add_toy("Odd", behaviour, files="kem.c", flags="-Wall -Wextra -Werror")
    project.write("config/config.yaml", {"compilers": ["host"], "layouts": 4, "precision": "0.1%"})
    options = [word for name in operations for word in ("--operation", name)]
    process = project.start("bench", "Odd", "--variant", "ref", "--budget=2s", "--json", *options)
    printed, errors = process.communicate()
    assert process.returncode == 0, errors
    rows = json.loads(printed)["tables"]["summary"]
    return {row["operation"]: row for row in rows if row["variant"] == "ref"}


def test_no_call_profits_from_the_keys_or_results_of_earlier_ones(project):
    """Encapsulation is ten units of work, or one with a kept key. Decapsulation is one, or none."""
    rows = bench(project, "KEEPS", "encaps", "decaps")
    assert 6 < rows["encaps"]["q1"] / rows["decaps"]["q1"] < 15


@pytest.mark.parametrize("cause", ["SLOW_INPUTS", "SLOW_STATE", "SLOW_COINS"])
def test_one_call_in_32_that_is_100_times_slower_is_in_the_cost(project, cause):
    row = bench(project, cause, "decaps")["decaps"]
    if row["upper_bound"] or row["samples"] < 600:
        pytest.skip("the host was too busy for enough quiet samples to be sure of slow ones")
    assert (row["varies"], row["statistic"]) == (True, "mean")
    assert row["cost"] == row["mean"] > 1.5 * row["q1"]  # 4.1 times
