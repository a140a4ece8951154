"""Run-to-run variation of one operation, by several tools in turn."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.findings import Effort, Finding, variation
from benchmarks.liboqs import build_speed_kem, encaps_cycles
from benchmarks.neighbour import CONDITIONS
from benchmarks.rig import Rig, measuring_seconds
from pqcycles.util.errors import Failure
from pqcycles.util.programs import require

_ARM = {"schemes": "ML-KEM-768", "variants": "avx2", "operations": "encaps"}
_CALLS_IN_A_SPIN = 20


def _printed(program: Path, cpu: int, pattern: str) -> float:
    output = require(f"run {program}", ["taskset", "-c", str(cpu), program])
    if not (found := re.search(pattern, output)):
        raise Failure(f"{program} printed no cost of encapsulation:\n{output}")
    return float(found[1])


def against_peers(rig: Rig, effort: Effort) -> Iterator[Finding]:
    speed_kem = build_speed_kem()
    outside = {
        "pq-crystals": (effort.pq_crystals, r"kyber_encaps_derand:\s*median: (\d+)"),
        "mlkem-native": (effort.mlkem_native, r"encaps cycles = (\d+)"),
    }
    for condition, surroundings in CONDITIONS.items():
        ours, seconds, noisy = [], [], 0
        theirs: dict[str, list[float]] = defaultdict(list)
        with surroundings():
            for _ in range(effort.runs):
                paired = rig.run(**_ARM)
                row = paired.tables["summary"].iloc[0]
                ours.append(row["median"])
                noisy += row["quality"] != "ok"
                # Our time includes the control and any waiting. speed_kem and spins get our mean
                # so far, and the other two take as long as they like.
                seconds.append(measuring_seconds(paired))
                allowed = sum(seconds) / len(seconds)
                theirs["liboqs"].append(encaps_cycles(speed_kem, rig.cpu, math.ceil(allowed)))
                count = math.ceil(allowed * 1e9 / row["median_ns"] / _CALLS_IN_A_SPIN / 2)
                spins = rig.run(
                    **_ARM, jobs=1, protocol="spins", counts={"spins": min(count, 50_000)}
                )
                theirs["`spins`"].append(spins.tables["summary"]["median"].iloc[0])
                for name, (program, pattern) in outside.items():
                    if program:
                        theirs[name].append(_printed(program, rig.cpu, pattern))
        peers = {name: variation(costs) for name, costs in theirs.items()}
        yield Finding(
            f"Variation of ML-KEM-768 avx2 encaps over {effort.runs} runs, {condition}",
            f"**{variation(ours):.2%}** in {sum(seconds) / len(seconds):.1f} s per run ({noisy} noisy); "
            + "; ".join(f"{name} {value:.2%}" for name, value in peers.items()),
            "a tenth of the best peer's, or 0.1%",
            variation(ours) <= max(0.001, min(peers.values()) / 10),
        )
