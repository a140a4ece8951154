"""Runs a build under memcheck with its secrets marked, and reads where they were used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from pqcycles.features.constant_time.measure.driver import Driver, Input, Output, Step
from pqcycles.features.constant_time.measure.valgrind import MEMCHECK
from pqcycles.model.public import FindingKind

_KINDS: dict[str | None, FindingKind] = {"UninitCondition": "branch", "UninitValue": "address"}


@dataclass(frozen=True)
class Use:
    """A use of a value that was computed from a secret."""

    step: Step
    kind: FindingKind
    stack: tuple[int, ...]  # offsets within the build's instructions, innermost first
    callee: str  # the C library's function, if it was in one


def memcheck(driver: Driver, inputs: Sequence[Input]) -> tuple[list[Use], list[Output]]:
    outputs = driver.run(inputs, "mark", MEMCHECK)
    uses = (
        use
        for own, output in zip(inputs, outputs, strict=True)
        for use in _uses(driver.work / f"memcheck.{output.process}", own.step, output.loaded_at)
    )
    return list(dict.fromkeys(uses)), outputs


def _uses(log: Path, step: Step, loaded_at: int) -> Iterator[Use]:
    for error in ElementTree.parse(log).iter("error"):
        frames = error.findall("stack[1]/frame")
        ours = [own for own in frames if own.findtext("obj", "").endswith("/build.so")]
        if ours and (kind := _KINDS.get(error.findtext("kind"))):
            outside = frames[: frames.index(ours[0])]
            callee = outside[-1].findtext("fn", "a library") if outside else ""
            stack = tuple(int(own.findtext("ip", ""), 16) - loaded_at for own in ours)
            yield Use(step, kind, stack, "memcmp" if callee == "bcmp" else callee)
