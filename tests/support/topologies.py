"""The /sys trees of other machines.

Which CPUs share a core and a socket is as util-linux's tests of lscpu record it. The small cores
of the hybrid are those without a sibling; its capacities are made up.
"""

from pqcycles.runner.machine import Machine

_CPU = "sys/devices/system/cpu"
_METEOR_LAKE = [0, 1, 1, 2, 2, 0, 3, 3, 4, 4, 5, 5, *range(6, 16)]
# The core and the socket of each CPU.
RECORDED = {
    "EPYC 7451": [(cpu % 48, cpu % 48 // 24) for cpu in range(96)],
    "Xeon X7550": [(cpu % 32, cpu % 4) for cpu in range(64)],
    "Core Ultra 9 185H": [(core, 0) for core in _METEOR_LAKE],
    "POWER7": [(cpu // 4, cpu // 4) for cpu in range(16)],
}
_HYBRID = {"sys/devices/cpu_atom/cpus": "12-21"} | {
    f"{_CPU}/cpu{cpu}/cpu_capacity": 1024 if cpu in (1, 2) else 1005 for cpu in range(12)
}


def recorded_machine(root, name):
    cpus = RECORDED[name]
    files = dict(_HYBRID) if name == "Core Ultra 9 185H" else {}
    for cpu, place in enumerate(cpus):
        siblings = ",".join(str(other) for other, its in enumerate(cpus) if its == place)
        files[f"{_CPU}/cpu{cpu}/topology/thread_siblings_list"] = siblings
        files[f"{_CPU}/cpu{cpu}/topology/physical_package_id"] = place[1]
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(f"{text}\n")
    return Machine(root)
