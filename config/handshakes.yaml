# Who does what in a handshake with ephemeral keys. docs/reference/handshakes.md explains it.

# The `generating_side` generates the key pair, sends the public key and decapsulates.
# The figure and the paper's tables show the first protocol.
protocols:
  TLS 1.3:
    status: standard
    generating_side: client
    # A `partner` is the classical half of a hybrid. It counts only if it was timed in the same
    # run, on the same machine.
    groups:
      X25519: {scheme: X25519, defined_by: RFC 9846}
      secp256r1: {scheme: P-256, defined_by: RFC 9846}
      secp384r1: {scheme: P-384, defined_by: RFC 9846}
      MLKEM512: {scheme: ML-KEM-512, defined_by: draft-ietf-tls-mlkem}
      MLKEM768: {scheme: ML-KEM-768, defined_by: draft-ietf-tls-mlkem}
      MLKEM1024: {scheme: ML-KEM-1024, defined_by: draft-ietf-tls-mlkem}
      X25519MLKEM768: {scheme: ML-KEM-768, partner: X25519, defined_by: RFC 10024}
      SecP256r1MLKEM768: {scheme: ML-KEM-768, partner: P-256, defined_by: RFC 10024}
      SecP384r1MLKEM1024: {scheme: ML-KEM-1024, partner: P-384, defined_by: RFC 10024}
  # draft-campagna-tls-bike-sike-hybrid. RFC 9851 rules out post-quantum key exchange in TLS 1.2.
  hybrid TLS 1.2:
    status: expired draft
    generating_side: server
# Every post-quantum KEM is also summed with this one, even if no group combines the two.
partner: X25519
