"""Holds a build to the checksum that SUPERCOP keeps in `checksumsmall`."""

import re
from collections.abc import Mapping
from pathlib import Path

from pqcycles.model.manifest import END_TO_END
from pqcycles.runner.gate.answers import WrongAnswer
from pqcycles.runner.gate.candidate import Cost

_MOST_CALLS = 56  # of one operation: seven openings in each of eight round trips


def checksum_seconds(costs: Mapping[str, Cost]) -> float:
    """A generous time for the checksum, which a slow build gets on top of the timeout."""
    return _MOST_CALLS * sum(costs[name].mean_ns for name in END_TO_END & costs.keys()) / 1e9


def check_checksum(produced: str, name: str, source: Path) -> None:
    if not (source / name).is_file():
        raise WrongAnswer(f"its checksum, {name}, is not in the source")
    with (source / name).open(encoding="utf-8-sig", errors="replace") as file:
        expected = file.read(1000).strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", expected):
        raise WrongAnswer(f"its checksum, {name}, is not 64 hexadecimal digits")
    if produced != expected:
        raise WrongAnswer(f"its outputs have SUPERCOP's checksum {produced}, not the one in {name}")
