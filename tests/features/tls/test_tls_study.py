"""The study key `tls`, and the manifest behind it."""

import pytest

from pqcycles.features.tls.cases import CASES, CLASSICAL, GROUPS, SIDES
from pqcycles.planning.choice import choose_schemes
from pqcycles.planning.planner import make_plan, plan_study_file
from pqcycles.planning.study import load_study
from pqcycles.util.errors import BadInput
from support.shipped import CATALOGUE


def study_of(over=(), **keys):
    return load_study(CATALOGUE, ("mine.yaml", keys), "mine", over=over)


def test_the_manifest_has_every_case_and_takes_the_mean_only_where_signing_varies():
    shipped = {name: s for name, s in CATALOGUE.schemes.items() if s.manifest.family == "TLS"}
    assert shipped.keys() == CASES.keys()
    for name, case in CASES.items():
        varies = case.mode == "full" and case.certificate.startswith("ML-DSA")
        assert shipped[name].manifest.varies == (["server"] if varies else []), name
        assert shipped[name].operations == list(SIDES)


def test_the_shipped_study_has_every_group_and_compiles_each_library_once():
    plan = plan_study_file(CATALOGUE, CATALOGUE.study_file("tls"))
    assert {CLASSICAL._replace(group=own).scheme for own in GROUPS} <= {*plan.run.study.schemes}
    builds = [entry for entry in plan.run.builds if entry.scheme in CASES]
    assert len({str(entry.parts) for entry in builds}) == len(plan.run.study.variants) == 5
    assert "decaps_loaded" in plan.run.study.operations  # which the sums of parts need


@pytest.mark.parametrize("library", ["aws-lc", "boringssl"])
def test_it_shares_the_library_s_build_with_ml_kem_and_ml_dsa(library):
    names = CLASSICAL.scheme, "ML-KEM-768", "ML-DSA-44"
    codes = [CATALOGUE.schemes[name].manifest.implementations[library] for name in names]
    assert all((own.source, own.build) == (codes[0].source, codes[0].build) for own in codes)


@pytest.mark.parametrize(
    ("keys", "schemes"),
    [
        (
            {"TLS": {"Groups": "x25519mlkem768", "certificates": "ml_dsa_44, ecdsa p256"}},
            ["TLS-X25519MLKEM768-ML-DSA-44-full", "TLS-X25519MLKEM768-ECDSA-P-256-full"],
        ),
        (
            {"tls": [{"groups": "MLKEM768", "modes": "Resumed"}], "schemes": "X25519"},
            ["TLS-MLKEM768-ECDSA-P-256-resumed", "X25519"],
        ),
        ({"tls": {}}, [f"TLS-{group}-ECDSA-P-256-full" for group in GROUPS]),
    ],
)
def test_the_key_adds_every_combination_to_the_schemes(keys, schemes):
    assert study_of(**keys).schemes == schemes


def test_schemes_on_the_command_line_replace_the_handshakes():
    assert study_of([("--scheme", {"schemes": "X25519"})], tls={}).schemes == ["X25519"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"tls": {"groups": "X25519MLKEM769"}}, "X25519MLKEM768"),
        ({"tls": {"modes": "early"}}, "resumed"),
        ({"tls": {"group": "X25519"}}, "groups"),
        ({"tls": "X25519"}, "write settings like"),
        ({"tls": []}, "`schemes` is missing"),
        ({"tls": {}, "protocol": "spins"}, "need the protocol `paired`"),
        ({"tls": {}, "counters": True}, "also asks for counters"),
    ],
)
def test_a_mistake_names_the_file_and_the_fix(keys, message):
    with pytest.raises(BadInput, match=f"(?s)mine.yaml.*{message}"):
        make_plan(CATALOGUE, study_of(**keys), "mine.yaml")


def test_a_selection_takes_handshakes_only_if_it_asks_for_them():
    def selected(**keys):
        return {scheme.name for scheme in choose_schemes(CATALOGUE, study_of(schemes=keys))}

    assert not CASES.keys() & (selected(level="lowest") | selected(standing="standard"))
    assert selected(family="TLS") == CASES.keys()
