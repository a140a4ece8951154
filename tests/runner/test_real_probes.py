"""Every other measurement also passes if the probes never find a quiet moment. This one does not."""

import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest

pytestmark = [pytest.mark.slow, pytest.mark.alone]

ATTEMPTS = 3
LEAST_STEADY_SHARE = 0.5
MOST_BUSY_PERCENT = 25


def is_quiet(program):
    """Whether the machine is idle, and a plain loop keeps its speed on one of our CPUs."""
    if max(psutil.cpu_percent(0.3, percpu=True)) > MOST_BUSY_PERCENT:
        return False
    return any(
        float(subprocess.check_output(["taskset", "-c", str(cpu), program])) > LEAST_STEADY_SHARE
        for cpu in sorted(os.sched_getaffinity(0))[-2:]
    )


def has_quiet_samples(project):
    options = ("--variant", "ref", "--operation", "encaps", "--budget", "2s", "--json")
    process = project.start("bench", "Toy", *options)
    printed, errors = process.communicate()
    assert process.returncode == 0, errors
    return any(not row["upper_bound"] for row in json.loads(printed)["tables"]["summary"])


def test_the_probes_find_a_quiet_moment_on_a_host_that_has_them(project):
    source, program = Path(__file__).with_name("steadiness.c"), project.path / "steadiness"
    subprocess.run(["gcc", "-O1", "-Wall", "-Wextra", "-Werror", source, "-o", program], check=True)
    project.write("config/config.yaml", {"compilers": ["host"], "layouts": 1, "precision": "5%"})
    project.environment["PQCYCLES_CACHE"] = str(project.path / "cache")  # with no quiet value

    quiet = []
    for _ in range(ATTEMPTS):
        if has_quiet_samples(project):
            return
        quiet.append(is_quiet(program))
    assert not all(quiet), "a plain loop kept its speed, but the probes found no quiet moment"
    pytest.skip("neither the probes nor a plain loop found this host quiet")
