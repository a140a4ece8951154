"""A real job that is killed between two turns of a scheme."""

import pytest

from support.runs import Site, kill_family

pytestmark = pytest.mark.slow


def test_a_scheme_that_was_owed_time_is_measured_further_and_loses_nothing(tmp_path):
    site = Site(tmp_path).held_study()
    study = {"schemes": ["Toy", "Held"], "variants": ["ref"], "timeout": "10min"}
    site.study(**study, budget="4s", precision="0.01%")
    try:
        kill_family(site.start_and_hold())
        (first,) = site.jobs()
        assert (first["scheme"], first["part"], first["owed"]) == ("Toy", 1, ["Toy"])
        before = site.raw_files()
        site.release()
        site.measure()
    finally:
        site.close()
    jobs = sorted(site.jobs(), key=lambda job: job["started"])
    parts = [job["part"] for job in jobs if job["scheme"] == "Toy"]
    assert parts == list(range(1, len(parts) + 1)) and len(parts) > 1
    assert before.items() <= site.raw_files().items() and not site.set_aside()
    assert jobs[-1]["owed"] == [] and "nothing is left" in site.measure()
