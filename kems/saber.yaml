family: Saber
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
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
    public: []
  avx2:
    name: PQClean avx2
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/avx2/*.c", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2
    architecture: x86_64
    requires: [avx2]
sets:
  LightSaber:
    level: 1
    placeholders: {folder: lightsaber, id: LIGHTSABER}
    known_answer: dc2233ae221cfabbb1db5ab1a76c93967d37de9f87a8092561f95ab28eff6061
  Saber:
    level: 3
    placeholders: {folder: saber, id: SABER}
    known_answer: c9e2c16f41f162c607a1d5704107159e5e12713b9bb8c356b1d68b216e79096e
  FireSaber:
    level: 5
    placeholders: {folder: firesaber, id: FIRESABER}
    known_answer: 937d9b2e139112e13d4093a6afe715deff476e4d578208b9e8e1809de43835cd
