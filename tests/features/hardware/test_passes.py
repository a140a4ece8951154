"""Both passes for real: perf_event as this machine has it, and a powercap tree made here."""

import shutil
from pathlib import Path

import pandas as pd
import pypdf
import pytest

from pqcycles.features.hardware.report import REPORT as HARDWARE
from pqcycles.features.hardware.settings import EVENTS, USUAL_EVENTS
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.analyse import analyse
from pqcycles.runner.machine import Machine
from support.powercap import powercap_tree
from support.project import ONLY_MEASURE, Project
from support.reports import made
from support.runs import need

pytestmark = pytest.mark.slow

SOCKETS = sorted(
    {p.read_text().strip() for p in Path("/sys/devices/system/cpu").glob("*/*/physical_package_id")}
)


@pytest.fixture(scope="module")
def metered(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("metered"))
    shutil.copy(Path(__file__).parent / "metered.c", project.path / "toy")
    project.add_toy("Quick", "MICROJOULES=7", files="metered.c")
    project.add_toy("Slow", "MICROJOULES=5000", "TOO_SLOW_TO_WARM_UP", files="metered.c")
    zones = {f"intel-rapl:{n}": f"package-{n}" for n in SOCKETS or ["0"]}
    tree = powercap_tree(project.path / "tree", zones | {f"{z}:0": "dram" for z in zones})
    meter = project.write("meter", "0\n")
    for zone in zones:
        (tree / zone / "energy_uj").unlink()
        (tree / zone / "energy_uj").symlink_to(meter)
    project.environment = {"PQCYCLES_POWERCAP": str(tree), "METER": str(meter)}
    project.study(
        schemes=["Quick", "Slow"],
        variants=["ref"],
        operations=["encaps"],
        counters=[*USUAL_EVENTS, "task-clock", "page-faults"],
        energy={"window": "20ms", "rounds": 3},
    )
    project.run(*ONLY_MEASURE)
    return project, analyse(RunFolder(project.out))


def test_software_events_are_counted_exactly(metered):
    paranoid = int(Machine().read("proc/sys/kernel/perf_event_paranoid") or 9)
    need(paranoid <= 2, "perf_event is closed here")
    rows = metered[1].tables["counters"]
    quick, slow = rows["page_faults"]  # without a warm-up, a call also faults in its own code
    assert quick == 3 <= slow and list(rows["multiplexed_windows"]) == [0, 0]
    assert (rows["task_clock_ns"] > 0).all()


def test_each_hardware_event_has_a_count_or_a_reason(metered):
    for row in metered[1].tables["counters"].to_dict("records"):
        for event in USUAL_EVENTS:
            assert pd.isna(row[EVENTS[event].column]) == (event in row["reason"])
        # The toy runs a loop of 2,000 turns.
        assert pd.isna(row["instructions"]) or 6000 <= row["instructions"] < 100_000


def test_energy_is_what_the_scheme_added_across_a_wrap(metered):
    project, analysis = metered
    rows = analysis.tables["energy"]
    assert list(rows["package_uj"]) == pytest.approx([7, 5000])
    assert (rows["package_ci_low"] < rows["package_uj"]).all() and (rows["replicates"] == 3).all()
    assert rows["dram_uj"].isna().all() and set(rows["reason"]) == {
        "dram: the counter does not advance"
    }
    (file,) = project.out.glob("raw/Slow.energy.*/windows.parquet")
    assert len(pd.read_parquet(file).query("after_uj < before_uj")) == 3


def test_energy_from_another_tree_is_not_passed_off_as_the_kernel_s(metered):
    project, analysis = metered
    warnings = analysis.tables["notices"].query("level == 'warning'")["text"]
    assert any(str(project.path / "tree") in text for text in warnings)
    energy = made(HARDWARE.tables, analysis)[-1]
    assert [row[3].rstrip("\N{DAGGER}") for row in energy.rows] == ["7", "5,000"]


def test_the_passes_are_jobs_of_their_own(metered):
    jobs = [job for job in metered[0].jobs() if job["scheme"] == "Quick"]
    assert sorted(job["pass_name"] for job in jobs) == ["", "counters", "energy"]


def test_without_rapl_the_columns_are_empty_and_the_paper_says_why(project):
    project.environment["PQCYCLES_POWERCAP"] = str(powercap_tree(project.path / "tree", {}))
    project.study(variants=["ref"], operations=["encaps"], energy=True, counters=True)
    project.run()
    (row,) = project.table("energy")
    assert row["package_uj"] == row["dram_uj"] == "" and "has no RAPL zone" in row["reason"]
    pages = pypdf.PdfReader(project.out / "paper.pdf").pages
    paper = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert "has no RAPL zone" in paper and "Hardware counters" in paper
    assert project.table("counters")[0]["reason"].rpartition(": ")[2] in paper
