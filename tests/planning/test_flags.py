"""An implementation's flags are split once, as a shell would."""

import pytest

from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import plan_study_file

WRITTEN = ["-DSUM='1 + 2'", """'-DNAME="{name}"'"""]


@pytest.mark.parametrize("flags", [WRITTEN, " ".join(WRITTEN)])
def test_a_quoted_flag_stays_whole(project, flags):
    project.add_toy("Toy", flags=flags)
    plan = plan_study_file(Catalogue(project.path), project.study(variants=["ref"]))
    [recipe] = plan.recipes.values()
    assert recipe.flags[-2:] == ["-DSUM=1 + 2", '-DNAME="Toy"']
