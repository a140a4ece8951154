"""Published flaws are found at their lines, in the real sources with the real compilers."""

from pathlib import Path

import pytest
import yaml

from pqcycles.util.places import ROOT
from support.project import ONLY_TABLES, Project

pytestmark = pytest.mark.slow


def check(path, schemes, variants, compiler):
    project = Project(path)
    frodo, newhope = (
        yaml.safe_load((ROOT / "kems" / f"{n}.yaml").read_text()) for n in ("frodokem", "newhope")
    )
    code = frodo["implementations"]["ref"]
    sets = {
        "Frodo-2020": {"placeholders": {"folder": "frodokem640shake", "id": "FRODOKEM640SHAKE"}}
    }
    old = {"family": "Old", "kind": "kem", "source": newhope["source"], "sets": sets}
    project.write("kems/old.yaml", old | {"implementations": {"ref": code}})
    keys = {"operations": "keygen", "budget": "0.2s", "constant_time": True}
    project.study(schemes=schemes, variants=variants, compilers=compiler, **keys)
    project.run(*ONLY_TABLES)
    return project


@pytest.fixture(scope="module")
def gcc(tmp_path_factory):
    schemes = ["ML-KEM-768", "Saber", "FrodoKEM-640-SHAKE", "Frodo-2020", "HQC-RMRS-128", "HQC-128"]
    return check(tmp_path_factory.mktemp("gcc"), [*schemes, "ML-DSA-44"], "refo2", "gcc-13")


def found(project, scheme, verdict, variant=None):
    rows = [row for row in project.table("constant_time") if row["scheme"] == scheme]
    assert rows and all(row["verdict"] != "unchecked" for row in rows), rows
    return {
        (
            row["operation"],
            row["kind"],
            row["function"],
            f"{row['file'].rpartition('/')[2]}:{row['line']}",
        )
        for row in rows
        if row["verdict"] == verdict and variant in (None, row["variant"])
    }


def test_kyberslash_is_found_before_its_fix_and_not_after(tmp_path):
    project = check(tmp_path, ["Kyber768-0.8.0", "Kyber768"], "refos", "gcc-13")
    assert found(project, "Kyber768-0.8.0", "leak") >= {
        ("decaps", "division", "poly_tomsg", "poly.c:139"),
        ("decaps", "division", "poly_compress", "poly.c:28"),
        ("decaps", "division", "polyvec_compress", "polyvec.c:24"),
    }
    assert not found(project, "Kyber768", "leak") | found(project, "Kyber768", "suspected")


def test_clangover_depends_on_the_flags_and_the_ranking_names_another_build(tmp_path):
    project = check(tmp_path, ["Kyber768", "ML-KEM-768"], ["refnv", "ref"], "clang-17")
    assert found(project, "Kyber768", "leak", "refnv") == {
        (operation, "branch", "poly_frommsg", "poly.c:123") for operation in ("encaps", "decaps")
    }
    assert not found(project, "Kyber768", "leak", "ref")
    assert not found(project, "ML-KEM-768", "leak") | found(project, "ML-KEM-768", "suspected")
    fastest = next(row for row in project.table("fastest") if row["scheme"] == "Kyber768")
    (clean,) = (
        row
        for row in project.table("summary")
        if (row["scheme"], row["variant"]) == ("Kyber768", "ref")
    )
    # On a core that was never quiet, its cost is only an upper bound, which has no rank.
    assert fastest["none_found_variant"] == ("" if clean["upper_bound"] == "true" else "ref")


def test_frodokems_comparison_of_2020(gcc):
    assert ("decaps", "branch", "crypto_kem_dec", "kem.c:218") in found(gcc, "Frodo-2020", "leak")


def test_the_rejection_sampling_of_hqc_rmrs(gcc):
    places = [
        place
        for operation, *_, place in found(gcc, "HQC-RMRS-128", "leak")
        if operation == "decaps"
    ]
    assert {f"vector.c:{line}" for line in range(39, 56)}.intersection(places)
    sampler = "vect_set_random_fixed_weight_by_coordinates"
    during = {own[0] for own in found(gcc, "HQC-RMRS-128", "leak") if own[2] == sampler}
    assert during == {"encaps", "decaps"}


@pytest.mark.parametrize("scheme", ["ML-KEM-768", "Saber", "FrodoKEM-640-SHAKE", "ML-DSA-44"])
def test_clean_code_is_not_even_suspected(gcc, scheme):
    assert not found(gcc, scheme, "leak") | found(gcc, scheme, "suspected")


@pytest.mark.skipif(" avx2" not in Path("/proc/cpuinfo").read_text(), reason="it needs AVX2")
def test_ml_dsas_count_of_kept_values_is_public(tmp_path):
    project = check(tmp_path, ["ML-DSA-44"], "avx2", "gcc-13")
    assert not found(project, "ML-DSA-44", "leak") | found(project, "ML-DSA-44", "suspected")


def test_the_false_alarm_in_base_mul_is_no_leak(gcc):
    assert not found(gcc, "HQC-128", "leak")
    assert ("decaps", "address", "base_mul", "gf2x.c:64") in found(gcc, "HQC-128", "suspected")
