family: BIKE
kind: kem
specification: NIST round 4 (5.1)
mathematics: code
standing: not selected
standing_source: NIST IR 8545
security: IND-CPA
licence: Apache-2.0
note: >-
  Its IND-CCA security rests on a rate of decoding failures that is not proved, so liboqs lists it
  as IND-CPA. The AVX2 code also gains from PCLMULQDQ.
varies: []
source:
  crate: oqs-sys
  version: 0.11.0
  sha256: ac6d66ee528a895ce5cc08851698d109c5d7ee5d7a0b3b40d61550eda91e414f
implementations:
  ref: &ref
    name: AWS's additional code in liboqs, portable
    symmetric: XKCP in liboqs
    files: [liboqs/src/kem/bike/additional_r4/*.c, liboqs/src/common/common.c,
            liboqs/src/common/sha3/sha3.c, liboqs/src/common/sha3/xkcp_sha3.c,
            liboqs/src/common/sha3/xkcp_low/KeccakP-1600/plain-64bits/*.c]
    exclude: [liboqs/src/kem/bike/additional_r4/*_avx*.c,
              liboqs/src/kem/bike/additional_r4/*pclmul.c,
              liboqs/src/kem/bike/additional_r4/noop_main.c]
    includes: [liboqs/src]
    glue: liboqs.h
    generated:
      oqs/common.h: &liboqs '#include "liboqs.h"'
      oqs/oqsconfig.h: *liboqs
      oqs/oqs.h: *liboqs
      oqs/rand.h: *liboqs
      oqs/sha3.h: '#include <common/sha3/sha3.h>'
      oqs/sha3_ops.h: '#include <common/sha3/sha3_ops.h>'
    headers: kem/bike/kem_bike.h
    defines: ["LEVEL={level}", "OQS_ENABLE_KEM_bike_l{level}", "FUNC_PREFIX=OQS_KEM_bike_l{level}",
              DISABLE_VPCLMUL]
    flags: -include kem/bike/functions_renaming.h
    api:
      keygen: OQS_KEM_bike_l{level}_keypair
      seal: OQS_KEM_bike_l{level}_encaps
      open: OQS_KEM_bike_l{level}_decaps
      public_key_bytes: OQS_KEM_bike_l{level}_length_public_key
      secret_key_bytes: OQS_KEM_bike_l{level}_length_secret_key
      sealed_bytes: OQS_KEM_bike_l{level}_length_ciphertext
      secret_bytes: OQS_KEM_bike_l{level}_length_shared_secret
  avx2:
    <<: *ref
    name: AWS's additional code in liboqs, AVX2
    exclude: [liboqs/src/kem/bike/additional_r4/*_avx512.c,
              liboqs/src/kem/bike/additional_r4/*_vpclmul.c,
              liboqs/src/kem/bike/additional_r4/noop_main.c]
    defines: ["LEVEL={level}", "OQS_ENABLE_KEM_bike_l{level}", "FUNC_PREFIX=OQS_KEM_bike_l{level}",
              DISABLE_VPCLMUL, X86_64,
              OQS_USE_AVX2_INSTRUCTIONS, OQS_USE_PCLMULQDQ_INSTRUCTIONS]
    flags: -mavx2 -mpclmul -include kem/bike/functions_renaming.h
    architecture: x86_64
    requires: [avx2, pclmulqdq]
sets:
  BIKE-L1:
    level: 1
    placeholders: {level: "1"}
    known_answer: 404a5504e7a13f18fa55a28fe6707329892f6e50201e6e965d9b724158026a34
  BIKE-L3:
    level: 3
    placeholders: {level: "3"}
    known_answer: b393f15a2ba851fa55caaa1792b844d7ee7d7b358e7c450973df680c01c4db9a
  BIKE-L5:
    level: 5
    placeholders: {level: "5"}
    known_answer: 885fbb436472d61c4eaac3a616272ebee29accc0cf60dc7205bee06477d13905
