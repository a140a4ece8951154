"""Places workers on the CPUs that a job was granted."""

from collections.abc import Sequence
from itertools import cycle, islice, zip_longest

from pqcycles.features.threads.stored import Layout, Placement
from pqcycles.runner.machine import Machine


class Topology:
    """`first` is the CPU on which one thread runs."""

    def __init__(self, machine: Machine, granted: Sequence[int], first: int) -> None:
        ours = set(granted)
        whole = {cpu: {cpu, *machine.siblings(cpu)} for cpu in ours}
        cores = {
            tuple(sorted(threads & ours, key=lambda cpu: (cpu != first, cpu)))
            for threads in whole.values()
        }
        self._small = {cpu for cpu in ours if machine.is_small_core(cpu)}
        home = machine.socket(first)

        def preference(core: tuple[int, ...]) -> tuple[bool, bool, bool, int, int]:
            cpu, socket = core[0], machine.socket(core[0])
            # From the top, as CPU 0 takes most interrupts.
            return cpu != first, cpu in self._small, socket != home, socket, -min(core)

        self.cores = sorted(cores, key=preference)
        self.cpus = [cpu for level in zip_longest(*self.cores) for cpu in level if cpu is not None]
        self.siblings_withheld = any(threads - ours for threads in whole.values())
        self._core_of = {cpu: core[0] for core in self.cores for cpu in core}

    def spread(self, threads: int) -> Layout:
        """One thread a physical core, then their siblings, then round again."""
        return self._layout(list(islice(cycle(self.cpus), threads)))

    def smt_pair(self) -> tuple[Layout, Layout] | None:
        """Two threads on the first core, and on two cores of its size."""
        first, *others = self.cores
        if (
            len(first) < 2
            or not others
            or (first[0] in self._small) != (others[0][0] in self._small)
        ):
            return None
        return self._layout(list(first[:2])), self.spread(2)

    def _layout(self, cpus: list[int]) -> Layout:
        cores = {self._core_of[cpu] for cpu in cpus}
        placement: Placement = "cores" if len(cores) == len(cpus) else "siblings"
        return Layout(
            cpus=cpus,
            placement=placement if len(set(cpus)) == len(cpus) else "oversubscribed",
            cores=len(cores),
            small_cores=len(cores & self._small),
        )
