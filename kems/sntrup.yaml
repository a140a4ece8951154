family: Streamlined NTRU Prime
kind: kem
specification: NIST round 3
mathematics: lattice
standing: not selected
standing_source: NIST IR 8545
security: IND-CCA
licence: public domain
note: >-
  NIST did not select it. An informational RFC specifies sntrup761 for SSH.
source:
  crate: pqcrypto-ntruprime
  version: 0.1.6
  sha256: 9efad3ff41ac31e389e1e4577a7962ad382d14715cf19a127ec39170d231b0ae
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/sha2.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
  avx2:
    name: PQClean avx2
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/avx2/*.c", pqclean/common/sha2.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2
    architecture: x86_64
    requires: [avx2]
sets:
  sntrup653:
    level: 1
    placeholders: {folder: sntrup653, id: SNTRUP653}
    known_answer: 0d8643f1c81a20f4de836542224c49f01a3d4498d612f98577d76710896ed7fc
  sntrup761:
    standing: candidate  # RFC 9941 specifies this set alone
    level: 2
    placeholders: {folder: sntrup761, id: SNTRUP761}
    known_answer: afc42c3a5b10f4ef69654250097ebda9b9564570f4086744b24a6daf2bd1f89a
  sntrup857:
    level: 3
    placeholders: {folder: sntrup857, id: SNTRUP857}
    known_answer: 8e58185a923122f15522eba1626f7f01f5bd5aa4503c1245df88f0e31a22d967
  sntrup953:
    level: 4
    placeholders: {folder: sntrup953, id: SNTRUP953}
    known_answer: 8c786712c07f62d81a1f5e3952db73d0b789d55ca72fd601ba23d20a309bf85c
  sntrup1013:
    level: 4
    placeholders: {folder: sntrup1013, id: SNTRUP1013}
    known_answer: bbc3d76c65da19761a671321c7a1aefa3d2abaf876c1b1d7c892c71665bf6a0e
  sntrup1277:
    level: 5
    placeholders: {folder: sntrup1277, id: SNTRUP1277}
    known_answer: d87346476ee6d70d6a8b27f811bf3cf20c1bd2b2d836f64c9c83348d5769865a
