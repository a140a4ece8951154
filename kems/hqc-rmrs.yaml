family: HQC-RMRS
kind: kem
specification: NIST round 3 (2020-10-01)
mathematics: code
standing: superseded
standing_source: NIST IR 8545
security: IND-CCA
licence: public domain
note: >-
  HQC supersedes it. Its AVX2 code keeps a static buffer, so it is not safe in threads.
source:
  crate: pqcrypto-ntruprime
  version: 0.1.6
  sha256: 9efad3ff41ac31e389e1e4577a7962ad382d14715cf19a127ec39170d231b0ae
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/fips202.c,
            pqclean/common/sha2.c, pqclean/common/aes.c, pqclean/common/nistseedexpander.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
    public: []
  avx2:
    name: PQClean avx2
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/avx2/*.c", pqclean/common/fips202.c,
            pqclean/common/sha2.c, pqclean/common/aes.c, pqclean/common/nistseedexpander.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2 -mbmi -mpclmul
    architecture: x86_64
    requires: [avx2, bmi1, pclmulqdq]
sets:
  HQC-RMRS-128:
    level: 1
    placeholders: {folder: hqc-rmrs-128, id: HQCRMRS128}
    known_answer: b9d10eda065c8ff31d40b929ad7f742889544363aa031096850009a882d9d827
  HQC-RMRS-192:
    level: 3
    placeholders: {folder: hqc-rmrs-192, id: HQCRMRS192}
    known_answer: e0aaabf79ac558dc9d5e79a8abe88c313ecad1e55956de323f8811c81d0c0779
  HQC-RMRS-256:
    level: 5
    placeholders: {folder: hqc-rmrs-256, id: HQCRMRS256}
    known_answer: 4a5bc02661794464576dc2742636bd6123a3c0fde9dd0b52d9703866beae2f32
