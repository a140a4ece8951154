"""The builds for which the method's usual conditions, seeded inputs and one thread, do not hold."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from pqcycles.analysis.context import Notice
from pqcycles.model.outside_answers import has_outside_answer
from pqcycles.model.runfolder.records import GateRecord, JobRecord
from pqcycles.util.numbers import listed

Machines = Mapping[str, Sequence[JobRecord]]


def _timed(machines: Machines, chosen: Callable[[GateRecord], bool]) -> str:
    names = (
        f"{job.scheme} {gate.variant}"
        for jobs in machines.values()
        for job in jobs
        for gate in job.builds
        if gate.status == "ok" and not gate.emulator and chosen(gate)
    )
    return listed(names)


def unseeded_builds(machines: Machines) -> str:
    return _timed(machines, lambda gate: gate.repeatable is False)


def builds_not_known_to_be_seeded(machines: Machines) -> str:
    """An older record does not say, but only a seeded build can reproduce an outside answer."""
    return _timed(
        machines, lambda gate: gate.repeatable is None and not has_outside_answer(gate.checks)
    )


def are_all_seeded(machines: Machines) -> bool:
    return not (unseeded_builds(machines) or builds_not_known_to_be_seeded(machines))


def threaded_builds(machines: Machines) -> str:
    return _timed(machines, lambda gate: gate.threaded)


def condition_notices(machines: Machines) -> Iterator[Notice]:
    if names := threaded_builds(machines):
        yield (
            "warning",
            "threaded",
            f"Code that can start threads was confined to one CPU: {names}. Its costs show no gain "
            "from more cores.",
        )
    if names := unseeded_builds(machines):
        yield (
            "note",
            "unseeded",
            f"The seed does not decide the outputs of {names}, so another run times other inputs. "
            "To repeat them, draw all randomness from `randombytes`.",
        )
