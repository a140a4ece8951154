"""What cannot be counted leaves empty columns and a reason, and the rest of the run stands."""

import pytest

from pqcycles.features.instructions.report import REPORT as INSTRUCTIONS
from pqcycles.model.runfolder.folder import RunFolder
from pqcycles.results.analyse import analyse
from support.reports import made
from support.runs import Site

pytestmark = pytest.mark.slow

WITHOUT_PLUGINS = (
    """[ "$1" = --version ] || { echo "qemu: unknown option 'plugin'" >&2; exit 1; }"""
)
# Stands for an instruction that the processor has and QEMU has not.
ODD = """
#include <unistd.h>
#include "toy.c"

__attribute__((constructor)) static void trap_under_the_counter(void)
{
    if (access("plugin.so", F_OK) == 0)
        __builtin_trap();
}
"""


def test_a_qemu_without_plugins_is_a_notice_whose_fix_counts_all_that_can_be(tmp_path, has_qemu):
    site = Site(tmp_path)
    site.write("toy/odd.c", ODD)
    site.add_toy("Odd", files=["odd.c"])
    site.add_toy("Linked", libraries=["dl"])
    site.study(schemes=["Odd", "Linked", "Toy"], variants=["ref"], instructions=True)
    qemu = site.put_on_path("qemu-x86_64", WITHOUT_PLUGINS)
    site.measure()
    analysis = analyse(RunFolder(site.out))
    counts, notices = analysis.tables["instructions"], analysis.tables["notices"]
    assert len(counts) == 3 and counts[["instructions", "ipc"]].isna().all(axis=None)
    [warning] = notices.query("topic == 'instructions' and level == 'warning'")["text"]
    assert all(words in warning for words in ("Toy ref", "--enable-plugins", "*.instructions.*"))
    [section] = made(INSTRUCTIONS.sections, analysis)
    assert section.blocks[0].startswith("No instructions were counted")
    assert not list(made(INSTRUCTIONS.figures, analysis))

    qemu.unlink()
    for folder in site.out.glob("raw/*.instructions.*"):
        folder.rename(site.path / folder.name)
    timings = site.raw_files()
    site.measure()
    assert timings.items() < site.raw_files().items() and len(site.jobs()) == 6
    tables = analyse(RunFolder(site.out)).tables
    odd, linked, toy = tables["instructions"].to_dict("records")
    assert "lacks" in odd["problem"] and "library dl" in linked["problem"] and not toy["problem"]
    assert tables["instructions"]["instructions"].notna().tolist() == [False, False, True]
    assert toy["instructions"] > 2 * 2000  # the turns of its loop
    assert set(tables["builds"]["status"]) == {"ok"}
