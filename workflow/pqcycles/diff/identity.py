"""What is known of two versions before they are timed: their outputs, and their machine code."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pqcycles.diff.plans import SIDES, split_side
from pqcycles.model.plan import Plan
from pqcycles.pipeline.direct import Compiled, gate_compiled
from pqcycles.runner.gate.agreement import OTHER_REJECTION, differences
from pqcycles.runner.gate.candidate import Candidate
from pqcycles.runner.gate.rejection import known_rejection
from pqcycles.util.grouping import grouped

Build = tuple[str, str, str]  # scheme, variant, compiler


@dataclass
class Identity:
    pairs: int = 0  # of builds that passed the gate in both versions
    same_code: list[Build] = field(default_factory=list)
    other_outputs: dict[Build, str] = field(default_factory=dict)  # with what differs
    other_rejection: list[Build] = field(default_factory=list)  # in which only that differs
    incomparable: dict[Build, str] = field(default_factory=dict)  # with the reason

    @property
    def with_own_keys(self) -> set[str]:
        """The schemes in which one version may be unable to use the other's keys."""
        return {scheme for scheme, _, _ in (*self.other_outputs, *self.incomparable)}


def compare_builds(plan: Plan, compiled: Compiled) -> Identity:
    found = Identity()
    for candidates in gate_compiled(plan, compiled):
        for name, pair in grouped((c for c in candidates if c.status == "ok"), _name).items():
            if len(pair) == len(SIDES):
                _compare(name, *pair, found=found)
    return found


def _name(candidate: Candidate) -> Build:
    entry = candidate.entry
    return entry.scheme, split_side(entry.variant)[0], candidate.built.record.compiler.name


def _compare(name: Build, base: Candidate, new: Candidate, *, found: Identity) -> None:
    found.pairs += 1
    before, after = base.gate_result, new.gate_result
    different = differences(before, after)
    if base.built.record.machine_code == new.built.record.machine_code:
        found.same_code.append(name)
    elif bool(before.first_record) != bool(after.first_record):
        found.incomparable[name] = "only one version has a known answer"
    elif set(different) == {OTHER_REJECTION} and not _is_vouched_for(new):
        found.other_rejection.append(name)
    elif different:
        found.other_outputs[name] = different[0]
    elif not after.repeatable:
        found.incomparable[name] = "they differ for one seed"


def _is_vouched_for(candidate: Candidate) -> bool:
    """Whether a known rejection covers every change to a ciphertext that the gate made."""
    known = known_rejection(candidate)
    return bool(known) and len(known) >= len(candidate.gate_result.tampered)


def names_of(builds: Sequence[Build]) -> list[str]:
    return [f"{scheme} {variant}" for scheme, variant, _ in builds]
