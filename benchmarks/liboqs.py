"""The peer: liboqs' own speed_kem, from the oqs-sys crate. Building it needs cmake."""

import re
import shutil
from pathlib import Path

from pqcycles.build.sources.fetch import fetch_source
from pqcycles.model.plan import SourcePlan
from pqcycles.util.cache import cached
from pqcycles.util.errors import Failure
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import require

_CRATE = SourcePlan(
    kind="crate",
    location="oqs-sys",
    version="0.11.0",
    digest="ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f",
)
_OPTIONS = [
    "-DOQS_MINIMAL_BUILD=KEM_ml_kem_768",
    "-DOQS_USE_OPENSSL=OFF",
    "-DCMAKE_BUILD_TYPE=Release",
]


def build_speed_kem() -> Path:
    def make(stage: Path) -> None:
        with scratch_folder() as work:
            require(
                "configure liboqs",
                ["cmake", "-S", fetch_source(_CRATE) / "liboqs", "-B", work, *_OPTIONS],
            )
            require("build speed_kem", ["cmake", "--build", work, "--target", "speed_kem"])
            shutil.copy(work / "tests" / "speed_kem", stage)

    return cached("peers", f"speed_kem-{_CRATE.digest[:16]}", make) / "speed_kem"


def encaps_cycles(program: Path, cpu: int, seconds: int) -> float:
    """The mean that it prints as cycles, pinned as we are, after `seconds` on each operation."""
    output = require(
        "run speed_kem", ["taskset", "-c", str(cpu), program, "-d", str(seconds), "ML-KEM-768"]
    )
    row = re.search(r"^encaps\s*\|(.*)$", output, re.MULTILINE)
    if not row:
        raise Failure(f"speed_kem printed no row for encaps:\n{output}")
    return float(row[1].split("|")[4])
