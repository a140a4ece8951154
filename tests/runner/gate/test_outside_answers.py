"""`same_as` and SUPERCOP's checksum, on copies of the catalogue's real sources."""

import csv
import shutil

import pytest

from pqcycles.build.sources.fetch import fetch_source
from pqcycles.build.sources.identify import SourceIdentifier
from pqcycles.model.catalogue import Catalogue
from pqcycles.runner.gate.rejection import shipped_rejections
from pqcycles.util.places import ROOT

pytestmark = pytest.mark.slow

# crypto_kem/mlkem768/checksumsmall in SUPERCOP
ML_KEM_768 = "32f6c8bba7c8836070ccee1f300d81ec7411eb0321a098c53207675a4062d75c"


def copy_of(project, original, name, folder, prefix):
    """Copies one of PQClean's clean implementations, and returns a manifest that says little."""
    scheme, sources = Catalogue(ROOT).schemes[original], SourceIdentifier()
    key = sources.identify(scheme.manifest.source, scheme.path)
    tree = fetch_source(sources.found[key]) / "pqclean"
    shutil.copytree(tree / folder / "clean", project.path / name)
    for file in ("fips202.c", "fips202.h", "randombytes.h", "compat.h"):
        if (tree / "common" / file).exists():
            shutil.copyfile(tree / "common" / file, project.path / name / file)
    return {
        "family": name,
        "kind": scheme.manifest.kind,
        "source": {"folder": f"../{name}"},
        "implementations": {
            "ref": {"name": name, "files": "*.c", "includes": ".", "prefix": prefix}
        },
        "sets": {name: {}},
    }


def whole_and_cut(project):
    """ML-KEM-768, and the same with Keccak cut to 12 rounds."""
    where = "crypto_kem/ml-kem-768", "PQCLEAN_MLKEM768_CLEAN_"
    manifests = [copy_of(project, "ML-KEM-768", name, *where) for name in ("whole", "cut")]
    folder = project.path / "cut"
    text = (folder / "fips202.c").read_text()
    assert text.count("for (round = 0;") == 1
    (folder / "fips202.c").write_text(text.replace("for (round = 0;", "for (round = 12;"))
    return manifests


def gate(project, manifests, status, variants=("refo0",)):
    for name, manifest in manifests.items():
        project.write(f"kems/{name}.yaml", manifest | {"sets": {name: {}}})
    project.study(schemes=list(manifests), variants=list(variants))
    project.call("gate", "study.yaml", "--out", "out", status=status)
    with (project.out / "gate.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_ml_kem_with_12_rounds_of_keccak_passes_only_without_same_as(project):
    whole, cut = whole_and_cut(project)
    cut["implementations"]["ref"]["own_outputs"] = True  # it must not exempt a build
    same = {"same_as": "ml-kem-768"}
    alone, held, right = gate(project, {"Alone": cut, "Held": cut | same, "Right": whole | same}, 1)
    assert [row["status"] for row in (alone, held, right)] == ["ok", "wrong", "ok"]
    assert "known answer of ML-KEM-768" in held["reason"]
    assert "known answer of ML-KEM-768" in right["checks"]
    assert "known answer" not in alone["checks"]


def test_ml_kem_with_broken_rejection_fails_however_it_has_the_known_answer(project):
    faults = {
        "public": (
            "sk + KYBER_SECRETKEYBYTES - KYBER_SYMBYTES, ct",
            "sk + KYBER_INDCPA_SECRETKEYBYTES, ct",
        ),
        "partial": ("verify(ct, cmp, KYBER_CIPHERTEXTBYTES)", "verify(ct + 1, cmp + 1, 1087)"),
    }
    where = "crypto_kem/ml-kem-768", "PQCLEAN_MLKEM768_CLEAN_"
    public, partial = (copy_of(project, "ML-KEM-768", name, *where) for name in faults)
    for name, (right, wrong) in faults.items():
        text = (project.path / name / "kem.c").read_text()
        assert text.count(right) == 1
        project.write(f"{name}/kem.c", text.replace(right, wrong))
    answer = Catalogue(ROOT).schemes["ML-KEM-768"].parameters.known_answer
    project.write("kems/own.yaml", public | {"sets": {"Own": {"known_answer": answer}}})
    for name, manifest in {"Same": public, "Partial": partial}.items():
        project.write(f"kems/{name}.yaml", manifest | {"sets": {name: {"same_as": "ML-KEM-768"}}})
    _, rows = project.gate(1, schemes=["Own", "Same", "Partial"])
    assert [(row["status"], row["reason"]) for row in rows.values()] == [
        (
            "wrong",
            "its answers to tampered ciphertexts differ from those of the scheme with this known answer",
        ),
        ("wrong", "its answers to tampered ciphertexts differ from those of ML-KEM-768"),
        ("wrong", "decaps does not notice a change to byte 0 of its input"),
    ]


def test_every_shipped_kem_with_a_known_answer_has_a_known_rejection():
    kems = (s for s in Catalogue(ROOT).schemes.values() if s.manifest.kind != "signature")
    answered = (s for s in kems if s.parameters.known_answer)
    lacking = [s for s in answered if s.parameters.known_answer not in shipped_rejections()]
    assert [
        s.name for s in lacking if (s.parameters.security or s.manifest.security) != "IND-CPA"
    ] == []


def test_supercop_s_checksum_outvotes_a_majority_and_vouches_for_a_sibling(project):
    whole, cut = whole_and_cut(project)
    for name in ("whole", "cut"):
        project.write(f"{name}/checksumsmall", ML_KEM_768 + "\n")
    plain, summed = whole["implementations"]["ref"], {"checksum_small": "checksumsmall"}
    bad = plain | {"source": cut["source"]}
    codes = {"a": bad, "b": bad, "c": bad, "d": plain | summed, "e": plain, "f": bad | summed}
    variants = {name: {"implementation": name, "flags": "-O0"} for name in codes}
    project.write("config/variants.yaml", {"variants": variants})
    rows = gate(project, {"Copy": whole | {"implementations": codes}}, 1, codes)
    assert [row["status"] for row in rows] == ["wrong"] * 3 + ["ok", "ok", "wrong"], rows
    assert "SUPERCOP's checksum" in rows[3]["checks"]
    assert "outside answer through another variant" in rows[4]["checks"]
    assert "not the one in checksumsmall" in rows[5]["reason"]
