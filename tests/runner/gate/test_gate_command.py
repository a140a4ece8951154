"""`pqcycles gate`, and how the gate treats schemes that are odd or wrong."""

import hashlib

import pytest
import yaml

from pqcycles.runner.gate.answers import WrongAnswer, check_answers
from pqcycles.util.locks import while_nothing_is_timed
from pqcycles.util.places import ROOT
from support.shipped import FAMILIES, plan_of

pytestmark = pytest.mark.slow

# The toy, with a key generation that outlasts the time for round trips and says when it runs.
SLOW = """
#include <stdio.h>
#include <unistd.h>
int crypto_kem_keypair(unsigned char *pk, unsigned char *sk);
static int slow_keypair(unsigned char *pk, unsigned char *sk)
{
    fputs("keygen;", stderr);
    usleep(1100000);
    return crypto_kem_keypair(pk, sk);
}
"""


def edit(path, change):
    manifest = yaml.safe_load(path.read_text())
    change(manifest)
    path.write_text(yaml.safe_dump(manifest))


def test_it_passes_correct_builds_while_other_builds_run_and_times_nothing(project):
    with while_nothing_is_timed():
        printed, rows = project.gate(variants=["refo0", "ref"])
    assert "2 of 2 builds passed" in printed
    assert rows["Toy", "ref"]["checks"].endswith("tampering; same outputs as the other variants")
    assert [path.name for path in project.out.iterdir()] == ["gate.csv"]


def test_each_fault_gets_a_row_and_the_command_fails(project):
    expected = {"COMPILE": "build-failed", "WRONG": "wrong", "CRASH": "crashed"}
    for fault in expected:
        project.add_toy(fault, f"FAULT_{fault}")
    printed, rows = project.gate(status=1, schemes=[*expected, "Toy"])
    assert {name: row["status"] for (name, _), row in rows.items()} == expected | {"Toy": "ok"}
    assert "3 of 4 builds did not pass" in printed
    assert "error" in (project.out / rows["COMPILE", "ref"]["log"]).read_text()


def test_a_missing_instruction_is_no_fault_unless_nothing_passes(project):
    project.add_toy("Rare", requires=["no_such_feature"])
    _, rows = project.gate(schemes=["Toy", "Rare"])
    assert rows["Rare", "ref"]["status"] == "unsupported"
    assert "no build can run" in project.gate(status=1, schemes=["Rare"])[0]


def test_a_set_may_lack_an_implementation_that_exists(project):
    path = project.add_toy("Toy")
    edit(path, lambda manifest: manifest["sets"].update(Bare={"lacks": ["REF"]}))
    _, rows = project.gate(schemes=["Toy", "Bare"])
    assert rows["Bare", "ref"]["reason"] == "it has no ref implementation"

    edit(path, lambda manifest: manifest["sets"].update(Bare={"lacks": ["rfe"]}))
    printed = project.call("gate", "study.yaml", status=2)
    assert "toy.yaml: Bare: lacks:" in printed and "rfe" in printed


@pytest.mark.parametrize(("known_answer", "keys"), [(None, 2), ("0" * 64, 1)])
def test_a_slow_build_makes_few_keys(project, known_answer, keys):
    code = {"generated": {"slow.h": SLOW}, "api": {"keygen": "slow_keypair"}}
    path = project.add_toy("Slow", headers=["api.h", "slow.h"], **code)
    edit(path, lambda manifest: manifest["sets"]["Slow"].update(known_answer=known_answer))
    row = project.gate(status=int(bool(known_answer)), schemes=["Slow"])[1]["Slow", "ref"]
    assert (project.out / row["log"]).read_text().count("keygen;") == keys
    assert "SHA-256" in row["reason"] if known_answer else "2 round trips" in row["checks"]


def test_a_wrong_inner_operation_of_ml_dsa_is_refused(project):
    project.write("sigs/ml-dsa.yaml", (ROOT / "sigs/ml-dsa.yaml").read_text())
    inner = (ROOT / "sigs/ml-dsa.c").read_text()
    project.write("sigs/ml-dsa.c", inner.replace("poly_invntt_tomont", "poly_ntt"))
    _, rows = project.gate(status=1, schemes=["ML-DSA-44"], variants=["refo0"])
    assert "differs from the schoolbook one" in rows["ML-DSA-44", "refo0"]["reason"]


def test_known_answers_say_how_much_they_covered(tmp_path):
    _, recipe = plan_of(schemes[0].name for schemes in FAMILIES.values())[1][0]
    produced = "count = 0\npk = AA\nsk = BB\nsm = CC\n"

    def check(text, digest=None):
        (tmp_path / "a.rsp").write_text(text)
        changed = {"known_answer": digest, "known_answer_file": "a.rsp"}
        return check_answers(produced, recipe.model_copy(update=changed), tmp_path)

    keys = "pk = aa\nsk = bb\nsig = 00\n"
    assert check(produced) == "known answer"
    assert check(keys) == "known answer (keys only)"
    assert check(keys, hashlib.sha256(produced.encode()).hexdigest()) == "known answer"
    with pytest.raises(WrongAnswer, match="its sm differs"):
        check(produced.replace("CC", "CD"))
