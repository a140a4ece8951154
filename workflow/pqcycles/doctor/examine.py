"""Runs every check on this machine. `doctor --node` runs this module on the node."""

import os

from pqcycles.doctor import hardware, tools
from pqcycles.doctor.diagnosis import Examination
from pqcycles.model.node import this_node
from pqcycles.runner.machine import Machine, granted_cpus
from pqcycles.runner.placement import choose_cpus, watch_cpus
from pqcycles.util.locks import while_nothing_is_timed

_WATCH_SECONDS = 0.5


def examine() -> Examination:
    machine = Machine()
    busy = watch_cpus(machine, _WATCH_SECONDS)
    cpus = choose_cpus(machine, granted_cpus(), busy)
    cpu = cpus[0]
    with while_nothing_is_timed():
        image, in_image = tools.image()
        compiler, on_host = tools.host_compiler()
        clocks = tools.clocks(machine, cpus, in_image or on_host)
    findings = [
        hardware.processor(machine, cpu),
        hardware.instruction_sets(machine, cpu),
        image,
        compiler,
        *clocks,
        hardware.energy(machine, cpu),
        tools.slurm(),
        hardware.governor(machine, cpu),
        hardware.turbo(machine),
        hardware.smt(machine),
        hardware.load(busy),
        hardware.virtual_machine(machine),
    ]
    job = os.environ.get("SLURM_JOB_ID")
    return Examination(node=this_node(), slurm_job_id=job, findings=findings)


if __name__ == "__main__":
    print(examine().model_dump_json())
