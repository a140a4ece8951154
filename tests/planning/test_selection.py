import re

import pytest

from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.util.errors import BadInput


@pytest.fixture
def plan(project):
    def family(name, sets, implementation="ref", **keys):
        manifest = {
            "family": name,
            "kind": "kem",
            "mathematics": "toys",
            "source": {"folder": "../toy"},
            "implementations": {implementation: {"name": "toy", "files": "toy.c"}},
            "sets": {set_name: {"level": level} for set_name, level in sets.items()},
        }
        project.write(f"kems/{name}.yaml", manifest | keys)

    family("Ash", {"Ash-5": 5, "Ash-2a": 2, "Ash-2b": 2}, standing="standard")
    family("Box", {"Box-1": 1, "Box-3": 3}, standing="broken")
    family("Fir", {"Fir-1": 1}, mathematics="trees", standing="withdrawn")
    family("Gum", {"Gum-1": 1}, mathematics="trees", standing="Not-Selected")
    family("Haw", {"Haw-1": 1}, mathematics="trees", standing="superseded")
    family("Cob", {"Cob-big": None, "Cob-huge": None}, kind="signature")
    family("Dew", {"Dew-1": 1}, "vendor", mathematics="other")
    family("Elm", {"Elm-1": 1}, "unheard", mathematics="other")
    vendor = {"implementation": "vendor", "flags": "-O2"}
    project.write("config/variants.yaml", {"variants": {"vendor": vendor, "vendor2": vendor}})
    catalogue = Catalogue(project.path)

    def make(schemes, **keys):
        given = {"schemes": schemes, "compilers": "host"} | keys
        return make_plan(catalogue, load_study(catalogue, ("s.yaml", given), "s"), "s.yaml").run

    return make


@pytest.mark.parametrize(
    ("schemes", "expected"),
    [
        ("box1, ASH-5", "Box-1 Ash-5"),
        ({"family": "box"}, "Box-1 Box-3"),
        ({"Mathematics": "Toys", "level": "Lowest"}, "Ash-2a Box-1 Cob-big"),
        ({"mathematics": "toys", "level": [3, "L5"]}, "Ash-5 Box-3"),
        ({"mathematics": "toys", "kind": "signature"}, "Cob-big Cob-huge"),
        ({"mathematics": "toys", "standing": "broken, standard", "level": 1}, "Box-1"),
        ({"mathematics": "toys", "level": "lowest", "without": ["Cob", "Ash-2a"]}, "Ash-2b Box-1"),
        ({"mathematics": "trees", "standing": "not selected"}, "Gum-1"),
        ({"mathematics": "trees", "standing": "withdrawn"}, "Fir-1 Gum-1 Haw-1"),
        (["Box-3", {"family": "Box"}, "Ash-5"], "Box-3 Box-1 Ash-5"),
    ],
)
def test_selects(plan, schemes, expected):
    assert plan(schemes).study.schemes == expected.split()


@pytest.mark.parametrize(
    ("schemes", "message"),
    [
        ({"famly": "Ash"}, "schemes: unknown key `famly`. Did you mean `family`?"),
        ({"family": "Boxx"}, "unknown family `Boxx`. Did you mean `Box`?"),
        (
            {"standing": "standart"},
            "schemes.standing: unknown standing `standart`. Did you mean `standard`?",
        ),
        ({"kind": "signatures"}, "Did you mean `signature`?"),
        ({"mathematics": "toy"}, "Did you mean `toys`?"),
        ({"level": "low"}, "Did you mean `lowest`?"),
        ({"level": ["lowest", 3]}, "not both"),
        (
            {"family": "Ash", "level": 3},
            "none has the level 3 and meets the other keys. Those that come closest have: 2, 5.",
        ),
        ({"family": "Ash", "without": "Ash"}, "leaves no scheme"),
        ({"without": "Ash-6"}, "unknown family or scheme `Ash-6`"),
        ({"kind": "kem", "family": None}, "`family` has no value"),
        ({"family": []}, "it is empty"),
        ([{}], "this selection is empty"),
        ([["Ash-5"]], "give one name"),
        ("Ash", "`Ash` is a family"),
        ("Ash-2c", "unknown scheme `Ash-2c`. Did you mean `Ash-2"),
        ("Elm-1", "no variant compiles an implementation of Elm-1"),
    ],
)
def test_refuses(plan, schemes, message):
    with pytest.raises(BadInput, match=f"^s.yaml: .*{re.escape(message)}"):
        plan(schemes)


def test_a_scheme_without_default_code_gets_its_own(plan):
    builds = [(entry.scheme, entry.variant) for entry in plan(["Dew-1", "Box-1"]).builds]
    assert builds == [("Dew-1", "vendor"), *(("Box-1", name) for name in ("refo0", "refnv", "ref"))]


def test_a_named_variant_is_unsupported_where_it_is_lacking(plan):
    builds = plan(["Dew-1", "Box-1"], variants="ref").builds
    assert [bool(entry.lacking) for entry in builds] == [True, False]
