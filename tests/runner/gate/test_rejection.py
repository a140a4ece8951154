"""What the gate makes of a KEM's answers to tampered ciphertexts."""

import pytest

from support.implicit import add_implicit_kem

pytestmark = pytest.mark.slow
FAULTS = {"never": ["NEVER_REJECTS"], "short": ["COMPARED=31"], "ref": []}


def gate(project, variants, status):
    _, rows = project.gate(status, schemes=["Implicit"], variants=list(variants))
    return {variant: row for (_, variant), row in rows.items()}


def test_variants_must_agree_with_ref_and_with_a_recorded_rejection(project):
    add_implicit_kem(project, FAULTS, security="unknown")
    rows = gate(project, FAULTS, 1)
    differs = "its answers to tampered inputs differ from those of ref"
    assert {name: row["reason"] for name, row in rows.items()} == {
        "never": differs,
        "short": differs,
        "ref": "",
    }

    add_implicit_kem(project, FAULTS, known_rejection=rows["ref"]["rejection"])
    rows = gate(project, FAULTS, 1)
    assert "tampering; known rejection" in rows["ref"]["checks"]
    assert all(
        "the manifest's `known_rejection`" in rows[name]["reason"] for name in ("never", "short")
    )
