# What each side pays for a whole TLS 1.3 handshake, in real libraries.
name: tls
title: What a post-quantum TLS handshake costs each side
focus: [tls]
tls:
  - {certificates: ECDSA-P-256}  # with every group
  - {groups: X25519MLKEM768, certificates: [RSA-PSS-2048, ML-DSA-44, ML-DSA-65]}
  - {groups: [X25519, X25519MLKEM768], modes: resumed}
schemes: [ML-KEM-768, X25519]  # for the sums of parts
variants: [openssl, aws-lc, boringssl, rustls, wolfssl]
operations: [client, server, keygen, encaps, decaps]
jobs: 1
precision: 1%
budget: 16.5s
