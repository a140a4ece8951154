family: X25519
kind: kem
specification: RFC 7748
mathematics: classical
standing: standard
standing_source: RFC 7748
security: IND-CPA
licence: Apache-2.0
note: >-
  Prebuilt OpenSSL is the one that the compiler finds, and no flag changes it. Each call reads
  its key from bytes, which openssl speed does only once. The scheme is Diffie-Hellman with one
  ephemeral key and no key derivation. Its secret key holds the public one too.
varies: []
source: {folder: openssl}
implementations:
  prebuilt: &prebuilt
    name: OpenSSL, prebuilt
    symmetric: OpenSSL
    files: [keys.c, agree.c]
    includes: .
    defines: [X25519]
    api: &api {keygen: make_keypair, version: library_version, secret_bytes: SHARED_SECRET_BYTES}
    libraries: [crypto]
  openssl:  # the same code, for a study that names libraries
    <<: *prebuilt
    name: OpenSSL (Apache-2.0)
    api: {<<: *api, code_path: library_code_path}
  aws-lc: &library
    name: AWS-LC, with s2n-bignum (Apache-2.0 or ISC)
    symmetric: none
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
    glue: [libraries/x25519.h, libraries/x25519.c]
    includes: [aws-lc/include, aws-lc]
    headers: x25519.h
    flags: -O2
    api: {version: crypto_version, code_path: crypto_code_path}
  boringssl:
    <<: *library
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
    glue: [libraries/x25519.h, libraries/x25519.c, libraries/x25519-boringssl.cc]
    includes: [deps/boringssl/include, deps/boringssl]
sets:
  X25519: {}
