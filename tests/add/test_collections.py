"""Sources that hold many schemes, and the options --level and --same-as."""

import pytest

from pqcycles.add.catalogue_sizes import compiled_sizes, stored_sizes
from pqcycles.add.compiler import any_compiler
from pqcycles.model.catalogue import Catalogue
from pqcycles.util.errors import BadInput
from pqcycles.util.places import ROOT
from support.shipped import SCHEMES
from support.trees import MASK_C, SIGN_API, SIGN_C, gate, inside, kem, lay_out, manifest

pytestmark = pytest.mark.slow

SIGNATURE = {"api.h": SIGN_API, "sign.c": SIGN_C}


def sized(public, secret, ciphertext):
    api = kem(public)["api.h"].replace(f"SECRETKEYBYTES {public}", f"SECRETKEYBYTES {secret}")
    return kem() | {"api.h": api.replace("TEXTBYTES 32", f"TEXTBYTES {ciphertext}")}


def with_answer(project, name):
    """A user's own scheme with the sizes of kem()."""
    path = project.add_toy(name)
    path.write_text(path.read_text().replace("level: 1", f"known_answer: {'ab' * 32}"))


def of_sets(project, key, name="Mine"):
    return [one.get(key) for one in manifest(project, name)["sets"].values()]


def test_groups_of_schemes_as_in_kpqclean(project, add):
    files = (
        inside("WG0/pke-Alpha_revised0523/Alpha1", kem())
        | inside("WG0/pke-Alpha_revised0523/Alpha5", kem(64))
        | inside("WG0/dsa-Beta", SIGNATURE)
        | inside("WG1/pke-Gamma", kem() | {"mask.c": ""})
        | {"WG1/pke-Delta/kem.py": "", "reports/a.txt": ""}
    )
    printed = add(lay_out(project, "all", files), None, levels=["3"])

    assert "Could not add WG1/pke-Delta: it holds no C files, but Python" in printed
    assert "Could not add WG1/pke-Gamma: no C or assembly file defines mask" in printed
    assert "Added 2 of 4 schemes." in printed
    assert not (project.path / "kems/Gamma.yaml").exists()
    assert of_sets(project, "level", "Alpha") == [3, 3]
    assert [row["status"] for row in gate(project, ["Alpha-5", "Beta"]).values()] == ["ok"] * 2
    with pytest.raises(BadInput, match="Added 0 of 4"):
        add("all", None)


def test_one_folder_for_each_scheme_as_in_pqclean(project, add):
    files = (
        inside("crypto_kem/ml-kem-768/clean", kem())
        | inside("crypto_kem/ml-kem-768/avx2", kem() | {"mask.c": "#error no\n" + MASK_C})
        | inside("crypto_kem/ml-kem-9/clean", kem())
        | inside("crypto_sign/other/clean", SIGNATURE)
    )
    printed = add(lay_out(project, "Clean", files | {"common/a.c": "", "tools/a.py": ""}), None)
    assert "Left out: avx2: it does not compile" in printed
    assert "Added 3 of 3" in printed
    names = {path.stem for path in project.path.glob("*s/*.yaml")}
    assert names == {"toy", "Clean-ml-kem-768", "ml-kem-9", "other"}
    assert list(manifest(project, "Clean-ml-kem-768")["implementations"]) == ["ref"]
    with pytest.raises(BadInput, match="--within"):
        add("Clean", None, same_as=["ML-KEM"])


def test_a_single_scheme_is_named_after_its_folder(project, add):
    files = inside(
        "Reference_Implementation/crypto_kem", inside("light", kem()) | inside("fire", kem(64))
    )
    add(lay_out(project, "My KEM", files), None)
    assert list(manifest(project, "My-KEM")["sets"]) == ["My-KEM-fire", "My-KEM-light"]


def test_levels(project, add):
    stated = kem(64) | {"META.yml": "claimed-nist-level: 4"}
    lay_out(project, "mine", inside("a1", kem()) | inside("a2", stated))
    assert "keeps level 4" in add("mine", levels=["1,5"])
    assert of_sets(project, "level") == [1, 4]
    for levels in ("1,3,5", "6", "high"):
        with pytest.raises(BadInput, match="--level"):
            add("mine", force=True, levels=[levels])


def test_same_as_is_suggested_and_matched_by_sizes(project, add):
    sets = {"a1": sized(800, 1632, 768), "a2": sized(1184, 2400, 1088), "a3": kem()}
    lay_out(project, "mine", {k: v for s in sets for k, v in inside(s, sets[s]).items()})
    with_answer(project, "Toy")
    printed = add("mine")
    assert [
        line
        for line in printed.splitlines()
        if "Mine-2 has the sizes" in line and "ML-KEM-768" in line
    ]
    assert of_sets(project, "same_as") == [None] * 3

    project.call("add", "mine", "--name", "Mine", "--force", "--same-as", "mlkem768,Toy")
    assert of_sets(project, "same_as") == [None, "ML-KEM-768", "Toy"]
    add("mine", force=True, same_as=["ML-KEM"])
    assert of_sets(project, "same_as") == ["ML-KEM-512", "ML-KEM-768", None]


@pytest.mark.parametrize(
    ("name", "asked", "message"),
    [
        ("Mine", "ML-KEM-512", "ML-KEM-512: 800/1632/768 bytes.*Mine: 1184/2400/1088"),
        ("Mine", "ML-KEM-769", "Did you mean `ML-KEM-768`"),
        ("ML-KEM-768", "ML-KEM-768", "would itself be called"),
    ],
)
def test_same_as_is_refused(project, add, name, asked, message):
    with pytest.raises(BadInput, match=message):
        add(lay_out(project, "mine", sized(1184, 2400, 1088)), name, same_as=[asked])


def test_same_as_needs_a_known_answer(project, add):
    with pytest.raises(BadInput, match="Toy has no `known_answer`"):
        add(lay_out(project, "mine", kem()), same_as=["Toy"])
    assert not (project.path / "kems/Mine.yaml").exists()


def test_a_list_decides_between_sets_of_equal_sizes(project, add):
    with_answer(project, "Toy")
    with_answer(project, "Other")
    lay_out(project, "mine", inside("a1", kem()) | inside("a2", kem()))
    with pytest.raises(BadInput, match="in this order: Mine-1, Mine-2"):
        add("mine", same_as=["Toy"])
    add("mine", same_as=["Other", "Toy"])
    assert of_sets(project, "same_as") == ["Other", "Toy"]


def test_every_shipped_scheme_has_stored_sizes():
    assert set(stored_sizes()) == set(SCHEMES), "python -m pqcycles.add.catalogue_sizes"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["ML-KEM-768", "ML-DSA-65"])
def test_stored_sizes_are_those_of_the_source(name):
    assert compiled_sizes(Catalogue(ROOT).schemes[name], any_compiler()) == stored_sizes()[name]
