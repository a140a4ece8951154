family: NTRU
kind: kem
specification: NIST round 3
mathematics: lattice
standing: not selected
standing_source: NIST IR 8545
security: IND-CCA
licence: CC0-1.0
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
  avx2:
    name: PQClean avx2
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/avx2/*.[cs]", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2 -mbmi2
    architecture: x86_64
    requires: [avx2, bmi2]
sets:
  NTRU-HPS-2048-509:
    level: 1
    placeholders: {folder: ntruhps2048509, id: NTRUHPS2048509}
    known_answer: fc314366fbe795e2db6d29abb9f5b2ff43f0f608d0bd66161f9450364f0d271b
  NTRU-HPS-2048-677:
    level: 3
    placeholders: {folder: ntruhps2048677, id: NTRUHPS2048677}
    known_answer: 33e2cad6c2a2f17991517050d7a1b745908c84b8283a4e0f07dbe6f62d166507
  NTRU-HRSS-701:
    level: 3
    placeholders: {folder: ntruhrss701, id: NTRUHRSS701}
    known_answer: 501e000c3eb374ffbfb81b0f16673a6282116465936608d7d164b05635e769e8
  NTRU-HPS-4096-821:
    level: 5
    placeholders: {folder: ntruhps4096821, id: NTRUHPS4096821}
    known_answer: 1a8382ae0c801a43cf461c98d22743f5b2d8a1ffed1b1df0dd767de2c2874597
  NTRU-HPS-4096-1229:
    level: 5
    lacks: [avx2]
    placeholders: {folder: ntruhps40961229, id: NTRUHPS40961229}
    known_answer: 89fee43b0809f927ab78db68c46d34e9c2f71ad76903767c42c0bdd3b9f5c262
  NTRU-HRSS-1373:
    level: 5
    lacks: [avx2]
    placeholders: {folder: ntruhrss1373, id: NTRUHRSS1373}
    known_answer: 1e40d89aa9181f0aa7ceca3f4b22f0993cfbfadeb702b4241b2f0d4caeab127e
