"""Runs studies in simulated time, with the copy of pqcycles that is first on the path.

python inside.py '[{"start": SECONDS, "study": {...}}, ...]'
"""

import json
import os
import subprocess
import sys
import time
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks import rig
from pqcycles.pipeline.measuring import submission
from pqcycles.runner.harness import Harness
from pqcycles.runner.machine import Machine

_NS_TO_START_A_PROCESS = 3e6
_WORLD = np.memmap(os.environ["SIMULATED_WORLD"], dtype=float, mode="r+")
_ask_really = Harness.ask


def _sleep(seconds: float) -> None:
    _WORLD[0] += seconds * 1e9


def _ask(harness: Harness, request: Any, seconds: float) -> Any:
    _WORLD[0] += _NS_TO_START_A_PROCESS
    answer = _ask_really(harness, request, seconds)
    elapsed = answer.seconds + _NS_TO_START_A_PROCESS / 1e9
    return replace(answer, seconds=elapsed, cpu_seconds=elapsed)


with (
    # subprocess polls a compiler by sleeping, which must not move the simulated time.
    patch.object(subprocess, "time", SimpleNamespace(sleep=time.sleep)),
    patch.object(time, "monotonic", lambda: float(_WORLD[0]) / 1e9),
    patch.object(time, "sleep", _sleep),
    patch.object(Harness, "ask", _ask),
    patch.object(Machine, "cpu_times", lambda _: {}),
    patch.object(rig, "DEFAULT", "host", create=True),
    patch.object(submission, "machine_to_ourselves", nullcontext),
):
    bench = rig.Rig(Path.cwd())
    for run in json.loads(sys.argv[1]):
        _WORLD[0] = 1e9 * run["start"]
        bench.run(**run["study"]).tables["summary"].to_csv(bench.latest.path / "summary.csv")
