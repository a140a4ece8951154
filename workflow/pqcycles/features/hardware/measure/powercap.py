"""Finds the RAPL energy counters of a CPU's package in the kernel's powercap tree."""

import os
import time
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import NamedTuple

from pqcycles.features.hardware.stored import UnavailableReason
from pqcycles.runner.machine import Machine

KERNELS_TREE = "sys/class/powercap"
DOMAINS = ("package", "dram")
# AMD's counters have this name too. intel-rapl-mmio shows a package a second time.
_ZONES = "intel-rapl:*"
_WATCH_SECONDS = 0.25
_ENOUGH_UPDATES = 10


class Zone(NamedTuple):
    counter: Path  # in microjoules
    range_uj: int  # after which it starts again from zero


class Zones(NamedTuple):
    readable: dict[str, Zone]  # by domain
    refused: dict[str, UnavailableReason]


def other_tree() -> Path | None:
    """Where a container shows the host's tree, if the user says so."""
    named = os.environ.get("PQCYCLES_POWERCAP")
    return Path(named).absolute() if named else None


def find_zones(machine: Machine, cpu: int) -> Zones:
    tree = other_tree() or machine.root / KERNELS_TREE
    names = {zone: machine.read(str(zone / "name")) for zone in sorted(tree.glob(_ZONES))}
    topology = f"sys/devices/system/cpu/cpu{cpu}/topology"
    socket, die = (machine.read(f"{topology}/{n}") or 0 for n in ("physical_package_id", "die_id"))
    ours = (f"package-{socket}", f"package-{socket}-die-{die}")
    package = next((zone for zone, name in names.items() if name in ours), None)
    if package is None:
        return Zones({}, dict.fromkeys(DOMAINS, _absence(machine, cpu, others=bool(names))))
    inside = (zone for zone in names if zone.name.startswith(f"{package.name}:"))
    dram = next((zone for zone in inside if names[zone] == "dram"), None)
    zones = Zones({}, {})
    for domain, folder in zip(DOMAINS, (package, dram), strict=True):
        if isinstance(zone := _open(folder), Zone):
            zones.readable[domain] = zone
        else:
            zones.refused[domain] = zone
    return zones


def _absence(machine: Machine, cpu: int, *, others: bool) -> UnavailableReason:
    if others:
        return UnavailableReason(
            reason=f"no RAPL zone is of CPU {cpu}'s package", fix="Use another node."
        )
    if tree := other_tree():
        return UnavailableReason(
            reason=f"{tree} has no RAPL zone", fix="Fix or unset PQCYCLES_POWERCAP."
        )
    if machine.virtual():
        return UnavailableReason(
            reason="this virtual machine is given no RAPL counters", fix="Ask for bare metal."
        )
    return UnavailableReason(
        reason="the kernel shows no RAPL counters",
        fix="On Intel or AMD, ask an administrator for: modprobe intel_rapl_msr",
    )


def _open(folder: Path | None) -> Zone | UnavailableReason:
    if folder is None:
        return UnavailableReason(reason="this processor has no such RAPL domain", fix="")
    try:
        int((folder / "energy_uj").read_text())
        return Zone(folder / "energy_uj", int((folder / "max_energy_range_uj").read_text()))
    except PermissionError:
        return UnavailableReason(
            reason="the RAPL counters are closed to this account",
            fix=f"Ask an administrator to let your group read /{KERNELS_TREE}/*/energy_uj. "
            "They are a side channel, so not everyone should.",
        )
    except (OSError, ValueError) as error:
        return unreadable(getattr(error, "strerror", "it holds no number"))


def unreadable(cause: str) -> UnavailableReason:
    return UnavailableReason(
        reason=f"the RAPL counter cannot be read ({cause})",
        fix="Run outside a container that hides it, or with `compilers: [host]`.",
    )


def update_seconds(zone: Zone) -> float | None:
    """How often the counter moves. None if it was not seen to."""
    changes: list[float] = []
    last, end = None, time.monotonic() + _WATCH_SECONDS
    while len(changes) <= _ENOUGH_UPDATES and (now := time.monotonic()) < end:
        try:
            value = zone.counter.read_text()
        except OSError:
            break
        if last not in (None, value):
            changes.append(now)
        last = value
    if len(changes) < 2:
        return _WATCH_SECONDS if changes else None
    return median(later - earlier for earlier, later in pairwise(changes))
