# Every family of KEMs at its lowest level, with the classical ones for scale.
name: survey
title: Key encapsulation at the lowest level of each family
focus: [rankings, sizes]
schemes: {kind: kem, level: lowest, without: P-384}  # P-256 is the lower NIST curve
variants: [ref, avx2, native-avx2, adx, prebuilt]
operations: [keygen, encaps, decaps]
jobs: 1
precision: 1%
budget: 12s
# Orders that Zakrajsek's medians show on both machines, for the second round's code.
claims:
  - &order {variant: ref, speedup: at least 1, published: "Zakrajsek, on Raspberry Pis",
            schemes: LightSaber, baseline_scheme: Kyber512}
  - {<<: *order, schemes: [LightSaber, Kyber512, NewHope512-CCA], baseline_scheme: sntrup653}
  - {<<: *order, schemes: sntrup653, baseline_scheme: FrodoKEM-640-AES}
  - {<<: *order, schemes: Classic-McEliece-348864, baseline_scheme: Kyber512, operations: encaps}
on_architecture:
  aarch64:
    variants: [ref, neon, prebuilt]
