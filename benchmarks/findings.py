"""What a benchmark reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Finding:
    measure: str
    result: str
    target: str
    met: bool
    headline: str = ""  # a sentence for the README


@dataclass(frozen=True)
class Effort:
    runs: int
    study_runs: int
    trials: int
    study_schemes: tuple[str, ...]
    pq_crystals: Path | None = None  # its test_speed768
    mlkem_native: Path | None = None  # its bench_mlkem768
    recording: Path | None = None  # a folder with skylake-busy/ and quiet-costs.csv


FULL = Effort(10, 8, 100, ("ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"))
QUICK = Effort(4, 3, 15, ("ML-KEM-512",))


def variation(values: Sequence[float]) -> float:
    """The coefficient of variation."""
    return float(np.std(values, ddof=1) / np.mean(values))
