"""Remembers what a quiet core showed, which is the probes' quiet value and a multiplication's
latency, for a job that never meets a quiet moment."""

from contextlib import suppress
from pathlib import Path

from pqcycles.util.cache import entry_path
from pqcycles.util.files import write_atomically

_PLAUSIBLE = (0.1, 10)


def _file(core: str) -> Path:
    return entry_path("quiet", core)


def recall(core: str) -> float | None:
    with suppress(OSError, ValueError):
        value, check = _file(core).read_text().split()
        if value == check and _PLAUSIBLE[0] < float(value) < _PLAUSIBLE[1]:
            return float(value)
    return None


def remember(core: str, value: float) -> None:
    # Written twice, so that damage shows. A job does not fail for want of it.
    with suppress(OSError):
        write_atomically(_file(core), f"{value:.5f} {value:.5f}\n".encode())
