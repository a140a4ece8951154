family: SPHINCS+
kind: signature
specification: NIST round 3 (3.1)
mathematics: hash
standing: superseded
standing_source: FIPS 205
security: EUF-CMA
licence: CC0-1.0
note: >-
  SLH-DSA supersedes it, and their signatures differ.
varies: []
source:
  crate: pqcrypto-mlkem
  version: 0.1.1
  sha256: eb14d207f3749e8a59a026c22ceaa72d70fff931cfbf4c8d9b08f3fc56dc6e60
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_sign/{folder}/clean/*.c", "pqclean/common/{hash}.c"]
    includes: ["pqclean/crypto_sign/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
  avx2:
    name: PQClean avx2
    symmetric: PQClean, with XKCP's four-way Keccak or its own parallel SHA-2
    files: ["pqclean/crypto_sign/{folder}/avx2/*.c", "pqclean/common/{hash}.c",
            pqclean/common/keccak4x/*.c]
    includes: ["pqclean/crypto_sign/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    flags: -mavx2
    architecture: x86_64
    requires: [avx2]
sets:
  SPHINCS+-SHA2-128f-simple:
    level: 1
    placeholders: {folder: sphincs-sha2-128f-simple, id: SPHINCSSHA2128FSIMPLE, hash: sha2}
    known_answer: cd1e13db3a56c0a6b3486a7b12bcddfda50cf5d1e4d14d3113e6456e969b8114
  SPHINCS+-SHAKE-128f-simple:
    level: 1
    placeholders: {folder: sphincs-shake-128f-simple, id: SPHINCSSHAKE128FSIMPLE, hash: fips202}
    known_answer: 46f4f87949dc994aa2b63b31c7307f44ca5ed025d7308ff408c8ba33473324dc
  SPHINCS+-SHA2-128s-simple:
    level: 1
    placeholders: {folder: sphincs-sha2-128s-simple, id: SPHINCSSHA2128SSIMPLE, hash: sha2}
    known_answer: 08c2e0f08bd96f50d065ca0ced04874c709d192864bfeaccb6daa4bfa9c58a28
  SPHINCS+-SHAKE-128s-simple:
    level: 1
    placeholders: {folder: sphincs-shake-128s-simple, id: SPHINCSSHAKE128SSIMPLE, hash: fips202}
    known_answer: bae2979565dabad96d885a1e264bc213ab54aff3c3b4308880b788e87702af3b
  SPHINCS+-SHA2-192f-simple:
    level: 3
    placeholders: {folder: sphincs-sha2-192f-simple, id: SPHINCSSHA2192FSIMPLE, hash: sha2}
    known_answer: fd4e301339b29ed5dc392c628d6c6db3d77a46ea61d16f7ff0e2b414f962f44c
  SPHINCS+-SHAKE-192f-simple:
    level: 3
    placeholders: {folder: sphincs-shake-192f-simple, id: SPHINCSSHAKE192FSIMPLE, hash: fips202}
    known_answer: 60a9d2fd74adbef971a74477eca3170599beb4476d6428ced78b43b9641cc929
  SPHINCS+-SHA2-192s-simple:
    level: 3
    placeholders: {folder: sphincs-sha2-192s-simple, id: SPHINCSSHA2192SSIMPLE, hash: sha2}
    known_answer: 0fa07f3f77752233b382911bcc19e671522bd57069f9edca39b3924ba2713839
  SPHINCS+-SHAKE-192s-simple:
    level: 3
    placeholders: {folder: sphincs-shake-192s-simple, id: SPHINCSSHAKE192SSIMPLE, hash: fips202}
    known_answer: 87aedb87a77cb46f939a3bfd0099b08b0d889c9fa46be00f15c36827c117c838
  SPHINCS+-SHA2-256f-simple:
    level: 5
    placeholders: {folder: sphincs-sha2-256f-simple, id: SPHINCSSHA2256FSIMPLE, hash: sha2}
    known_answer: bd88b49453162a9b527e14228f037615d0fcbd13d24b48ece41ae1370ed13480
  SPHINCS+-SHAKE-256f-simple:
    level: 5
    placeholders: {folder: sphincs-shake-256f-simple, id: SPHINCSSHAKE256FSIMPLE, hash: fips202}
    known_answer: f6d0825afeb4ce25943c974a0efde5659ceea927d2507b0ea1a92e092f536acd
  SPHINCS+-SHA2-256s-simple:
    level: 5
    placeholders: {folder: sphincs-sha2-256s-simple, id: SPHINCSSHA2256SSIMPLE, hash: sha2}
    known_answer: 05d15a74253962d35912bab3a9ee3230c2e721c798f4e757ecffa529071b0748
  SPHINCS+-SHAKE-256s-simple:
    level: 5
    placeholders: {folder: sphincs-shake-256s-simple, id: SPHINCSSHAKE256SSIMPLE, hash: fips202}
    known_answer: 37d37c9b43d71341b7dd5da7f8ebbe8bbae3d7bfc53f5378446023cbcf6e04f2
