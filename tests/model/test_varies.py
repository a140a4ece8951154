"""A manifest's declaration of the operations whose cost varies by design."""

import pytest
import yaml

from pqcycles.model.catalogue import Catalogue
from pqcycles.model.manifest import Manifest
from pqcycles.model.yamlfile import read_mapping
from pqcycles.planning.planner import make_plan
from pqcycles.planning.study import load_study
from pqcycles.util.errors import BadInput
from pqcycles.util.places import ROOT

FALCON = read_mapping(ROOT / "sigs" / "falcon.yaml")


@pytest.mark.parametrize(
    ("given", "read"), [(None, None), ([], []), ("Sign, keygen", ["sign", "keygen"])]
)
def test_absent_empty_and_listed_differ(given, read):
    assert Manifest.parse(FALCON | {"varies": given}, "m.yaml").varies == read


def test_an_inner_operation_may_vary():
    manifest = read_mapping(ROOT / "sigs" / "ml-dsa.yaml") | {"varies": ["expand_a"]}
    assert Manifest.parse(manifest, "m.yaml").varies == ["expand_a"]


def test_an_operation_that_the_scheme_lacks_is_refused():
    with pytest.raises(BadInput, match=r"m\.yaml: varies: .*encaps.*keygen, sign, verify"):
        Manifest.parse(FALCON | {"varies": ["encaps"]}, "m.yaml")


def test_it_reaches_the_runs_record_and_no_build_key(tmp_path):
    def planned(varies):
        (tmp_path / "sigs").mkdir(exist_ok=True)
        (tmp_path / "sigs" / "falcon.yaml").write_text(yaml.safe_dump(FALCON | {"varies": varies}))
        catalogue = Catalogue(tmp_path)
        study = load_study(catalogue, ("s.yaml", {"schemes": "Falcon-512"}), "s")
        return make_plan(catalogue, study, tmp_path / "s.yaml").run

    undeclared, declared = planned(None), planned(["sign"])
    assert (undeclared.schemes[0].varies, declared.schemes[0].varies) == (None, ["sign"])
    assert declared.builds and declared.builds == undeclared.builds
