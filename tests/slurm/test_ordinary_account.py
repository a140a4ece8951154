"""From a checkout to tables without root, with odd characters in every path."""

import os
from contextlib import closing

import pytest

from pqcycles.build.toolchains.image import COMPRESSION_VARIABLE
from support.account import ordinary_account
from support.project import ONLY_MEASURE
from support.runs import ODD, Site

pytestmark = pytest.mark.slow


def test_it_builds_the_image_and_measures_offline_and_on_a_node(cluster):
    with ordinary_account() as account, closing(Site(account.home / f"work {ODD}")) as site:
        python = account.check_out(account.home / f"checkout {ODD}")
        cache = account.home / f"cache {ODD}"
        site.command = [python, "-m", "pqcycles"]
        site.environment = account.environment | cluster.environment
        site.environment["PQCYCLES_CACHE"] = str(cache)
        site.environment |= {"PATH": "/usr/bin:/bin", "HOME": "/nonexistent"}
        site.environment[COMPRESSION_VARIABLE] = ""  # the default, whatever CI prefers
        site.environment["APPTAINER_BIND"] = "/usr:/opt/tc"  # left over from other work
        study = site.study(compilers=["gcc-13.3.0"], variants=["ref"])
        study = study.rename(site.path / f"{ODD}.yaml")
        account.hand_over()

        site.under = account.under
        assert "output folder is not writable" in site.call("run", study, "--out", "/r", status=2)
        site.call("fetch", study)
        assert "gcc-13.3.0 runs from" in site.call("doctor")

        site.out = site.path / f"out {ODD}"
        site.under = [*account.under, "unshare", "--map-current-user", "--net"]
        site.call("run", study, "--out", site.out, *ONLY_MEASURE)
        site.under = account.under
        site.call("run", study, "--out", site.out, "--profile", "slurm", "--node", "n2")

        here, there = sorted(site.jobs(), key=lambda job: job["started"])
        assert here["container"] == there["container"] is not None
        assert "13.3.0" in (site.out / "tables" / "builds.csv").read_text()
        assert here["slurm_job_id"] is None and there["node"] == "n2"
        assert not cluster.job(there["slurm_job_id"])["UserId"].startswith("root")
        assert {row["machine"] for row in site.table("summary")} == {here["node"], "n2"}
        if not os.path.exists("/dev/fuse") or not os.stat("/dev/fuse").st_mode & 0o002:
            assert list(cache.glob("unpacked-images/*/root"))
