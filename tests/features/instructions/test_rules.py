"""The rules by which instructions, loops, remarks and inputs are read."""

import math
import subprocess

import pytest
from scipy import stats

from pqcycles.analysis.ratios import independent_ratio
from pqcycles.features.instructions.measure import inputs
from pqcycles.features.instructions.measure.counter import PLUGIN
from pqcycles.features.instructions.measure.loops import find_loops
from pqcycles.features.instructions.measure.remarks import parse_remarks
from pqcycles.features.instructions.measure.rows import place_loop
from pqcycles.features.instructions.measure.trace import Site, Trace
from pqcycles.features.instructions.measure.vector import is_vector
from pqcycles.stats.intervals import Estimate
from pqcycles.stats.order import median_interval
from support.runs import need

# Vector instructions, and others that could be taken for them.
INSTRUCTIONS = {
    "x86_64": (
        "paddw %xmm0,%xmm1; vpmulhw (%rax),%ymm1,%ymm2; movups %xmm0,(%rax); aesenc %xmm0,%xmm1;"
        "pminsd %xmm0,%xmm1; vpmaxsd %ymm0,%ymm1,%ymm2; vbroadcastsd (%rax),%ymm0; paddb %mm0,%mm1;"
        "vpmovmskb %ymm0,%eax; vpternlogq $1,%zmm0,%zmm1,%zmm2; kmovw %k1,%eax; addpd %xmm0,%xmm1",
        "add %eax,%ebx; addsd %xmm0,%xmm1; vfmadd231sd %xmm0,%xmm1,%xmm2; movq %rax,%xmm0;"
        "vmovd %xmm0,%eax; cvtsi2sd %rax,%xmm0; cvttsd2si %xmm0,%rax; ucomisd %xmm0,%xmm1;"
        "vzeroupper; rep movsb; pext %rax,%rbx,%rcx; cmpltsd %xmm0,%xmm1; endbr64",
    ),
    "aarch64": (
        "sqrdmulh v0.8h,v1.8h,v2.8h; ldr q0,[x0]; stp q0,q1,[x0]; ld1 {v0.8h-v3.8h},[x0];"
        "aese v0.16b,v1.16b; eor3 v0.16b,v1.16b,v2.16b,v3.16b; ld1h z0.h,p0/z,[x0];"
        "whilelo p0.s,x0,x1; mul z0.h,z1.h,z2.h; dup v0.8h,w0; movprfx z0,z1",
        "add x0,x1,x2; fmul d0,d1,d2; ldr d0,[x0]; stp d8,d9,[sp]; fmov x0,d0; cntw x0; incb x0;"
        "addvl sp,sp,#1; ldp x29,x30,[sp]; paciasp; bti c",
    ),
}


@pytest.mark.parametrize("architecture", INSTRUCTIONS)
def test_what_a_vector_instruction_is(architecture, tmp_path):
    tools = f"{architecture}-linux-gnu-"
    need(subprocess.getstatusoutput(f"{tools}as --version")[0] == 0, f"needs {tools}as")
    options = ["-march=armv8.5-a+sve2+sha3+crypto"] * (architecture == "aarch64")

    def code(instruction):
        command = [f"{tools}as", *options, "-o", "a.o"]
        subprocess.run(command, input=f"{instruction}\n", text=True, cwd=tmp_path, check=True)
        command = [f"{tools}objcopy", "-Obinary", "-j.text", "a.o", "a.bin"]
        subprocess.run(command, cwd=tmp_path, check=True)
        return (tmp_path / "a.bin").read_bytes()

    for expected, instructions in zip((True, False), INSTRUCTIONS[architecture], strict=True):
        found = {one: is_vector(architecture, code(one)) for one in instructions.split(";")}
        assert found == dict.fromkeys(found, expected)


def test_vector_instructions_of_risc_v():
    vector = {"vle16.v": 0x02055087, "vse64.v": 0x020570A7, "vadd.vv": 0x021080D7}
    others = {"vsetvli": 0x0C8072D7, "fld": 0x00053007, "fsw": 0x00052027, "addi": 0x00150513}
    found = {n: is_vector("riscv64", w.to_bytes(4, "little")) for n, w in (vector | others).items()}
    assert found == dict.fromkeys(vector, True) | dict.fromkeys(others, False)


def test_what_cannot_be_decoded_is_not_called_scalar():
    assert is_vector("x86_64", b"\x0f\x04") is None
    assert is_vector("aarch64", b"\xff" * 4) is None


def test_loops_nest_and_a_jump_back_from_cold_code_is_none():
    jumps = {0: {8: 1}, 3: {2: 90}, 4: {1: 9}, 5: {None: 1}, 8: {1: 1}}
    executed = {0: 1, 1: 10, 2: 100, 3: 100, 4: 10, 5: 1, 8: 1}
    sites = {at: Site(count, b"?", jumps.get(at, {})) for at, count in executed.items()}
    found = [(sorted(loop.own), loop.controls) for loop in find_loops(sites)]
    assert found == [([1, 4], [4]), ([2, 3], [3])]


def test_a_reason_goes_to_its_loop_and_not_to_the_statement_that_it_blames():
    gcc = (
        "src/a/../b.c:3:9: missed: couldn't vectorize loop\n"
        "src/b.c:4:2: missed: statement clobbers memory: _1 = f (_2);\n"
        "src/b.c:3:9: missed: couldn't vectorize loop\n"
        "src/b.c:4:2: missed: statement clobbers memory: _7 = f (_8);\n"
        "src/b.c:8:9: optimized: loop vectorized using 32 byte vectors\n"
        "src/b.c:9:1: optimized: basic block part vectorized using 16 byte vectors\n"
    )
    assert parse_remarks(gcc) == {
        ("src/b.c", 3): ["statement clobbers memory: _1 = f (_2)"],
        ("src/b.c", 8): ["loop vectorized using 32 byte vectors"],
    }
    clang = (
        "b.c:4:2: remark: loop not vectorized: call [-Rpass-analysis=loop-vectorize]\n"
        "    4 | f(x);\n"
        "b.c:3:9: remark: loop not vectorized [-Rpass-missed=loop-vectorize]\n"
        "b.c:8:9: remark: vectorized loop (vectorization width: 4) [-Rpass=loop-vectorize]\n"
    )
    assert parse_remarks(clang) == {
        ("b.c", 3): ["loop not vectorized: call"],
        ("b.c", 8): ["vectorized loop (vectorization width: 4)"],
    }


def test_a_loop_takes_the_remark_above_it_only_if_both_are_of_vector_code():
    remarks = {
        ("a.c", 3): ["loop vectorized using 16 byte vectors"],
        ("a.c", 6): ["not vectorized"],
    }

    def line(at, vector):
        return place_loop([("a.c", at)], remarks, vector=vector)["line"]

    assert [line(4, True), line(4, False), line(6, True), line(7, True)] == [3, 4, 6, 7]


@pytest.mark.parametrize("size", [6, 9, 20, 255])
def test_a_medians_interval_is_the_narrowest_that_covers(size):
    low, high = median_interval(range(1, size + 1))
    assert low + high == size + 1
    assert 2 * stats.binom.cdf(low - 1, size, 0.5) <= 0.05 < 2 * stats.binom.cdf(low, size, 0.5)


def test_too_few_inputs_give_no_interval():
    unknown = median_interval([1, 2, 3, 4, 5])
    value, low, high = independent_ratio(Estimate(3, *unknown), Estimate(2, 1.9, 2.1))
    assert value == 1.5 and math.isnan(low) and math.isnan(high)


def test_an_exact_count_leaves_the_timings_interval():
    ratio = independent_ratio(Estimate(100, 100, 100), Estimate(50, 40, 80))
    assert ratio == pytest.approx((2, 100 / 80, 100 / 40))


@pytest.mark.parametrize(
    ("each", "asked"), [(2 * inputs.EFFORT, [1]), (inputs.EFFORT // 4, [1, 3])]
)
def test_a_slow_scheme_gets_fewer_inputs(each, asked):
    sizes = []

    def count(wanted):
        sizes.append(wanted["sign"])
        return {"sign": Trace(list(range(1, sizes[-1] + 1)), effort=each * sizes[-1])}

    inputs.count_enough(count, ["sign"])
    assert sizes == asked


def test_the_plugin_has_no_warnings(tmp_path):
    flags = ["-O2", "-Wall", "-Wextra", "-Werror", "-DAPI=1", "-c"]
    assert subprocess.run(["gcc", *flags, PLUGIN, "-o", tmp_path / "o"]).returncode == 0
