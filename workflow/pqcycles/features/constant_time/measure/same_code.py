"""Confirms that a native run executes the instructions that Valgrind's run does.

Valgrind describes an older processor than the real one, so code that dispatches at run time may
show it a fallback. Only the build's own code is compared, and not the C library's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqcycles.features.constant_time.measure.disassembly import Disassembly, Site, Watch
from pqcycles.features.constant_time.measure.driver import Driver, Input, Step, Uncheckable
from pqcycles.features.constant_time.measure.tracing import trace
from pqcycles.features.constant_time.measure.valgrind import CALLGRIND


@dataclass(frozen=True)
class Divergence:
    step: Step
    only_native: list[int]  # offsets, in the order in which they first ran
    only_valgrind: list[int]


def divergences(
    driver: Driver, disassembly: Disassembly, inputs: Sequence[Input]
) -> Iterator[Divergence]:
    # Code that only asks what the processor has runs once, and is never timed.
    warmed = [Input(Step.KEYGEN, 0, warms_up=True), *inputs]
    outputs = driver.run(warmed, "plain", CALLGRIND)[1:]
    examined = [
        set(filter(disassembly.holds, _executed(driver.work / f"callgrind.{output.process}")))
        for output in outputs
    ]
    watched: dict[Step, set[int]] = {}
    for own, ran in zip(inputs, examined, strict=True):
        watched.setdefault(own.step, set()).update(disassembly.witnesses(ran))
    sites = {offset: Site(offset, 0, Watch.RUNS) for offset in set().union(*watched.values())}
    pairs = ((step, sites[offset]) for step, offsets in watched.items() for offset in offsets)
    traces = trace(driver, warmed, pairs, dict.fromkeys(sites.values(), 1))[1:]
    for native, output, ran in zip(traces, outputs, examined, strict=True):
        if native.output != output:
            raise Uncheckable("it gives other outputs under Valgrind")
        step, seen = native.input.step, [stack[0] for stack in native.values]
        only_native = [offset for offset in seen if offset not in ran]
        only_valgrind = sorted((ran & watched[step]).difference(seen))
        if only_native or only_valgrind:
            yield Divergence(step, only_native, only_valgrind)


def _executed(profile: Path) -> Iterator[int]:
    """In callgrind's format, `ob=` names the object of the lines that follow."""
    is_ours = False
    for line in profile.read_text(errors="replace").splitlines():
        if line.startswith("ob="):
            is_ours = line.endswith("/build.so")
        elif is_ours and line.startswith("0x"):
            yield int(line.partition(" ")[0], 16)
