"""The builds for which the method's usual conditions, seeded inputs and one thread, do not hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from pqcycles.model.outside_answers import has_outside_answer
from pqcycles.model.runfolder.records import GateRecord, JobRecord
from pqcycles.wording.notices import Notice
from pqcycles.wording.templates import Templates

Machines = Mapping[str, Sequence[JobRecord]]
Builds = list[tuple[str, str]]  # each a scheme and a variant

_WORDS = Templates(__file__)


def _timed(machines: Machines, chosen: Callable[[GateRecord], bool]) -> Builds:
    return [
        (job.scheme, gate.variant)
        for jobs in machines.values()
        for job in jobs
        for gate in job.builds
        if gate.status == "ok" and not gate.emulator and chosen(gate)
    ]


def unseeded_builds(machines: Machines) -> Builds:
    return _timed(machines, lambda gate: gate.repeatable is False and not gate.takes_turns)


def has_handshakes(machines: Machines) -> bool:
    """They have their own randomness and their own processes by design."""
    return bool(_timed(machines, lambda gate: gate.takes_turns))


def builds_not_known_to_be_seeded(machines: Machines) -> Builds:
    """An older record does not say, but only a seeded build can reproduce an outside answer."""
    return _timed(
        machines, lambda gate: gate.repeatable is None and not has_outside_answer(gate.checks)
    )


def are_all_seeded(machines: Machines) -> bool:
    return not (unseeded_builds(machines) or builds_not_known_to_be_seeded(machines))


def threaded_builds(machines: Machines) -> Builds:
    return _timed(machines, lambda gate: gate.threaded)


def condition_notices(machines: Machines) -> Iterator[Notice]:
    if builds := threaded_builds(machines):
        yield Notice("warning", "threaded", _WORDS.threaded, builds=builds)
    if builds := unseeded_builds(machines):
        yield Notice("note", "unseeded", _WORDS.unseeded, builds=builds)
