# What client and server pay for a key exchange, alone and as a hybrid.
name: handshake
title: Who pays in a handshake
focus: [handshakes, cycles]
schemes: [ML-KEM-768, ML-KEM-1024, sntrup761, BIKE-L1, FrodoKEM-640-AES, X25519, P-256, P-384]
variants: [avx2, prebuilt]
operations: [keygen, encaps, decaps]
jobs: 1
precision: 1%
budget: 10s
# The ranges that round to Drucker and Gueron's figures on either machine, for earlier code.
claims:
  - &balance {quantity: decaps_over_encaps, schemes: FrodoKEM-640-AES, range: 0.95 to 1.05,
              published: "Drucker and Gueron, on a Core i7 and a Cortex-A57"}
  - {<<: *balance, quantity: keygen_plus_decaps_over_encaps, range: 1.65 to 1.75}
  - {<<: *balance, schemes: sntrup761, range: 2.05 to 3.05}
on_architecture:
  aarch64:
    variants: [ref, neon, prebuilt]
