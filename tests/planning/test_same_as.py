"""What `same_as` gives a scheme, and when it is refused."""

import pytest
import yaml

from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import plan_study_file
from pqcycles.util.errors import BadInput


def rewrite(path, **keys):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | keys))


@pytest.mark.parametrize("name", ["Mine", "ML-KEM-768"])
def test_it_supplies_the_facts_even_to_a_copy_with_the_same_name(project, name):
    rewrite(project.add_toy(name), security=None, sets={name: {"same_as": "mlkem768", "level": 1}})
    plan = plan_study_file(Catalogue(project.path), project.study(schemes=[name]))
    (scheme,) = plan.run.schemes
    assert (scheme.level, scheme.standing, scheme.security) == (3, "standard", "IND-CCA")
    assert Catalogue(project.path).schemes[name].manifest.standing_source == "FIPS 203"
    assert (scheme.mathematics, scheme.varies) == ("lattice", [])
    assert [(r.same_as, r.tamper_proof) for r in plan.recipes.values()] == [
        ("ML-KEM-768", True)
    ] * 2


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"same_as": "ML-KEM-769"}, "ML-KEM-769"),
        ({"same_as": "Mine"}, "Mine"),
        ({"same_as": "ML-DSA-44"}, "of the kind `signature`"),
        ({"same_as": "Toy"}, "no `known_answer`"),
        ({"same_as": "Other"}, "itself `same_as: ML-KEM-512`"),
        ({"same_as": "ML-KEM-768", "sets": {"A": {}, "B": {}}}, "under each set"),
    ],
)
def test_a_scheme_that_cannot_serve_is_refused(project, keys, complaint):
    rewrite(project.add_toy("Other"), same_as="ML-KEM-512")
    rewrite(project.add_toy("Mine"), **keys)
    with pytest.raises(BadInput, match=f"mine.yaml.*same_as.*{complaint}"):
        _ = Catalogue(project.path).schemes
