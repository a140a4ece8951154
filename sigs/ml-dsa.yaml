family: ML-DSA
kind: signature
specification: FIPS 204
mathematics: lattice
standing: standard
standing_source: FIPS 204
security: SUF-CMA
licence: CC0-1.0
note: >-
  PQClean's ML-DSA is adapted from the pq-crystals code and uses PQClean's own SHAKE, which calls
  malloc. Signing is hedged, has an empty context, and retries, so its time varies by design.
varies: [sign]  # rejection sampling
source:
  crate: pqcrypto-mlkem
  version: 0.1.1
  sha256: eb14d207f3749e8a59a026c22ceaa72d70fff931cfbf4c8d9b08f3fc56dc6e60
inner:
  file: ml-dsa.c
  operations: [ntt, invntt, pointwise, expand_a]
optional_checks:
  invalid_keys:
    secret-key-check: {key: secret, offset: 64, set_bits: ffffffff}  # in the hash of the public key
  key_pair_test: true
implementations:
  ref:
    name: PQClean clean
    symmetric: PQClean
    files: ["pqclean/crypto_sign/{folder}/clean/*.c", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_sign/{folder}/clean", pqclean/common]
    prefix: PQCLEAN_{id}_CLEAN_
    public:  # liboqs' own test excuses the same steps
      - &uniform {function: rej_uniform, operations: keygen,
                  reason: &seed The matrix is sampled from a seed that is part of the public key.}
      - {function: poly_uniform, operations: keygen, lines: ["while (ctr < N)"], reason: *seed}
      - &eta
        function: rej_eta
        operations: keygen
        lines: ["if (t0 < 9)", "if (t1 < 9 && ctr < len)", "if (t0 < 15)",
                "if (t1 < 15 && ctr < len)", "while (ctr < len && pos < buflen)",
                # These addresses depend only on how many values were kept.
                "a[ctr++] = 2 - t0;", "a[ctr++] = 2 - t1;",
                "a[ctr++] = 4 - t0;", "a[ctr++] = 4 - t1;"]
        reason: &discarded Which random values are discarded says nothing about those that are kept.
      - {function: poly_uniform_eta, operations: keygen, lines: ["while (ctr < N)"],
         reason: *discarded}
      - {function: poly_chknorm, operations: sign, lines: ["if (t >= B)"],
         reason: &rejection "Whether an attempt is rejected, and by which coefficient, is
                             independent of the key."}
      - {function: crypto_sign_signature_ctx, operations: sign, lines: ["if (n > OMEGA)"],
         reason: *rejection}
      - &challenge {function: poly_challenge, operations: sign,
                    reason: "The challenge is sampled from a hash, which a signature publishes."}
      - {function: make_hint, operations: sign, reason: &hint The hint is part of the signature.}
      - {function: pack_sig, operations: sign, lines: ["if (h->vec[i].coeffs[j] != 0)"],
         reason: *hint}
  avx2:
    name: PQClean avx2
    symmetric: PQClean, with its own four-way Keccak
    files: ["pqclean/crypto_sign/{folder}/avx2/*.[cS]", pqclean/common/fips202.c]
    includes: ["pqclean/crypto_sign/{folder}/avx2", pqclean/common]
    prefix: PQCLEAN_{id}_AVX2_
    public:
      - *uniform
      - {function: rej_uniform_avx, operations: keygen, reason: *seed}
      - {function: poly_uniform_4x, operations: keygen, reason: *seed,
         lines: &four ["while (ctr0 < N || ctr1 < N || ctr2 < N || ctr3 < N)"]}
      - *eta
      - {function: rej_eta_avx, operations: keygen, reason: *discarded}
      - {function: poly_uniform_eta_4x, operations: keygen, lines: *four, reason: *discarded}
      - function: crypto_sign_signature_ctx
        operations: sign
        lines: ["if (poly_chknorm(&z.vec[i], GAMMA1 - BETA))", "if (poly_chknorm(&tmp, GAMMA2))",
                "if (poly_chknorm(&tmpv.w0.vec[i], GAMMA2 - BETA))", "if (pos + n > OMEGA)"]
        reason: *rejection
      - *challenge
      - {function: make_hint_avx, operations: sign, reason: *hint}
      - {function: crypto_sign_signature_ctx, operations: sign, reason: *hint,
         lines: ["memcpy(&hint[pos], hintbuf, n);"]}
    flags: -mavx2 -mpopcnt
    architecture: x86_64
    requires: [avx2, popcnt]
  libcrux:
    name: libcrux (Apache-2.0)
    symmetric: its own
    source:
      crate: libcrux-ml-dsa
      version: 0.0.13
      sha256: 2b00332309ea847bf528a0676c6115b506711fa755a9546949d72291d849b1c5
    build:
      system: cargo
      glue: [libraries/libcrux/Cargo.toml, libraries/libcrux/lib.rs,
             ../kems/libraries/libcrux/common.rs, ../kems/libraries/library.rs]
      crates: ../kems/libraries/libcrux/crates.yaml
      outputs: [libwrapper.a]
    glue: [../kems/libraries/library.h, libraries/ml-dsa.h, libraries/ml-dsa.c]
    headers: ml-dsa.h
    defines: ["SET={n}"]
    flags: -O2
    architecture: x86_64
    api: {version: crypto_version, code_path: crypto_code_path}
    loaded_keys: true
    has_inner: false
  rustcrypto:
    name: RustCrypto (Apache-2.0 or MIT)
    symmetric: RustCrypto's keccak crate
    source:
      crate: ml-dsa
      version: 0.1.3
      sha256: 38e28827319205698f363692c269e81a627ed8a4817b0e2e94e26a062c39614f
    build:
      system: cargo
      glue: [libraries/rustcrypto/Cargo.toml, libraries/rustcrypto/lib.rs,
             ../kems/libraries/rustcrypto/common.rs, ../kems/libraries/library.rs]
      crates: ../kems/libraries/rustcrypto/crates.yaml
      outputs: [libwrapper.a]
    glue: [../kems/libraries/library.h, libraries/ml-dsa.h, libraries/ml-dsa.c]
    headers: ml-dsa.h
    defines: ["SET={n}"]
    flags: -O2
    architecture: x86_64
    api: {version: crypto_version, code_path: crypto_code_path}
    loaded_keys: true
    has_inner: false
  neon:
    name: PQClean aarch64
    symmetric: PQClean, with its two-way Keccak
    files: ["pqclean/crypto_sign/{folder}/aarch64/*.[cS]", pqclean/common/fips202.c,
            "pqclean/common/keccak2x/*.[cS]"]
    includes: ["pqclean/crypto_sign/{folder}/aarch64", pqclean/common]
    prefix: PQCLEAN_{id}_AARCH64_
    architecture: aarch64
    requires: [asimd]
  openssl: &c-library
    name: OpenSSL (Apache-2.0)
    symmetric: its own
    source: {folder: libraries}
    glue: [../kems/libraries/library.h, libraries/ml-dsa.h, libraries/ml-dsa.c,
           ../kems/libraries/openssl.h, libraries/openssl.c]
    libraries: [crypto]
    headers: ml-dsa.h
    defines: ["SET={n}"]
    flags: -O2
    api: {version: crypto_version, code_path: crypto_code_path}
    loaded_keys: true
    has_inner: false
  aws-lc:
    <<: *c-library
    name: AWS-LC, with mldsa-native (Apache-2.0 or ISC)
    source:
      crate: aws-lc-sys
      version: 0.48.0
      sha256: 82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563
    build:
      system: cmake
      folder: aws-lc
      options: [-DBUILD_TESTING=OFF, -DBUILD_TOOL=OFF, -DDISABLE_GO=ON, -DDISABLE_PERL=ON,
                -DENABLE_SOURCE_MODIFICATION=OFF]
      targets: [ssl]  # so that one build also serves TLS
      outputs: [ssl/libssl.a, crypto/libcrypto.a]
      cxx: true
    glue: [../kems/libraries/library.h, libraries/ml-dsa.h, libraries/ml-dsa.c,
           ../kems/libraries/aws-lc.h, libraries/aws-lc.c]
    includes: [aws-lc/include, aws-lc]
    libraries: []
  boringssl:
    <<: *c-library
    name: BoringSSL (Apache-2.0)
    source:
      crate: boring-sys
      version: 5.4.0
      sha256: 4986392770df40d11d0d6294b0dd8399570f4a6e76d6953c7a34f7dd1defbd76
    build:
      system: cmake
      folder: deps/boringssl
      options: [-DBUILD_TESTING=OFF]
      targets: [ssl]
      outputs: [libssl.a, libcrypto.a]
      cxx: true
    glue: [../kems/libraries/library.h, libraries/ml-dsa.h, libraries/ml-dsa.c,
           ../kems/libraries/boringssl.h, libraries/boringssl.cc]
    includes: [deps/boringssl/include, deps/boringssl]
    libraries: []
    seed_only: true
  wolfssl:
    <<: *c-library
    name: wolfSSL (GPL-3.0)
    source:
      crate: wolfssl-sys
      version: 5.3.0
      sha256: e04fb531435ec8ba1852ee9df66ab351cdb1e3aec1da4013787ae93efa3adac6
    build:
      system: cmake
      folder: wolfssl-src
      # The last two do for these schemes what its configure script's --enable-intelasm does.
      options: [-DBUILD_SHARED_LIBS=OFF, -DWOLFSSL_EXAMPLES=no, -DWOLFSSL_MLKEM=yes,
                -DWOLFSSL_MLDSA=yes, -DWOLFSSL_INTEL_ASM=yes,
                -DWOLFSSL_DEFINITIONS=-DUSE_INTEL_SPEEDUP]
      targets: [wolfssl]
      outputs: [libwolfssl.a]
      includes: [.]
    glue: [../kems/libraries/library.h, libraries/ml-dsa.h, libraries/ml-dsa.c,
           ../kems/libraries/wolfssl.h, libraries/wolfssl.c]
    includes: [wolfssl-src]
    defines: ["SET={n}", USE_INTEL_SPEEDUP]
    libraries: []
    architecture: x86_64
sets:
  ML-DSA-44:
    level: 2
    placeholders: {folder: ml-dsa-44, id: MLDSA44, n: "44"}
    known_answer: 9a196e7fb32fbc93757dc2d8dc1924460eab66303c0c08aeb8b798fb8d8f8cf3
  ML-DSA-65:
    level: 3
    placeholders: {folder: ml-dsa-65, id: MLDSA65, n: "65"}
    known_answer: 7cb96242eac9907a55b5c84c202f0ebd552419c50b2e986dc2e28f07ecebf072
  ML-DSA-87:
    level: 5
    placeholders: {folder: ml-dsa-87, id: MLDSA87, n: "87"}
    known_answer: 4537905d2aabcf302fab2f242baed293459ecda7c230e6a67063b02c7e2840ed
