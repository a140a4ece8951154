family: Classic McEliece
kind: kem
specification: NIST round 4 (2022-10-23)
mathematics: code
standing: standard
standing_source: ISO/IEC 18033-2:2006/Amd 2:2026
security: IND-CCA
licence: public domain
note: >-
  NIST did not select it, and ISO's standard leaves out the 348864 sets. Preprints of 2026 estimate
  that key recovery costs less than every set claims, though it is not practical. Key generation
  retries, so its time varies by design.
varies: [keygen, encaps]  # both start again until the matrix or the error vector is valid
source:
  crate: pqcrypto-mlkem
  version: 0.1.1
  sha256: eb14d207f3749e8a59a026c22ceaa72d70fff931cfbf4c8d9b08f3fc56dc6e60
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/fips202.c,
            pqclean/common/aes.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
    flags: -fwrapv
  avx2:
    name: PQClean avx2
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/avx2/*.[cS]", pqclean/common/fips202.c,
            pqclean/common/aes.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2 -mpopcnt -fwrapv
    architecture: x86_64
    requires: [avx2, popcnt]
sets:
  Classic-McEliece-348864:
    standing: not selected
    level: 1
    placeholders: {folder: mceliece348864, id: MCELIECE348864}
    known_answer: 6f0f50626df15ce403c0c1d5f91648245282afebcac90e5db3595ce9b20b1817
  Classic-McEliece-348864f:
    standing: not selected
    level: 1
    placeholders: {folder: mceliece348864f, id: MCELIECE348864F}
    known_answer: 9b17b21becc1d3acf9df0a6d87875790259c075abeb50f97ea254c8d29395a41
  Classic-McEliece-460896:
    level: 3
    placeholders: {folder: mceliece460896, id: MCELIECE460896}
    known_answer: 03124a66e44aea18a3c1fcd63be22f2217ec5514b7d84166b1da71094c251769
  Classic-McEliece-460896f:
    level: 3
    placeholders: {folder: mceliece460896f, id: MCELIECE460896F}
    known_answer: a027478ab01849de3d492176ea95c071110bcb8f7e4e6afa136a30cd1a1f6074
  Classic-McEliece-6688128:
    level: 5
    placeholders: {folder: mceliece6688128, id: MCELIECE6688128}
    known_answer: 4c825bf86378d76b197caca6f957942c0cc98b50ce4a6b26cad6efa25d1d20c6
  Classic-McEliece-6688128f:
    level: 5
    placeholders: {folder: mceliece6688128f, id: MCELIECE6688128F}
    known_answer: 1fa84d1abd8ef104cdcf75277ca4399475945e97087dde3183a09415e1d61987
  Classic-McEliece-6960119:
    level: 5
    placeholders: {folder: mceliece6960119, id: MCELIECE6960119}
    known_answer: 8feea532732502134b7965fd495e6618b09f0b4747c2d94b29a85a90a0b6cc8a
  Classic-McEliece-6960119f:
    level: 5
    placeholders: {folder: mceliece6960119f, id: MCELIECE6960119F}
    known_answer: 9a586a40d1af4819efb3f7343a05c260bd27d7e5d450945fee0ace5593761c3b
  Classic-McEliece-8192128:
    level: 5
    placeholders: {folder: mceliece8192128, id: MCELIECE8192128}
    known_answer: cbe9b802465df7a7b3a59a08d3bd3ea603b6277532c15f89418b8d0d6508ee24
  Classic-McEliece-8192128f:
    level: 5
    placeholders: {folder: mceliece8192128f, id: MCELIECE8192128F}
    known_answer: f497b217022465568f0ed6c7987c462b74ba2d3e39f963ac357436c727ed9bdb
