# Kyber's other sets, which only an older release of PQClean has.
family: Kyber
kind: kem
specification: NIST round 3 (3.02)
mathematics: lattice
standing: not selected
standing_source: FIPS 203
security: IND-CCA
licence: CC0-1.0
note: >-
  The 90s sets use AES and SHA-2 in place of Keccak. Their AVX2 code also gains from AES-NI.
varies: []  # sampling the matrix by rejection moves the cost only slightly
source:
  crate: pqcrypto-ntruprime
  version: 0.1.6
  sha256: 9efad3ff41ac31e389e1e4577a7962ad382d14715cf19a127ec39170d231b0ae
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/aes.c, pqclean/common/sha2.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
  avx2:
    name: PQClean avx2
    symmetric: PQClean's SHA-2, its own AES-NI
    files: ["pqclean/crypto_kem/{folder}/avx2/*.[cS]", pqclean/common/sha2.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -maes -mavx2 -mbmi2 -mpopcnt
    architecture: x86_64
    requires: [aes, avx2, bmi2, popcnt]
sets:
  Kyber512-90s:
    level: 1
    placeholders: {folder: kyber512-90s, id: KYBER51290S}
    known_answer: 7bfe0653b63b3fac7ee300a6e4801046c1a3d8d445b271633b6c9d81ed125e5b
  Kyber768-90s:
    level: 3
    placeholders: {folder: kyber768-90s, id: KYBER76890S}
    known_answer: 68bf2e3914c0b4e053cefc67dd9f10f567946da5720f0b453b347610c3cc2c0a
  Kyber1024-90s:
    level: 5
    placeholders: {folder: kyber1024-90s, id: KYBER102490S}
    known_answer: a1b564348a126a118fbc49a6aeaebcb74896753fd99f30eeb0f75f0b2d25115f
