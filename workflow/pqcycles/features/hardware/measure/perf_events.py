"""Which events of perf_event can be counted here, and which of them together."""

import errno
import os
from collections.abc import Sequence
from typing import NamedTuple

from pqcycles.features.hardware.settings import EVENTS
from pqcycles.features.hardware.stored import UnavailableReason
from pqcycles.runner.harness import Harness
from pqcycles.runner.machine import Machine

_MOST_PARANOID = 2  # above it, a process may not count even its own events in user space
_TRIAL_SECONDS = 30
_NO_SUCH_EVENT = (errno.ENOENT, errno.ENODEV, errno.EOPNOTSUPP, errno.EINVAL)


class Countable(NamedTuple):
    groups: list[list[str]]  # each fits the processor's counters at once
    refused: dict[str, UnavailableReason]  # by event


def event_settings(names: Sequence[str]) -> dict[str, object]:
    numbers = " ".join(f"{EVENTS[name].type} {EVENTS[name].config}" for name in names)
    return {"task": "counters", "clock": "monotonic", "events": numbers}


def countable(harness: Harness, machine: Machine, names: Sequence[str]) -> Countable:
    found = Countable([], {})
    for name in names:
        if why := _trial(harness, machine, [name]):
            found.refused[name] = why
        elif found.groups and not _trial(harness, machine, [*found.groups[-1], name]):
            found.groups[-1].append(name)
        else:
            found.groups.append([name])
    return found


def _trial(harness: Harness, machine: Machine, names: Sequence[str]) -> UnavailableReason | None:
    answer = harness.ask(list(event_settings(names).items()), _TRIAL_SECONDS)
    if number := int(answer.number("refused")):
        return refusal(machine, number)
    _, _, enabled, running, *counts = map(int, answer.all("window")[0].split())
    if running < enabled:
        return UnavailableReason(
            reason="no counter is free for it, so it would be multiplexed",
            fix="Stop other profilers, or as root: sysctl kernel.nmi_watchdog=0",
        )
    if any(EVENTS[name].never_zero and not n for name, n in zip(names, counts, strict=True)):
        return UnavailableReason(
            reason="the counter opens but stays at zero",
            fix="Ask for bare metal, or for the virtual machine to be given the real counters.",
        )
    return None


def refusal(machine: Machine, number: int) -> UnavailableReason:
    """Why perf_event_open failed with that errno."""
    paranoid = int(machine.read("proc/sys/kernel/perf_event_paranoid") or 0)
    if number in (errno.EACCES, errno.EPERM) and paranoid > _MOST_PARANOID:
        return UnavailableReason(
            reason=f"perf_event_paranoid is {paranoid}",
            fix=f"Ask an administrator for: sysctl kernel.perf_event_paranoid={_MOST_PARANOID}",
        )
    if number not in _NO_SUCH_EVENT:
        return UnavailableReason(
            reason=f"perf_event_open is refused ({os.strerror(number)})",
            fix="Ask an administrator to allow that system call in the container or sandbox.",
        )
    # A processor's own unit is `cpu` on x86, and elsewhere is one that lists its CPUs.
    units = machine.root / "sys/bus/event_source/devices"
    if (units / "cpu").exists() or any(units.glob("*/cpus")):
        return UnavailableReason(
            reason="the kernel has no such event for this processor",
            fix="Leave it out of `counters`, or use another node.",
        )
    if machine.virtual():
        return UnavailableReason(
            reason="this virtual machine is given no hardware counters",
            fix="Ask for bare metal, or for the hypervisor to pass the PMU through.",
        )
    return UnavailableReason(
        reason="the kernel shows no hardware counters",
        fix="Ask an administrator for a kernel that supports this processor's PMU.",
    )
