"""What is known of two versions before they are timed: their outputs, and their machine code."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pqcycles.diff.plans import split_side
from pqcycles.model.plan import Plan
from pqcycles.pipeline.direct import Compiled
from pqcycles.pipeline.gate_only import gate_compiled
from pqcycles.runner.gate.agreement import differences
from pqcycles.runner.gate.candidate import Candidate

Build = tuple[str, str, str]  # scheme, variant, compiler


@dataclass
class Identity:
    same_code: list[Build] = field(default_factory=list)
    other_outputs: dict[Build, str] = field(default_factory=dict)  # with what differs
    unrepeatable: list[Build] = field(default_factory=list)  # whose outputs cannot be compared


def compare_builds(plan: Plan, compiled: Compiled) -> Identity:
    found = Identity()
    for candidates in gate_compiled(plan, compiled):
        for base, new in zip(candidates[::2], candidates[1::2], strict=True):
            _compare(base, new, found)
    return found


def _compare(base: Candidate, new: Candidate, found: Identity) -> None:
    name = new.entry.scheme, split_side(new.entry.variant)[0], new.built.record.compiler.name
    if not (base.findings and new.findings):
        return
    if base.built.record.machine_code == new.built.record.machine_code:
        found.same_code.append(name)
    elif different := differences(base.findings, new.findings):
        found.other_outputs[name] = different[0]
    elif not new.findings.repeatable:
        found.unrepeatable.append(name)


def names_of(builds: Sequence[Build]) -> list[str]:
    return [f"{scheme} {variant}" for scheme, variant, _ in builds]
