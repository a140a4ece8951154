"""Layouts as the level of replication, and how they are linked."""

import numpy as np
import pytest
from elftools.elf.elffile import ELFFile

from pqcycles.build.compile import compile_build
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import plan_study_file
from pqcycles.stats.estimates import PairedEstimates
from pqcycles.stats.replicates import paired_replicates
from pqcycles.util.errors import BadInput

SAMPLES = 5


def arm(generator, layouts, repeats, spread):
    process = np.repeat(np.arange(layouts * repeats), SAMPLES)
    noise = generator.normal(0, 0.005, layouts * repeats)[process]
    cost = 1000 * np.exp(generator.normal(0, spread, layouts)[process % layouts] + noise)
    rows = {"process": process, "input": np.arange(len(cost)) % SAMPLES, "cost": cost, "ns": cost}
    rows |= dict.fromkeys(("cause", "cpu_taken_percent"), np.zeros(len(cost)))
    return paired_replicates(
        rows | {"loss": np.full(len(cost), np.nan), "layout": process % layouts}
    )


def test_repeating_a_few_layouts_does_not_narrow_the_interval_past_their_spread():
    generator, held = np.random.default_rng(1), 0
    for _ in range(60):
        arms = [arm(generator, 8, 12, 0.05) for _ in range(2)]
        _, low, high = PairedEstimates(arms, varies=False, draws=300).ratio(0, 1)
        held += low <= 1 <= high
    assert len(arms[0].medians) == 8 and held >= 54


@pytest.mark.parametrize("spread", [0, 0.02])
def test_the_spread_leaves_out_the_noise_of_processes(spread):
    assert arm(np.random.default_rng(2), 200, 3, spread).layout_spread == pytest.approx(
        spread, abs=0.002
    )


def addresses(binary):
    with binary.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        return {s.name: s["st_value"] for s in symbols if s.name.startswith("crypto_kem_")}


@pytest.mark.parametrize("variant", ["ref", "reflto"])
def test_each_layout_puts_the_functions_elsewhere(project, variant):
    plan = plan_study_file(Catalogue(project.path), project.study(variants=[variant], layouts=12))
    [entry], [toolchain] = plan.run.builds, plan.toolchains.values()
    built = compile_build(
        entry, plan.recipes[entry.key], project.path / "toy", provide_toolchain(toolchain)
    )
    places = [addresses(binary) for binary in built.layouts]
    assert len(set(built.layouts.values())) == 12
    assert len({tuple(sorted(own, key=own.get)) for own in places}) > 2
    assert len({own["crypto_kem_enc"] % 64 for own in places}) > 2


def test_layouts_need_the_paired_protocol(project):
    with pytest.raises(BadInput, match="needs the protocol `paired`"):
        plan_study_file(Catalogue(project.path), project.study(protocol="spins", layouts=4))
