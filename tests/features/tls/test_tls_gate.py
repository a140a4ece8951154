"""Real handshakes, and the gate's refusal of each way in which one could mislead."""

import os

import pytest
import yaml

from pqcycles.features.tls.cases import CASES, CLASSICAL
from pqcycles.util.places import ROOT
from support.project import ONLY_TABLES, Project

pytestmark = pytest.mark.slow

# CI builds the second for ML-KEM anyway.
LIBRARIES = ["openssl", "aws-lc"]
if not os.environ.get("CI"):
    LIBRARIES += ["boringssl", "rustls", "wolfssl"]
# Every group, certificate and mode at least once.
HANDSHAKES = [
    {"groups": "X25519MLKEM768", "certificates": "ML-DSA-65"},
    {"groups": "SecP256r1MLKEM768", "certificates": "RSA-PSS-2048"},
    {"groups": "SecP384r1MLKEM1024", "certificates": "ML-DSA-44", "modes": "resumed"},
    {"groups": ["X25519", "MLKEM768"]},
]
SHARES = {  # of the client and the server, from the groups' specifications
    "X25519": (32, 32),
    "MLKEM768": (1184, 1088),
}


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("tls"))
    keys = {"tls": HANDSHAKES, "variants": LIBRARIES, "jobs": 1, "budget": "0.1s", "layouts": 1}
    project.write("study.yaml", keys)
    project.run(*ONLY_TABLES)
    return project


def test_each_library_passes_or_lacks_the_group(measured):
    rows = measured.table("builds")
    assert len(rows) == 5 * len(LIBRARIES)
    for row in rows:
        group = CASES[row["scheme"]].group
        if row["variant"] == "boringssl" and not group.startswith("X25519"):
            assert (row["status"], row["reason"]) == (
                "unsupported",
                f"the library has no group {group}",
            )
        else:
            assert row["status"] == "ok" and "interoperation" in row["checks"], row


def test_the_table_has_both_sides_with_the_bytes_that_the_standards_imply(measured):
    rows = {(row["library"], row["group"], row["side"]): row for row in measured.table("tls")}
    assert all(float(row["cost"]) > 0 and float(row["per_second"]) > 0 for row in rows.values())
    for library in LIBRARIES[:2]:
        for side, small, large in zip(("client", "server"), *SHARES.values(), strict=True):
            sent = [int(rows[library, group, side]["sends_bytes"]) for group in SHARES]
            # Without an elliptic curve, OpenSSL leaves out an extension of six bytes.
            assert sent[1] - sent[0] == pytest.approx(large - small, abs=8)
        signed = rows[library, "X25519MLKEM768", "server"]
        # Two public keys, three signatures and the key share, but no root.
        assert 0 < int(signed["first_flight_bytes"]) - (2 * 1952 + 3 * 3309 + 1120) < 1200
        assert signed["statistic"] == "mean"
        assert int(rows[library, "SecP384r1MLKEM1024", "server"]["first_flight_bytes"]) < 2000
    assert b"PRIVATE KEY" not in b"".join(measured.raw_files().values())
    assert not [*measured.out.rglob("*.der"), *measured.out.rglob("*.key")]


IS_CLIENT = "SSL_CTX_get_ssl_method(context) == TLS_client_method()"
# What to replace in the glue, and the gate's reason.
FAULTS = {
    "fallback": ("group->text)", '"X25519")', "the client uses the group 0x001d"),
    "retry": (
        "group->text)",
        f'{IS_CLIENT} ? "X25519MLKEM768:X25519" : "X25519")',
        "sends a HelloRetryRequest",
    ),
    "signature": (
        "list(context, signature->text)",
        'list(context, "rsa_pss_rsae_sha384:rsa_pss_rsae_sha256")',
        "does not sign with rsa_pss_rsae_sha256",
    ),
    "full": ("!resumes ||", "1 ||", "the client does not resume"),
    "keys": ("strlen(TLS_EXPORT_LABEL)", "9 + SSL_is_server(connection)", "export the same key"),
    "trusting": ("SSL_VERIFY_PEER", "SSL_VERIFY_NONE", "does not refuse a leaf"),
    "nameless": ("SSL_set1_host(connection, host)", "1", "a certificate for another name"),
    "reused": (
        "client->tickets = 0;",
        "client->tickets = 0; RAND_set_rand_method(&fixed);",
        "uses an ephemeral key again",
    ),
    "foreign": ("strlen(TLS_EXPORT_LABEL)", "9", "completes no handshake with another library"),
}
FIXED = """#include <openssl/rand.h>
#include <string.h>
static int sevens(unsigned char *out, int size) { return memset(out, 7, (size_t)size) != NULL; }
RAND_METHOD fixed = {.bytes = sevens};
"""


def test_the_gate_refuses_each_fault_and_no_sound_library(project):
    shipped = ROOT / "functions"
    manifest = yaml.safe_load((shipped / "tls.yaml").read_text())
    sound, text = manifest["implementations"]["openssl"], (shipped / "tls" / "libssl.c").read_text()
    glue = [str(shipped / name) for name in sound["glue"] if name != "tls/libssl.c"]
    texts = {"sound": text, "twin": text}
    for name, (old, new, _) in FAULTS.items():
        assert text.count(old) == 1, name
        texts[name] = FIXED + text.replace(old, new)
    codes = {
        name: sound
        | {"name": name, "glue": glue, "generated": {"libssl.c": own}, "flags": "-O0 -w"}
        for name, own in texts.items()
    }
    manifest["inner"]["file"] = str(shipped / manifest["inner"]["file"])
    manifest |= {"source": {"folder": str(shipped / "tls")}, "implementations": codes}
    project.write("functions/tls.yaml", manifest)
    variants = {name: {"implementation": name, "flags": []} for name in codes}
    project.write("config/variants.yaml", {"variants": variants})
    scheme = CLASSICAL._replace(
        group="X25519MLKEM768", certificate="RSA-PSS-2048", mode="resumed"
    ).scheme
    _, rows = project.gate(1, schemes=scheme, variants=list(codes), compilers="gcc-13")
    for name in ("sound", "twin"):
        assert "interoperation" in rows[scheme, name]["checks"], rows[scheme, name]
    for name, (_, _, reason) in FAULTS.items():
        row = rows[scheme, name]
        assert row["status"] == "wrong" and reason in row["reason"], row
