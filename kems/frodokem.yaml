family: FrodoKEM
kind: kem
specification: NIST round 3
mathematics: lattice
standing: standard
standing_source: ISO/IEC 18033-2:2006/Amd 2:2026
security: IND-CCA
licence: MIT
note: >-
  NIST did not select it. ISO's standard leaves out the 640 sets, and has this unsalted version
  only for ephemeral keys. Nearly all of its time goes on AES or Keccak, so the AVX2 code's gain is
  mostly that of AES-NI or four-way Keccak.
varies: []
source:
  crate: pqcrypto-ntruprime
  version: 0.1.6
  sha256: 9efad3ff41ac31e389e1e4577a7962ad382d14715cf19a127ec39170d231b0ae
implementations:
  ref:
    name: PQClean opt
    symmetric: PQClean
    files: ["pqclean/crypto_kem/{folder}/opt/*.c", pqclean/common/fips202.c,
            pqclean/common/aes.c]
    includes: ["pqclean/crypto_kem/{folder}/opt", pqclean/common]
    prefix: PQCLEAN_{id}_OPT_
  avx2:
    name: liboqs AVX2
    symmetric: XKCP and AES-NI in liboqs
    source:
      crate: oqs-sys
      version: 0.11.0
      sha256: ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f
    files: ["liboqs/src/kem/frodokem/external/frodo{n}{hash}.c",
            "liboqs/src/kem/frodokem/external/frodo{n}{hash}_avx2.c", liboqs/src/common/common.c,
            liboqs/src/common/sha3/sha3.c, liboqs/src/common/sha3/xkcp_sha3.c,
            liboqs/src/common/sha3/xkcp_low/KeccakP-1600/plain-64bits/*.c,
            liboqs/src/common/sha3/sha3x4.c, liboqs/src/common/sha3/xkcp_sha3x4.c,
            liboqs/src/common/sha3/xkcp_low/KeccakP-1600times4/avx2/*.c,
            liboqs/src/common/aes/aes.c, liboqs/src/common/aes/aes_impl.c,
            liboqs/src/common/aes/aes_c.c, liboqs/src/common/aes/aes*_ni.c]
    includes: [liboqs/src, liboqs/src/common/sha3/xkcp_low/KeccakP-1600/avx2]
    glue: liboqs.h
    generated:
      oqs/common.h: &liboqs '#include "liboqs.h"'
      oqs/oqsconfig.h: *liboqs
      oqs/oqs.h: *liboqs
      oqs/aes.h: '#include <common/aes/aes.h>'
      oqs/aes_ops.h: '#include <common/aes/aes_ops.h>'
      oqs/sha3.h: '#include <common/sha3/sha3.h>'
      oqs/sha3_ops.h: '#include <common/sha3/sha3_ops.h>'
      oqs/sha3x4.h: '#include <common/sha3/sha3x4.h>'
      oqs/sha3x4_ops.h: '#include <common/sha3/sha3x4_ops.h>'
      oqs/kem_frodokem.h: '#include <kem/frodokem/kem_frodokem.h>'
    headers: oqs/kem_frodokem.h
    defines: ["OQS_ENABLE_KEM_frodokem_{n}_{hash}", OQS_USE_AVX2_INSTRUCTIONS,
              OQS_USE_AES_INSTRUCTIONS]
    api:
      keygen: OQS_KEM_frodokem_{n}_{hash}_keypair
      seal: OQS_KEM_frodokem_{n}_{hash}_encaps
      open: OQS_KEM_frodokem_{n}_{hash}_decaps
      public_key_bytes: OQS_KEM_frodokem_{n}_{hash}_length_public_key
      secret_key_bytes: OQS_KEM_frodokem_{n}_{hash}_length_secret_key
      sealed_bytes: OQS_KEM_frodokem_{n}_{hash}_length_ciphertext
      secret_bytes: OQS_KEM_frodokem_{n}_{hash}_length_shared_secret
    flags: -mavx2 -maes
    architecture: x86_64
    requires: [avx2, aes]
sets:
  FrodoKEM-640-AES:
    standing: not selected
    level: 1
    placeholders: {folder: frodokem640aes, id: FRODOKEM640AES, n: "640", hash: aes}
    known_answer: c1f006531583896c47416e10707d1c8e487fe549df304d7a9c43155d5e47b8b6
  FrodoKEM-640-SHAKE:
    standing: not selected
    level: 1
    placeholders: {folder: frodokem640shake, id: FRODOKEM640SHAKE, n: "640", hash: shake}
    known_answer: df2b77b8e108c61d16c78a99e79f3351ab15840a690f25c1f87a8e89295e9219
  FrodoKEM-976-AES:
    level: 3
    placeholders: {folder: frodokem976aes, id: FRODOKEM976AES, n: "976", hash: aes}
    known_answer: 7e415ab659d0d08d8f43135e1e9d75a8b342f52b65e8326ebf8135521b987615
  FrodoKEM-976-SHAKE:
    level: 3
    placeholders: {folder: frodokem976shake, id: FRODOKEM976SHAKE, n: "976", hash: shake}
    known_answer: 0d3d3a3ad11b69a93e72f1233b310884e97be8d16c9981bf1eb1321880cd0658
  FrodoKEM-1344-AES:
    level: 5
    placeholders: {folder: frodokem1344aes, id: FRODOKEM1344AES, n: "1344", hash: aes}
    known_answer: 2f4f1c352c1b343cce386c54234ca39fe29b48e45c66300f7311f5d3060d82b3
  FrodoKEM-1344-SHAKE:
    level: 5
    placeholders: {folder: frodokem1344shake, id: FRODOKEM1344SHAKE, n: "1344", hash: shake}
    known_answer: 6e54e319cc590c3f136af81990a04cd0009ef78dec92825d2eb834adfec661dc
