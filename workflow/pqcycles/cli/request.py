"""Makes a plan from the command line's study and options."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.planning.planner import load_study_file, make_plan
from pqcycles.slurm.profile import Profile
from pqcycles.util.errors import BadInput


def resolve_plan(study: str, profile: Profile, options: Mapping[str, Any]) -> tuple[Plan, Path]:
    """`options` are study keys from the command line, which override those of the returned file."""
    catalogue = Catalogue(Path.cwd())
    file = catalogue.study_file(study)
    over = [("the command line", options), profile.overrides()]
    resolved = load_study_file(catalogue, file, [profile.defaults()], over)
    if not profile.submits and (resolved.nodes or any(options.get("slurm", {}).values())):
        raise BadInput("a node, partition or other setting of SLURM's needs --profile slurm.")
    return make_plan(catalogue, resolved, file, profile.submission()), file
