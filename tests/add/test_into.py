"""`add --into`: a source becomes a further implementation, and a variant, of a family."""

import shutil

import pytest
import yaml

from pqcycles.diff.plans import plan_both
from pqcycles.diff.versions import Version
from pqcycles.model.catalogue import Catalogue
from pqcycles.planning.planner import plan_study_file
from pqcycles.util.errors import BadInput

# The first bytes that NIST's generator gives a KEM's first known answer.
FIRST_KEY = "7C9935A0B07694AA0C6D10E4DB6B1ADD2FD81A25CCB148032DCD739936737F2D"


def fork(project, name, old="", new=""):
    folder = shutil.copytree(project.path / "toy", project.path / name)
    (folder / "api.h").write_text((folder / "api.h").read_text().replace(old, new))
    return folder


def addition(project, into="Toy", sets=("Toy",), name="ours", **code):
    code |= {"name": name, "files": "toy.c", "includes": "."}
    keys = {"into": into, "source": {"folder": "../fork"}, "implementations": {name: code}}
    return project.write(f"kems/{into}.{name}.yaml", keys | {"sets": {n: {} for n in sets}})


def test_it_writes_one_file_and_the_family_gets_a_default_variant(project, add):
    before = (project.path / "kems/toy.yaml").read_bytes()
    assert "  Toy: ours\n" in add(fork(project, "fork"), None, into="toy", variant="ours")
    assert (project.path / "kems/toy.yaml").read_bytes() == before
    plan = plan_study_file(Catalogue(project.path), project.study(variants=None))
    ours = plan.run.builds[-1]
    assert (ours.variant, ours.source, ours.this_work) == ("ours", "folder fork", "Toy.ours")
    assert {build.source for build in plan.run.builds[:-1]} == {"folder toy"}
    assert {"kems/toy.yaml", "kems/Toy.ours.yaml"} <= plan.inputs.keys()

    with pytest.raises(BadInput, match="--force"):
        add("fork", None, into="Toy", variant="ours")
    add("fork", None, into="Toy", variant="ours", force=True)


def test_sets_must_match_by_their_sizes(project, add):
    with pytest.raises(BadInput, match=r"--into ML-KEM: no parameter set .* 32/32/32 bytes"):
        add("toy", None, into="ML-KEM", variant="ours")
    path = project.path / "kems/toy.yaml"
    project.write(path, yaml.safe_load(path.read_text()) | {"sets": {"Toy-1": {}, "Toy-5": {}}})
    with pytest.raises(BadInput, match="sizes do not decide"):
        add("toy", None, into="Toy", variant="ours")
    assert list((project.path / "kems").iterdir()) == [path]
    add("toy", None, into="Toy", variant="ours", same_as=["Toy-5"])
    schemes = Catalogue(project.path).schemes
    assert ["ours" in schemes[n].manifest.implementations for n in ("Toy-1", "Toy-5")] == [0, 1]


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"into": "Toy"}, "go together"),
        ({"into": "Tyo", "variant": "ours"}, "unknown family"),
        ({"into": "Toy", "variant": "AVX2"}, "already a variant"),
        ({"into": "Toy", "variant": "../x"}, "--as"),
    ],
)
def test_mistaken_options_are_refused(add, keys, complaint):
    with pytest.raises(BadInput, match=complaint):
        add("toy", None, **keys)


def test_a_shipped_family_keeps_its_builds_and_lends_its_known_answer(project):
    study = project.study(schemes=["ML-KEM-768"], variants=None)
    before = plan_study_file(Catalogue(project.path), study)
    fork(project, "fork")
    addition(project, "ML-KEM", ["mlkem768"])
    after = plan_study_file(Catalogue(project.path), study)
    (added,) = after.recipes.keys() - before.recipes.keys()
    assert after.recipes.keys() > before.recipes.keys()
    assert after.recipes[added].known_answer == next(iter(before.recipes.values())).known_answer
    assert after.sources[after.recipes[added].source].location == str(project.path / "fork")


def test_both_are_gated_against_each_other(project):
    fork(project, "fork")
    addition(project)
    # `own_outputs` exempts only the family's own implementations.
    addition(project, name="other", defines=["FAULT_OTHER_KEYS"], own_outputs=True)
    _, rows = project.gate(status=1, variants=["ref", "ours", "other"])
    assert [row["status"] for row in rows.values()] == ["ok", "ok", "wrong"]
    assert "same outputs as the other variants" in rows["Toy", "ours"]["checks"]


def test_known_answers_in_the_familys_source_vouch_for_both(project):
    fork(project, "fork")
    addition(project)
    path = project.path / "kems/toy.yaml"
    sets = {"Toy": {"known_answer_file": "toy.rsp"}}
    project.write(path, yaml.safe_load(path.read_text()) | {"sets": sets})
    project.write("toy/toy.rsp", f"pk = {FIRST_KEY}\n")
    _, rows = project.gate(variants=["ref", "ours"])
    assert "outside answer through another variant" in rows["Toy", "ours"]["checks"]


def test_diff_compares_the_versions_of_this_work(project, tmp_path):
    fork(project, "fork")
    addition(project)
    versions = {
        "base": Version(str(fork(project, "earlier")), tmp_path / "base"),
        "new": Version(None, tmp_path / "new"),
    }
    study = project.study(variants=["ref", "ours"])
    plan, _ = plan_both(Catalogue(project.path), study, versions, {})
    assert {build.variant: build.source for build in plan.run.builds} == {
        "ours@base": "folder earlier",
        "ours@new": "folder fork",
    }
    addition(project, name="other")
    with pytest.raises(BadInput, match="versions of one source"):
        plan_both(Catalogue(project.path), project.study(variants=None), versions, {})
