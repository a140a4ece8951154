family: Kyber
kind: kem
specification: NIST round 3 (3.02)
mathematics: lattice
standing: superseded
standing_source: FIPS 203
security: IND-CCA
licence: CC0-1.0
note: >-
  Release 0.8.0 divides secret values by q, which some compilers turn into a division
  instruction (KyberSlash).
varies: []
source:
  crate: pqcrypto-kyber
  version: 0.8.0
  sha256: 2bc5d857fb0a0a0695dbe379f449a185bf73d0173cdcaffa86c015b5d1b11490
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: [pqclean/crypto_kem/kyber768/clean/*.c, pqclean/common/fips202.c]
    includes: [pqclean/crypto_kem/kyber768/clean, pqclean/common]
    prefix: PQCLEAN_KYBER768_CLEAN_
    public:
      - {function: rej_uniform, called_from: gen_matrix, operations: keygen,
         reason: &seed The matrix is sampled from a seed that is part of the public key.}
      - {function: gen_matrix, operations: keygen, lines: ["while (ctr < KYBER_N)"], reason: *seed}
sets:
  Kyber768-0.8.0:
    level: 3
    known_answer: c7e76b4b30c786b5b70c152a446e7832c1cb42b3816ec048dbeaf7041211b310
