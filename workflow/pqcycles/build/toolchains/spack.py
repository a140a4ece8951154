"""Installs the compiler of envs/spack.yaml, and returns its install prefix."""

import shutil
from pathlib import Path

from pqcycles.model.plan import ToolchainPlan
from pqcycles.util.cache import entry_path
from pqcycles.util.errors import Failure
from pqcycles.util.locks import locked
from pqcycles.util.places import ROOT
from pqcycles.util.programs import require

ENVIRONMENT = ROOT / "envs" / "spack.yaml"
COMPILER = "gcc@13.3.0"


def spack_prefix(toolchain: ToolchainPlan) -> Path:
    spack = shutil.which("spack")
    if not spack:
        raise Failure("`spack` is not on PATH. Source Spack's share/spack/setup-env.sh first.")
    # Spack writes its lock file beside the environment, so it works on a copy.
    folder = entry_path("spack", toolchain.recipe)
    with locked(folder / "lock"):
        shutil.copyfile(toolchain.location, folder / "spack.yaml")
        in_environment = [spack, "--env-dir", str(folder)]
        require("install the Spack environment", [*in_environment, "install"])
        location = require(
            "find Spack's GCC", [*in_environment, "location", "--install-dir", COMPILER]
        )
    return Path(location.strip())
