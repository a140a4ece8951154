"""The study key `constant_time`, and the pass that it asks for."""

import platform

from pqcycles.build.projects.tools import pinned_packages
from pqcycles.features.constant_time.stored import PASS
from pqcycles.model.catalogue import Catalogue
from pqcycles.model.plan import Plan
from pqcycles.model.runfolder.records import PassRecord
from pqcycles.model.settings import Settings
from pqcycles.model.study import Study
from pqcycles.util.files import fingerprint
from pqcycles.util.grouping import grouped

TOOL = "valgrind"
_METHOD = 2  # raise it when a change to measure/ makes earlier verdicts wrong
_SECONDS_PER_BUILD = 60


class Keys(Study):
    constant_time: bool = False
    """Also look for branches, addresses and divisions that depend on secrets."""


def _extend(plan: Plan, study: Keys, _: Catalogue) -> Plan:
    if not study.constant_time:
        return plan
    declared = {
        fingerprint([own.model_dump() for own in recipe.public])
        for recipe in plan.recipes.values()
        if recipe.public is not None
    }
    builds = grouped(plan.run.builds, lambda entry: entry.scheme).values()
    record = PassRecord(
        settings={"method": _METHOD, "declared": fingerprint(sorted(declared))},
        every_job=False,
        seconds=_SECONDS_PER_BUILD * max(map(len, builds), default=0),
    )
    recipes = {key: own.with_line_tables() for key, own in plan.recipes.items()}
    pinned_here = platform.machine() == "x86_64"  # elsewhere the check cannot start
    tools = plan.pass_tools | ({TOOL: pinned_packages(TOOL)} if pinned_here else {})
    return plan.model_copy(update={"recipes": recipes, "pass_tools": tools}).with_pass(PASS, record)


SETTINGS = Settings(Keys, _extend)
