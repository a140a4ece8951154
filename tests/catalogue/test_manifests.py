"""Every shipped manifest is complete, and agrees with its source."""

import json
import re

import pytest
import yaml

from pqcycles.build.commands import matching_files
from pqcycles.build.projects.bridge.crate import read_crate
from pqcycles.build.sources.fetch import fetch_source
from pqcycles.util.places import ROOT
from support.shipped import CATALOGUE, DISTINCT_VARIANTS, FAMILIES, LIBRARIES, SCHEMES, plan_of

pytestmark = pytest.mark.slow

MANIFESTS = {scheme.path: scheme.manifest for scheme in SCHEMES.values()}
each_manifest = pytest.mark.parametrize(
    ("path", "manifest"), MANIFESTS.items(), ids=[path.stem for path in MANIFESTS]
)


def own_code(manifest):
    """A library chooses its code at run time, and is one variant among several."""
    return [code for name, code in manifest.implementations.items() if name not in LIBRARIES]


@pytest.fixture(scope="module")
def builds():
    plan, found = plan_of(SCHEMES)
    trees = {key: fetch_source(source) for key, source in plan.sources.items()}
    return [(entry, recipe, trees[recipe.source]) for entry, recipe in found]


@each_manifest
def test_a_manifest_leaves_nothing_unknown(path, manifest):
    assert "unknown" not in dict(manifest).values()
    assert path.parent.name == ("sigs" if manifest.kind == "signature" else "kems")
    assert manifest.security.endswith("CMA") == (manifest.kind == "signature")
    assert manifest.mathematics in [
        "lattice",
        "code",
        "isogeny",
        "hash",
        "MPC-in-the-head",
        "multivariate",
        "hybrid",
        "classical",
    ]
    assert all("symmetric" in code.model_fields_set for code in manifest.implementations.values())


@each_manifest
def test_sets_rise_in_level_and_only_classical_ones_have_none(path, manifest):
    levels = [parameters.level for parameters in manifest.sets.values()]
    if manifest.mathematics == "classical":
        assert set(levels) == {None}
    else:
        assert all(levels) and levels == sorted(levels)


@each_manifest
def test_every_implementation_has_a_variant(path, manifest):
    reached = {CATALOGUE.variants[name].implementation for name in DISTINCT_VARIANTS + LIBRARIES}
    assert set(manifest.implementations) <= reached


@each_manifest
def test_code_that_needs_instructions_asks_the_processor_for_them(path, manifest):
    spelt = {"bmi": "bmi1", "pclmul": "pclmulqdq", "arch=armv8-a+crypto": "aes"}
    for code in own_code(manifest):
        needed = {spelt.get(flag[2:], flag[2:]) for flag in code.flags if flag.startswith("-m")}
        assert needed <= set(code.requires)
        assert bool(code.architecture) == bool(code.requires)


@each_manifest
def test_a_linked_library_is_marked_prebuilt_and_has_no_other_variant(path, manifest):
    linked = any("crypto" in code.libraries for code in own_code(manifest))
    if linked and manifest.mathematics == "hybrid":  # only its classical half is linked
        assert "ref" in manifest.implementations and "prebuilt" in manifest.note
    elif linked:
        assert set(manifest.implementations) - set(LIBRARIES) == {"prebuilt"}
        assert "Prebuilt" in manifest.note
    else:
        assert "ref" in manifest.implementations


def test_every_build_finds_its_files_and_folders(builds):
    assert {entry.scheme for entry, _, _ in builds} == set(SCHEMES)
    for entry, recipe, tree in builds:
        assert matching_files(tree, recipe) or read_crate(tree, recipe.project.build.folder), entry
        assert all((tree / folder).is_dir() for folder in recipe.includes), entry


def test_known_answers_are_those_that_the_sources_publish(builds):
    without = set()
    for entry, recipe, tree in builds:
        if recipe.known_answer_file:
            assert (tree / recipe.known_answer_file).is_file(), entry
        elif not recipe.known_answer:
            without.add(CATALOGUE.schemes[entry.scheme].manifest.family)
        elif entry.scheme == "X-Wing":
            continue  # its source has none; test_x_wing.py checks the draft's vectors
        elif (tree / "pqclean").is_dir():
            meta = yaml.safe_load((tree / recipe.includes[0] / "../META.yml").read_text())
            assert recipe.known_answer == meta["nistkat-sha256"], entry
        else:
            kind = CATALOGUE.schemes[entry.scheme].manifest.kind[:3]
            listed = json.loads((tree / f"liboqs/tests/KATs/{kind}/kats.json").read_text())
            assert recipe.known_answer == listed[entry.scheme]["single"], entry
    classical = {"X25519", "P-256", "P-384", "ECDSA", "RSA-OAEP", "RSA-PSS"}
    assert without == {"SIKE", "SLH-DSA", "FN-DSA", *classical}


def test_the_manual_has_a_true_row_for_each_family():
    lines = (ROOT / "docs/reference/schemes.md").read_text().splitlines()
    rows = {cells[1]: cells for line in lines if len(cells := re.split(r" ?\| ?", line)) == 8}
    for family, schemes in FAMILIES.items():
        _, _, sets, standing, *_ = rows[family]
        assert sets.startswith(f"{len(schemes)}: {schemes[0].name}")
        assert set(standing.split(", ")) == {scheme.manifest.standing for scheme in schemes}


@each_manifest
def test_a_standing_has_a_source_that_the_manual_gives_for_its_family(path, manifest):
    manual = (ROOT / "docs/reference/schemes.md").read_text()
    families = dict(re.findall(r"^\| (.+?) \| (.+?) \|", manual.split("### Standing")[1], re.M))
    assert manifest.family in families[manifest.standing_source].split(", ")


def test_a_set_that_the_standard_leaves_out_has_its_own_standing():
    standings = {name: scheme.manifest.standing for name, scheme in CATALOGUE.schemes.items()}
    assert [standings[f"FrodoKEM-{n}-AES"] for n in (640, 976)] == ["not selected", "standard"]
    assert [standings[f"sntrup{n}"] for n in (653, 761)] == ["not selected", "candidate"]
    assert "withdrawn" not in standings.values()


def test_only_a_scheme_that_lacks_its_authors_vector_code_is_marked():
    plan, _ = plan_of(["HQC-1", "HQC-128", "FN-DSA-512", "BabyBear"], ["ref"])
    assert [own.name for own in plan.run.schemes if own.only_portable] == ["HQC-1", "HQC-128"]
