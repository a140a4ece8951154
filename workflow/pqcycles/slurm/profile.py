"""A Snakemake profile, ours or a site's, and the settings that we have to know from it."""

import argparse
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs

from pqcycles.model.names import folded, unknown
from pqcycles.model.plan import Memory, Submission
from pqcycles.model.study import Layer
from pqcycles.model.yamlfile import read_mapping
from pqcycles.util.errors import BadInput
from pqcycles.util.places import ROOT, search_path

SHIPPED = ROOT / "config" / "profiles"
SETTING_OF_RESOURCE = {
    "slurm_partition": "partition",
    "slurm_account": "account",
    "qos": "qos",
    "constraint": "constraint",
}
_CLUSTER_RESOURCES = ("cluster", "clusters", "slurm_cluster")  # in the plugin's order of preference
_MEMORY_RESOURCES = ("mem_mb", "mem_mb_per_cpu", "mem_mib", "mem")


def _pairs(given: object) -> dict[str, Any]:
    """Profiles give a mapping or a list of key=value, and quote text as Python would."""
    if not isinstance(given, Mapping):
        items = given if isinstance(given, list) else [given] if given else []
        given = dict(str(item).partition("=")[::2] for item in items)
    return {key: _unquoted(value) for key, value in given.items()}


def _unquoted(value: Any) -> Any:
    quoted = isinstance(value, str) and re.fullmatch(r"""(['"])(.*)\1""", value, re.S)
    return quoted[2] if quoted else value


@dataclass(frozen=True)
class Profile:
    file: Path
    keys: dict[str, Any]

    @property
    def submits(self) -> bool:
        return self.keys.get("executor") == "slurm"

    def submission(self) -> Submission:
        """The settings that only a profile can give."""
        resources = _pairs(self.keys.get("default-resources")) | self._set_resources()
        cluster = next(filter(None, map(resources.get, _CLUSTER_RESOURCES)), None)
        if cluster == "all" or "," in str(cluster):
            raise BadInput(f"{self.file}: `{cluster}` is more than one cluster. Name one.")
        return Submission(
            extra_options=str(resources.get("slurm_extra") or ""),
            cluster=cluster,
            reservation=self.keys.get("slurm-reservation"),
            memory=self._memory(),
        )

    def _memory(self) -> Memory | None:
        given = {k: v for k, v in self._set_resources().items() if k in _MEMORY_RESOURCES}
        if len(given) > 1:
            raise BadInput(
                f"{self.file}: set-resources.measure has {' and '.join(given)}. Keep one."
            )
        for key, value in given.items():
            known = key.startswith("mem_mb") and str(value).isdecimal()
            return Memory(megabytes=int(value) if known else None, per_cpu=key.endswith("cpu"))
        return None

    def _set_resources(self) -> dict[str, Any]:
        """Those of the rule `measure`."""
        given = _pairs(self.keys.get("set-resources"))
        return _pairs(given.get("measure")) | {
            key.partition(":")[2]: value
            for key, value in given.items()
            if key.startswith("measure:")
        }

    def defaults(self) -> Layer:
        """What applies unless the study or an option says otherwise."""
        settings = self._settings(_pairs(self.keys.get("default-resources")))
        own = _pairs(self.keys.get("config"))
        return self.file, {"slurm": settings | _pairs(own.get("slurm"))}

    def overrides(self) -> Layer:
        """What Snakemake applies whatever our rule asks for."""
        resources = self._set_resources()
        if "slurm_extra" in resources:
            raise BadInput(
                f"{self.file}: set-resources.measure.slurm_extra would replace --nodelist and "
                "--exclusive. Move it under default-resources, to be added to them."
            )
        settings = self._settings(resources)
        if runtime := str(resources.get("runtime", "")):
            settings["time_limit"] = f"{runtime}min" if runtime.isdigit() else runtime
        if self.keys.get("slurm-qos"):
            settings["qos"] = self.keys["slurm-qos"]
        return self.file, {"slurm": settings}

    @staticmethod
    def _settings(resources: Mapping[str, Any]) -> dict[str, Any]:
        return {
            ours: resources[theirs]
            for theirs, ours in SETTING_OF_RESOURCE.items()
            if theirs in resources
        }


def find_profile(name: str, working_folder: Path, executor: str | None = None) -> Profile:
    """`name` is a folder or file, one under config/profiles, or one that Snakemake has by name."""
    parents = [root / "config" / "profiles" for root in search_path(working_folder)]
    parents += [
        platformdirs.user_config_path("snakemake"),
        platformdirs.site_config_path("snakemake"),
    ]
    named = {path.name: path for parent in reversed(parents) for path in sorted(parent.glob("*/"))}
    places = [working_folder / Path(name).expanduser()]
    places += [path for known, path in named.items() if folded(known) == folded(name)]
    for place in places:
        for file in (
            place,
            *sorted(place.glob("config.v*+.yaml"), reverse=True),
            place / "config.yaml",
            place / "profile.yaml",
        ):
            if file.is_file():
                return _read(file, executor)
    raise BadInput(f"{unknown('profile', name, named)} A folder with a config.yaml works too.")


def shipped_profile(name: str, executor: str | None = None) -> Profile:
    return _read(SHIPPED / name / "config.yaml", executor)


def profile_given_to_snakemake(arguments: list[str], working_folder: Path) -> Profile:
    """Snakemake tells a workflow neither its profile nor, while it is being read, its executor."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile", default=os.environ.get("SNAKEMAKE_PROFILE") or "none")
    parser.add_argument("--executor", "-e")
    given = parser.parse_known_args(arguments)[0]
    if given.profile == "none":  # the local profile has no settings that matter here
        return shipped_profile("local", given.executor)
    return find_profile(given.profile, working_folder, given.executor)


def _read(file: Path, executor: str | None) -> Profile:
    """An `executor` replaces the profile's own."""
    keys = read_mapping(file) | ({"executor": executor} if executor else {})
    executor = keys.get("executor")
    if executor not in (None, "local", "slurm", "dryrun"):
        raise BadInput(
            f"{file}: the executor {executor} cannot pin a job to a node. Use slurm or local."
        )
    if not executor and "slurm" in str(keys.get("default-resources")):
        raise BadInput(
            f"{file}: it has SLURM's settings but would measure here. Add `executor: slurm`."
        )
    return Profile(file.resolve(), keys)
