"""Programs from conda-forge, installed into the cache without root."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pqcycles.util.cache import cached, entry_path
from pqcycles.util.errors import Failure
from pqcycles.util.files import slug
from pqcycles.util.places import scratch_folder
from pqcycles.util.programs import require

_ONLY_CONDA_FORGE = ("--yes", "--quiet", "--override-channels", "--channel", "conda-forge")


class NotInstallable(Failure):
    """A program is missing, and there is no package manager to install it with."""


def find_program(name: str, package: str) -> Path:
    """Returns the program on PATH, or else installs it from conda-forge."""
    if found := shutil.which(name):
        return Path(found).absolute()
    return installed_package(package, needed_for=name) / "bin" / name


def installed_package(package: str, needed_for: str) -> Path:
    final = entry_path("programs", slug(package)) / "prefix"
    cached(
        "programs",
        slug(package),
        lambda stage: install([package], stage / "prefix", final, needed_for),
    )
    return final


def install(
    packages: Sequence[str], prefix: Path, seen_at: Path, needed_for: str, *, exactly: bool = False
) -> None:
    """Installs `packages` under `prefix`, set up to work once that folder is at `seen_at`.

    `exactly` leaves out their dependencies.
    """
    micromamba = _micromamba(needed_for)
    with scratch_folder() as root:
        # It gets its own package cache, so that no damaged download outlives this call.
        require(
            f"install {needed_for} from conda-forge",
            [
                *(str(micromamba), "create", *_ONLY_CONDA_FORGE, "--always-copy", "--no-pyc"),
                *("--prefix", f"{root}/prefix", "--relocate-prefix", str(seen_at), *packages),
                *(["--no-deps"] if exactly else []),
            ],
            environment={
                "MAMBA_ROOT_PREFIX": str(root / "root"),
                "CONDA_PKGS_DIRS": str(root / "pkgs"),
            },
        )
        prefix.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(root / "prefix", prefix)


def _micromamba(needed_for: str) -> Path:
    """Only micromamba can install for another path, so mamba and conda just fetch it."""
    if found := shutil.which("micromamba"):
        return Path(found)

    def fetch(stage: Path) -> None:
        manager = shutil.which("mamba") or shutil.which("conda")
        if not manager:
            raise NotInstallable(
                f"there is no micromamba, mamba or conda on PATH to install {needed_for} with"
            )
        command = [manager, "create", *_ONLY_CONDA_FORGE, "--copy", "--prefix", f"{stage}/prefix"]
        require("install micromamba", [*command, "micromamba"])

    return cached("programs", "micromamba", fetch) / "prefix" / "bin" / "micromamba"
