family: NTRU LPRime
kind: kem
specification: NIST round 3
mathematics: lattice
standing: not selected
standing_source: NIST IR 8545
security: IND-CCA
licence: public domain
varies: []
source:
  crate: pqcrypto-ntruprime
  version: 0.1.6
  sha256: 9efad3ff41ac31e389e1e4577a7962ad382d14715cf19a127ec39170d231b0ae
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/sha2.c, pqclean/common/aes.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
  avx2:
    name: PQClean avx2
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/avx2/*.c", pqclean/common/sha2.c, pqclean/common/aes.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2
    architecture: x86_64
    requires: [avx2]
sets:
  ntrulpr653:
    level: 1
    placeholders: {folder: ntrulpr653, id: NTRULPR653}
    known_answer: 1b24f14e46c7a2fe7d3b5b1d15f5d901311e1a94d64d35ee2e17a6deb7a75d61
  ntrulpr761:
    level: 2
    placeholders: {folder: ntrulpr761, id: NTRULPR761}
    known_answer: 06aa733e296035f1f171c4f48d1700571979cb0ccb27a4c0479c3ca32684797f
  ntrulpr857:
    level: 3
    placeholders: {folder: ntrulpr857, id: NTRULPR857}
    known_answer: b5816d6156b856a42b9152322b23aca53db17c67c8b30ba660e1ff6d389d2608
  ntrulpr953:
    level: 4
    placeholders: {folder: ntrulpr953, id: NTRULPR953}
    known_answer: cd3b185326a50921f9962da5306f0abe776c1e0e7d28e4c29c65e0e360bf03a6
  ntrulpr1013:
    level: 4
    placeholders: {folder: ntrulpr1013, id: NTRULPR1013}
    known_answer: 6b1dfcc1ec5b899cdc75e3cc3e320cd45a2bcdbf1ae1a29e1b7eadcd94f02e06
  ntrulpr1277:
    level: 5
    placeholders: {folder: ntrulpr1277, id: NTRULPR1277}
    known_answer: 93bc0a78461614cf46625741dfebdfb3dee1421e47d6952b0b0089ef7c3a5369
