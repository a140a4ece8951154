family: Three Bears
kind: kem
specification: NIST round 2
mathematics: lattice
standing: not selected
standing_source: NIST's third-round announcement of July 2020
security: IND-CCA
licence: MIT
note: >-
  The levels are the specification's; PQClean lists 1, 3 and 5.
varies: []
source:
  crate: pqcrypto-newhope
  version: 0.1.2
  sha256: f926980950cbea656f9f9a8b14e29918719af05fd4344675dabac236ab7ecbd4
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/fips202.c,
            pqclean/common/sp800-185.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
sets:
  BabyBear:
    level: 2
    placeholders: {folder: babybear, id: BABYBEAR}
    known_answer: b8442ffaad8e74c6ebfd75d02e13f8db017a7a6dd8458f5d1a5011de6057d775
  BabyBearEphem:
    level: 2
    security: IND-CPA
    placeholders: {folder: babybear-ephem, id: BABYBEAREPHEM}
    known_answer: 1caf1dc65c7b2923c936ed464574694a8983ed5508dadfc554fd98e1095652e9
  MamaBear:
    level: 4
    placeholders: {folder: mamabear, id: MAMABEAR}
    known_answer: 2161de5015dc0477106b71ba17498982f77fae127fce724496c8a587803b1839
  MamaBearEphem:
    level: 4
    security: IND-CPA
    placeholders: {folder: mamabear-ephem, id: MAMABEAREPHEM}
    known_answer: ef94f0f6471a1276efd9e019195489661c2356027fc2e8163e3718a1df027123
  PapaBear:
    level: 5
    placeholders: {folder: papabear, id: PAPABEAR}
    known_answer: 60212e4433ee326c375b00996e1f524b37a8a12fba16aa51c420315a20dbd708
  PapaBearEphem:
    level: 5
    security: IND-CPA
    placeholders: {folder: papabear-ephem, id: PAPABEAREPHEM}
    known_answer: afe40a1172ab5f4f87135297e0a7c67047d21c87f33ab518864c030820c3674d
