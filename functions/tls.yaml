# Whole handshakes. A set's name gives its group, certificate and mode: see docs/reference/tls.md.
family: TLS
kind: function
specification: RFC 9846
standing: standard
standing_source: RFC 9846
licence: that of each library
note: >-
  The image's OpenSSL is built without its optional fast code for P-384. rustls uses AWS-LC's
  cryptography.
varies: []
source: {folder: tls}
inner: {file: tls/operations.c, operations: [client, server]}
implementations:
  # ML-KEM's glue reports the C libraries' versions and code paths.
  openssl: &c-library
    name: OpenSSL (Apache-2.0)
    glue: [tls/endpoint.h, tls/wire.h, tls/wire.c, tls/handshake.h, tls/handshake.c, tls/libssl.c,
           ../kems/libraries/library.h, ../kems/libraries/ml-kem.h,
           ../kems/libraries/openssl.h, ../kems/libraries/openssl.c]
    libraries: [ssl, crypto]
    headers: ml-kem.h
    defines: [PQC_TAKES_TURNS, SET=768]
    flags: -O2
    api: {version: crypto_version, code_path: crypto_code_path}
  aws-lc:
    <<: *c-library
    name: AWS-LC (Apache-2.0 or ISC)
    source:
      crate: aws-lc-sys
      version: 0.48.0
      sha256: 82ec955e13eec806cd038e664fd67b891ed5df90d973b525ce6b61464f0e2563
    build:
      system: cmake
      folder: aws-lc
      options: [-DBUILD_TESTING=OFF, -DBUILD_TOOL=OFF, -DDISABLE_GO=ON, -DDISABLE_PERL=ON,
                -DENABLE_SOURCE_MODIFICATION=OFF]
      targets: [ssl]
      outputs: [ssl/libssl.a, crypto/libcrypto.a]
      cxx: true
    glue: [tls/endpoint.h, tls/wire.h, tls/wire.c, tls/handshake.h, tls/handshake.c, tls/libssl.c,
           ../kems/libraries/library.h, ../kems/libraries/ml-kem.h,
           ../kems/libraries/aws-lc.h, ../kems/libraries/aws-lc.c]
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
    glue: [tls/endpoint.h, tls/wire.h, tls/wire.c, tls/handshake.h, tls/handshake.c, tls/libssl.c,
           ../kems/libraries/library.h, ../kems/libraries/ml-kem.h,
           ../kems/libraries/boringssl.h, ../kems/libraries/boringssl.cc]
    includes: [deps/boringssl/include, deps/boringssl]
    libraries: []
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
      # The last two lines of options, and `defines`, do for these handshakes what its configure
      # script's --enable-intelasm --enable-sp --enable-sp-asm do. WOLFSSL_AESNI changes some of
      # ML-DSA's C code, so this is not ML-KEM's build.
      options: [-DBUILD_SHARED_LIBS=OFF, -DWOLFSSL_EXAMPLES=no, -DWOLFSSL_MLKEM=yes,
                -DWOLFSSL_MLDSA=yes, -DWOLFSSL_TLS_NO_MLKEM_STANDALONE=no, -DWOLFSSL_CURVE25519=yes,
                -DWOLFSSL_SESSION_TICKET=yes, -DWOLFSSL_KEYING_MATERIAL=yes, -DWOLFSSL_SNI=yes,
                -DWOLFSSL_TLS13_MIDDLEBOX_COMPAT=yes,
                -DWOLFSSL_INTEL_ASM=yes, -DWOLFSSL_AESNI=yes, -DCMAKE_C_FLAGS=-maes, -DWOLFSSL_GEMATH=yes,
                -DWOLFSSL_SP=yes, -DWOLFSSL_SP_ASM=yes, -DWOLFSSL_SP_X86_64_ASM=yes]
      defines: [USE_INTEL_SPEEDUP, WOLFSSL_AESNI, WOLFSSL_SP_MATH_ALL, WOLFSSL_SP_X86_64,
                WOLFSSL_SP_ASM, WOLFSSL_SP_X86_64_ASM, WOLFSSL_SP_LARGE_CODE, WOLFSSL_HAVE_SP_RSA,
                WOLFSSL_HAVE_SP_ECC, WOLFSSL_SP_384, HAVE_GETRANDOM]
      targets: [wolfssl]
      outputs: [libwolfssl.a]
      includes: [.]
    files: [wolfssl-src/wolfcrypt/src/aes_x86_64_asm.S]  # which its CMake leaves out
    glue: [tls/endpoint.h, tls/wire.h, tls/wire.c, tls/handshake.h, tls/handshake.c, tls/wolfssl.c,
           ../kems/libraries/library.h, ../kems/libraries/ml-kem.h, ../kems/libraries/wolfssl.h]
    includes: [wolfssl-src]
    defines: [PQC_TAKES_TURNS, SET=768, USE_INTEL_SPEEDUP, WOLFSSL_AESNI,
              HAVE_CONFIG_H]  # which gives that assembly file the build's options
    libraries: []
    architecture: x86_64
  rustls:
    name: rustls, with aws-lc-rs (Apache-2.0, ISC or MIT)
    source:
      crate: rustls
      version: 0.23.49
      sha256: 4f50569e424c72a5b49c9f321ca3ecde65f8eb362d4e4c97d651575eb6bec11f
    build:
      system: cargo
      glue: [tls/rustls/Cargo.toml, tls/rustls/lib.rs, tls/rustls/client.rs, tls/rustls/interface.rs]
      crates: tls/rustls/crates.yaml
      outputs: [libwrapper.a]
    glue: [tls/endpoint.h, tls/wire.h, tls/wire.c, tls/handshake.h, tls/handshake.c]
    headers: endpoint.h
    defines: [PQC_TAKES_TURNS]
    flags: -O2
    api: {version: tls_version, code_path: tls_code_path}
sets:
  TLS-X25519-ECDSA-P-256-full: {}
  TLS-X25519MLKEM768-ECDSA-P-256-full: {}
  TLS-SecP256r1MLKEM768-ECDSA-P-256-full: {}
  TLS-SecP384r1MLKEM1024-ECDSA-P-256-full: {}
  TLS-MLKEM768-ECDSA-P-256-full: {}
  TLS-X25519-RSA-PSS-2048-full: {}
  TLS-X25519MLKEM768-RSA-PSS-2048-full: {}
  TLS-SecP256r1MLKEM768-RSA-PSS-2048-full: {}
  TLS-SecP384r1MLKEM1024-RSA-PSS-2048-full: {}
  TLS-MLKEM768-RSA-PSS-2048-full: {}
  TLS-X25519-ML-DSA-44-full: &rejection {varies: [server]}  # signing repeats until it succeeds
  TLS-X25519MLKEM768-ML-DSA-44-full: *rejection
  TLS-SecP256r1MLKEM768-ML-DSA-44-full: *rejection
  TLS-SecP384r1MLKEM1024-ML-DSA-44-full: *rejection
  TLS-MLKEM768-ML-DSA-44-full: *rejection
  TLS-X25519-ML-DSA-65-full: *rejection
  TLS-X25519MLKEM768-ML-DSA-65-full: *rejection
  TLS-SecP256r1MLKEM768-ML-DSA-65-full: *rejection
  TLS-SecP384r1MLKEM1024-ML-DSA-65-full: *rejection
  TLS-MLKEM768-ML-DSA-65-full: *rejection
  TLS-X25519-ECDSA-P-256-resumed: {}
  TLS-X25519MLKEM768-ECDSA-P-256-resumed: {}
  TLS-SecP256r1MLKEM768-ECDSA-P-256-resumed: {}
  TLS-SecP384r1MLKEM1024-ECDSA-P-256-resumed: {}
  TLS-MLKEM768-ECDSA-P-256-resumed: {}
  TLS-X25519-RSA-PSS-2048-resumed: {}
  TLS-X25519MLKEM768-RSA-PSS-2048-resumed: {}
  TLS-SecP256r1MLKEM768-RSA-PSS-2048-resumed: {}
  TLS-SecP384r1MLKEM1024-RSA-PSS-2048-resumed: {}
  TLS-MLKEM768-RSA-PSS-2048-resumed: {}
  TLS-X25519-ML-DSA-44-resumed: {}
  TLS-X25519MLKEM768-ML-DSA-44-resumed: {}
  TLS-SecP256r1MLKEM768-ML-DSA-44-resumed: {}
  TLS-SecP384r1MLKEM1024-ML-DSA-44-resumed: {}
  TLS-MLKEM768-ML-DSA-44-resumed: {}
  TLS-X25519-ML-DSA-65-resumed: {}
  TLS-X25519MLKEM768-ML-DSA-65-resumed: {}
  TLS-SecP256r1MLKEM768-ML-DSA-65-resumed: {}
  TLS-SecP384r1MLKEM1024-ML-DSA-65-resumed: {}
  TLS-MLKEM768-ML-DSA-65-resumed: {}
