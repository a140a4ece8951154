family: X-Wing
kind: kem
specification: draft-connolly-cfrg-xwing-kem-10
mathematics: hybrid
standing: candidate
standing_source: draft-irtf-cfrg-concrete-hybrid-kems
security: IND-CCA
licence: CC0-1.0, Apache-2.0 and MIT
note: >-
  It combines PQClean's ML-KEM-768 with OpenSSL's prebuilt X25519, which no flag changes. The
  secret key is a 32-byte seed, so decaps first generates both key pairs from it.
  With a loaded key it does not.
varies: []
source:
  crate: pqcrypto-mlkem
  version: 0.1.1
  sha256: eb14d207f3749e8a59a026c22ceaa72d70fff931cfbf4c8d9b08f3fc56dc6e60
implementations:
  ref: &ref
    name: PQClean clean, with OpenSSL's X25519
    symmetric: PQClean
    files: [pqclean/crypto_kem/ml-kem-768/clean/*.c, pqclean/common/fips202.c]
    includes: [pqclean/crypto_kem/ml-kem-768/clean, pqclean/common]
    glue: [x-wing.c, x-wing.h, openssl/agree.c, openssl/keys.c, openssl/keys.h, openssl/api.h]
    headers: x-wing.h
    prefix: XWING_
    defines: [X25519, "ML_KEM(name)=PQCLEAN_MLKEM768_CLEAN_##name"]
    libraries: [crypto]
    loaded_keys: true
  avx2:
    <<: *ref
    name: PQClean avx2, with OpenSSL's X25519
    symmetric: PQClean, with XKCP's four-way Keccak
    files: ["pqclean/crypto_kem/ml-kem-768/avx2/*.[cS]", pqclean/common/fips202.c,
            pqclean/common/keccak4x/*.c]
    includes: [pqclean/crypto_kem/ml-kem-768/avx2, pqclean/common]
    defines: [X25519, "ML_KEM(name)=PQCLEAN_MLKEM768_AVX2_##name"]
    flags: -mavx2 -mbmi2 -mpopcnt
    architecture: x86_64
    requires: [avx2, bmi2, popcnt]
sets:
  X-Wing:
    level: 1  # the draft's aim; it uses ML-KEM-768 for a margin
    # The draft has no record in NIST's format. This one comes from its Python specification,
    # with one draw of 32 bytes for the key and one of 64 bytes to encapsulate.
    known_answer: b3bc423e2aea12aca26395428d99a6449a6104fa4f0213f36130163a076e398e
