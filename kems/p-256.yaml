family: P-256
kind: kem
specification: NIST SP 800-56A, revision 3
mathematics: classical
standing: standard
standing_source: NIST SP 800-56A, revision 3
security: IND-CPA
licence: Apache-2.0
note: >-
  Prebuilt: this is the OpenSSL that the compiler finds, and no flag changes it. Each call reads
  its key from bytes, which openssl speed does only once. It is Diffie-Hellman with one ephemeral
  key and no key derivation. Points are not compressed.
varies: []
source: {folder: openssl}
implementations:
  prebuilt: &prebuilt
    name: OpenSSL, prebuilt
    symmetric: OpenSSL
    files: [keys.c, agree.c]
    includes: .
    defines: [P256]
    api: &api {keygen: make_keypair, version: library_version, secret_bytes: SHARED_SECRET_BYTES}
    libraries: [crypto]
  openssl:  # the same code, for a study that names libraries
    <<: *prebuilt
    name: OpenSSL (Apache-2.0)
    api: {<<: *api, code_path: library_code_path}
sets:
  P-256: {}
