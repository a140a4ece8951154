"""The handshakes that can be timed. functions/tls.yaml has a parameter set for each."""

from itertools import product
from typing import NamedTuple


class Signature(NamedTuple):
    """A certificate's signature scheme, as IANA registers it, and OpenSSL's options for it."""

    name: str
    code: int
    generating: str
    signing: str = ""


GROUPS = {
    "X25519": 0x001D,
    "X25519MLKEM768": 0x11EC,
    "SecP256r1MLKEM768": 0x11EB,
    "SecP384r1MLKEM1024": 0x11ED,
    "MLKEM768": 0x0201,
}
CERTIFICATES = {
    "ECDSA-P-256": Signature(
        "ecdsa_secp256r1_sha256", 0x0403, "EC -pkeyopt ec_paramgen_curve:P-256", "-sha256"
    ),
    "RSA-PSS-2048": Signature(
        "rsa_pss_rsae_sha256",
        0x0804,
        "RSA -pkeyopt rsa_keygen_bits:2048",
        "-sha256 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest",
    ),
    "ML-DSA-44": Signature("mldsa44", 0x0904, "ML-DSA-44"),
    "ML-DSA-65": Signature("mldsa65", 0x0905, "ML-DSA-65"),
}
FULL, RESUMED = MODES = ("full", "resumed")
SIDES = ("client", "server")


class Case(NamedTuple):
    group: str
    certificate: str
    mode: str

    @property
    def scheme(self) -> str:
        return "-".join(("TLS", *self))

    @property
    def label(self) -> str:
        """A resumed handshake signs nothing, so it names its certificate only if that is unusual."""
        if self.mode == FULL:
            return f"{self.group}, {self.certificate}"
        usual = self.certificate == CLASSICAL.certificate
        return f"{self.group}, {self.mode}" if usual else ", ".join(self)


CASES = {case.scheme: case for case in map(Case._make, product(GROUPS, CERTIFICATES, MODES))}
CLASSICAL = Case("X25519", "ECDSA-P-256", FULL)  # with which the others are compared
