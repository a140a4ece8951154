"""From the command line's words to a plan."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.study import Study
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.slurm.profile import Profile
from pqcycles.util.errors import BadInput


def resolve_study(
    study: str, profile: Profile, options: Mapping[str, Any]
) -> tuple[Catalogue, Study, Path]:
    """`options` are study keys from the command line, which outrank the file's."""
    catalogue = Catalogue(Path.cwd())
    file = catalogue.study_file(study)
    resolved = load_study(
        catalogue,
        (file, read_mapping(file)),
        file.stem[:100],
        under=[profile.defaults()],
        over=[("the command line", options), profile.overrides()],
    )
    if not profile.submits and (resolved.nodes or any(options.get("slurm", {}).values())):
        raise BadInput("a node, partition or other setting of SLURM's needs --profile slurm.")
    return catalogue, resolved, file


def resolve_plan(study: str, profile: Profile, options: Mapping[str, Any]) -> Plan:
    return make_plan(*resolve_study(study, profile, options), profile.extra_options)
