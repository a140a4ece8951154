family: Kyber
kind: kem
specification: NIST round 3 (3.02)
mathematics: lattice
standing: superseded
standing_source: FIPS 203
security: IND-CCA
licence: CC0-1.0
note: >-
  ML-KEM supersedes it.
varies: []  # sampling the matrix by rejection moves the cost only slightly
source:
  crate: pqcrypto-kyber
  version: 0.8.1
  sha256: 15c00293cf898859d0c771455388054fd69ab712263c73fdc7f287a39b1ba000
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/clean/*.c", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_kem/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
    public:
      - {function: rej_uniform, called_from: gen_matrix, operations: keygen,
         reason: &seed The matrix is sampled from a seed that is part of the public key.}
      - {function: gen_matrix, operations: keygen, lines: ["while (ctr < KYBER_N)"], reason: *seed}
  avx2:
    name: PQClean avx2
    symmetric: PQClean, with XKCP's four-way Keccak
    files: ["pqclean/crypto_kem/{folder}/avx2/*.[cS]", pqclean/common/fips202.c,
            pqclean/common/keccak4x/*.c]
    includes: ["pqclean/crypto_kem/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    public:
      - {function: rej_uniform_avx, called_from: gen_matrix, operations: keygen, reason: *seed}
      - {function: rej_uniform, called_from: gen_matrix, operations: keygen, reason: *seed}
      - {function: gen_matrix, operations: keygen, reason: *seed,
         lines: ["while (ctr0 < KYBER_N || ctr1 < KYBER_N || ctr2 < KYBER_N || ctr3 < KYBER_N)",
                 "while (ctr0 < KYBER_N)"]}
    flags: -mavx2 -mbmi2 -mpopcnt
    architecture: x86_64
    requires: [avx2, bmi2, popcnt]
  neon:
    name: PQClean aarch64
    symmetric: PQClean, with its two-way Keccak
    files: ["pqclean/crypto_kem/{folder}/aarch64/*.[cS]", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_kem/{folder}/aarch64", pqclean/common]
    prefix: PQCLEAN_{id}_AARCH64_
    architecture: aarch64
    requires: [asimd]
sets:
  Kyber512:
    level: 1
    placeholders: {folder: kyber512, id: KYBER512}
    known_answer: 76aae1fa3f8367522700b22da635a5bc4ced4298edb0eb9947aa3ba60d62676f
  Kyber768:
    level: 3
    placeholders: {folder: kyber768, id: KYBER768}
    known_answer: c7e76b4b30c786b5b70c152a446e7832c1cb42b3816ec048dbeaf7041211b310
  Kyber1024:
    level: 5
    placeholders: {folder: kyber1024, id: KYBER1024}
    known_answer: 03d6494b74c45d010e61b0328c1ab318c4df3b7f9dbd04d0e35b3468848584b7
