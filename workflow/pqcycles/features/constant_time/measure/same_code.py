"""Confirms that a native run executes the instructions that Valgrind's run does.

Valgrind describes an older processor than the real one, so code that dispatches at run time may
show it a fallback. Only the build's own code is compared, and not the C library's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pqcycles.features.constant_time.measure.disassembly import Disassembly, Site, Watch
from pqcycles.features.constant_time.measure.driver import Driver, Input, Step
from pqcycles.features.constant_time.measure.tracing import trace
from pqcycles.features.constant_time.measure.valgrind import CALLGRIND


@dataclass(frozen=True)
class Divergence:
    """If both lists are empty, only the outputs differ."""

    step: Step
    only_native: list[int]  # offsets, in the order in which they first ran
    only_valgrind: list[int]


def divergences(
    driver: Driver, disassembly: Disassembly, inputs: Sequence[Input]
) -> list[Divergence]:
    if not inputs or not (cold := {own.step for own in _compare(driver, disassembly, inputs)}):
        return []
    # Code that only asks what the processor has runs in the first call, which is never timed.
    warm = [replace(own, warms_up=True) for own in inputs if own.step in cold]
    return list(_compare(driver, disassembly, warm))


def _compare(
    driver: Driver, disassembly: Disassembly, inputs: Sequence[Input]
) -> Iterator[Divergence]:
    outputs = driver.run(inputs, "plain", CALLGRIND)
    examined = [
        set(filter(disassembly.holds, _executed(driver.work / f"callgrind.{output.process}")))
        for output in outputs
    ]
    watched: dict[Step, set[int]] = {}
    for own, ran in zip(inputs, examined, strict=True):
        watched.setdefault(own.step, set()).update(disassembly.witnesses(ran))
    sites = {offset: Site(offset, 0, Watch.RUNS) for offset in set().union(*watched.values())}
    pairs = ((step, sites[offset]) for step, offsets in watched.items() for offset in offsets)
    traces = trace(driver, inputs, pairs, dict.fromkeys(sites.values(), 1))
    for native, output, ran in zip(traces, outputs, examined, strict=True):
        step, seen = native.input.step, [stack[0] for stack in native.values]
        only_native = [offset for offset in seen if offset not in ran]
        only_valgrind = sorted((ran & watched[step]).difference(seen))
        if only_native or only_valgrind or native.output != output:
            yield Divergence(step, only_native, only_valgrind)


def _executed(profile: Path) -> Iterator[int]:
    """In callgrind's format, `ob=` names the object of the lines that follow."""
    is_ours = False
    for line in profile.read_text(errors="replace").splitlines():
        if line.startswith("ob="):
            is_ours = line.endswith("/build.so")
        elif is_ours and line.startswith("0x"):
            yield int(line.partition(" ")[0], 16)
