"""ML-KEM's counts against single-stepping on the real processor."""

import shutil
import subprocess
from pathlib import Path

import pytest

from pqcycles.build.binary import OUTSIDE, read_code
from pqcycles.build.compile import compile_build
from pqcycles.build.emulation import prepare_emulation
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.toolchains.provide import provide_toolchain
from pqcycles.features.instructions.measure.counter import open_counter, request_text
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from support.shipped import CATALOGUE

pytestmark = pytest.mark.slow

INPUTS = {"ref": {"ntt": 1, "noise_eta1": 2}, "avx2": {"ntt": 2, "indcpa_dec": 1, "encaps": 1}}


@pytest.mark.parametrize("variant", INPUTS)
def test_qemu_counts_what_the_processor_executes(variant, tmp_path, has_qemu):
    if variant == "avx2" and " avx2 " not in Path("/proc/cpuinfo").read_text():
        pytest.skip("this processor has no AVX2")
    given = {"schemes": "ML-KEM-512", "variants": variant}
    plan = make_plan(CATALOGUE, load_study(CATALOGUE, ("a test", given), "test"), "a test")
    [entry], [recipe] = plan.run.builds, plan.recipes.values()
    toolchain = provide_toolchain(plan.toolchains[recipe.toolchain])
    binary = compile_build(
        entry, recipe, fetch_source(plan.sources[recipe.source]), toolchain
    ).binary
    code, emulation = read_code(binary), prepare_emulation(toolchain)
    counter = open_counter(emulation, toolchain)
    traces = counter.count(binary, code.starts, plan.run.method, 300, INPUTS[variant])

    shutil.copy(binary, tmp_path / "build.so")
    shutil.copy(emulation.folder / "harness", tmp_path)
    (tmp_path / "request").write_text(request_text(INPUTS[variant], plan.run.method))
    compile_step = ["gcc", "-O2", "-Wall", "-Wextra", "-Werror", Path(__file__).with_name("step.c")]
    subprocess.run([*compile_step, "-o", tmp_path / "step"], check=True)
    # The C library is left out, as the host's is another.
    step = ["./step", str(code.offset), str(code.offset + len(code.text))]
    stepped = map(int, subprocess.check_output(step, cwd=tmp_path).split())
    for trace in traces.values():
        own = (site for at, site in trace.sites.items() if code.function_at(at)[1] != OUTSIDE)
        assert sum(site.executed for site in own) == sum(next(stepped) for _ in trace.inputs) > 100
        assert sum(trace.inputs) == sum(node.instructions for node in trace.nodes)
